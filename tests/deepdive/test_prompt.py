import io

import pytest

from assay.deepdive.confirmation import Question
from assay.deepdive.model import Innovation
from assay.errors import UsageError
from deployments.commands.deepdive_prompt import ask_in_terminal, read_choice
from deployments.terminal import Board

QUESTION = Question(candidates=[Innovation(name=name, terms=["t"]) for name in ("A", "B", "C")], proposed=2)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("", [("A", ["t"]), ("B", ["t"])]),
        ("3 1", [("C", ["t"]), ("A", ["t"])]),
        ("1, top 2 routing", [("A", ["t"]), ("top 2 routing", [])]),
        ("2 = router, gate; 3", [("B", ["router", "gate"]), ("C", ["t"])]),
    ],
)
def test_keep_drop_add_and_edit(typed, expected):
    assert [(topic.name, topic.terms) for topic in read_choice(typed, QUESTION)] == expected


def test_a_number_that_is_not_listed_is_refused():
    with pytest.raises(UsageError, match="no number 7"):
        read_choice("7", QUESTION)


def test_a_slip_is_asked_again_and_a_mismatch_adds_a_question(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("9\n3\ncode\n"))
    answer = ask_in_terminal(Board(), QUESTION.model_copy(update={"mismatch": "The commit is later."}))
    assert ([topic.name for topic in answer.topics], answer.authority) == (["C"], "code")
    assert "The commit is later." in capsys.readouterr().err
