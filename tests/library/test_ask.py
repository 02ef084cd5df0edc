"""Questions to a store of two invented releases."""

import json
from contextlib import closing

import pytest
from typer.testing import CliRunner

from assay.context import open_context
from assay.errors import NotFoundError, UsageError
from assay.library.answer_page import answer_report
from assay.library.ask import answer_question
from assay.render.html import to_html
from assay.settings import Settings
from deployments.cli import build_app
from tests.support.model import ScriptedModel
from tests.support.shelf import KITE, WREN
from tests.support.writer import MISLEADING, review, sentence

QUESTION = "How many tokens was the model with marsh routing trained on?"
PASSAGE = "wren-2-instruct_card.1"
TOKENS = "Wren-2 was trained on 6.4 trillion tokens."


def answering(*sentences):
    return {"answerable": True, "sentences": list(sentences)}


@pytest.fixture
def ask(researched, monkeypatch):
    """Gives the answer and the prompts. The writer gives `replies` in turn, and repairs nothing."""

    def run(*replies, question=QUESTION, models=()):
        waiting = list(replies)

        def script(request):
            if "answerable" in request.fields:
                return waiting.pop(0)
            return review(request) if "stranded" in request.fields else request.nothing_found()

        with ScriptedModel(script) as model:
            model.configure(monkeypatch)
            context = open_context(Settings())
            with closing(context.store):
                return answer_question(context, question, models), [request.prompt for request in model.requests]

    return run


def test_an_answer_takes_two_calls_and_cites_its_report(ask, researched):
    answer, prompts = ask(answering(sentence(TOKENS, [PASSAGE])))
    assert (answer.outcome, answer.answer, len(prompts)) == ("answered", TOKENS, 2)
    (cited,) = answer.evidence
    assert (cited.report, cited.run_id, cited.evidence) == (WREN, researched[WREN].run_id, "card.1")
    assert "marsh routing" in to_html(answer_report(answer))


@pytest.mark.parametrize(
    "written",
    [
        sentence(TOKENS.replace("6.4", "9.1"), [PASSAGE]),
        sentence(MISLEADING, [PASSAGE], "inferred"),
        sentence("Small models are usually quicker.", basis="explanation"),
    ],
    ids=["a wrong figure", "rejected in review", "from memory"],
)
def test_an_answer_that_fails_a_check_is_not_given(ask, written):
    answer, _ = ask(answering(written))
    assert (answer.outcome, answer.sentences) == ("unverified", [])


def test_it_says_when_the_store_cannot_answer(ask):
    answer, prompts = ask({"answerable": False}, question="What does Wren-2-Instruct cost?")
    assert (answer.outcome, answer.answered, len(prompts)) == ("declined", False, 1)


def test_the_scores_that_a_question_names_need_no_look_up(ask):
    _, (prompt,) = ask({"answerable": False}, question="Which is best on MMLU?")
    assert "[kite-3-instruct_card.t1.r1c2]" in prompt.partition("<scores>")[2]


def test_look_ups_reach_every_report_unless_some_are_named(ask):
    wanted = [("scores", "; MMLU"), ("search_in", f"{KITE}; trained"), ("list", "colour=red"), ("config", KITE)]
    look_ups = {"look_ups": [{"tool": tool, "argument": argument} for tool, argument in wanted]}
    _, (_, everywhere) = ask(look_ups, {"answerable": False})
    assert f"70.3, printed by {KITE}" in everywhere and "9.1 trillion" in everywhere and "Write filters" in everywhere
    assert "[kite-3-instruct_config.num_hidden_layers]" in everywhere
    _, (_, limited) = ask(look_ups, {"answerable": False}, models=[WREN])
    assert "74.2" in limited and "70.3" not in limited and "9.1 trillion" not in limited


def test_a_failed_model_leaves_the_best_matches_and_the_cause(ask):
    answer, _ = ask("No JSON.", "None again.")
    assert answer.outcome == "model failed" and answer.error
    assert PASSAGE in [one.id for one in answer.evidence]


def test_without_a_model_the_command_gives_passages_and_rows(researched):
    def run(*arguments):
        return CliRunner().invoke(build_app(), ["ask", *arguments], catch_exceptions=False).stdout

    assert "6.4 trillion" in run(QUESTION)
    answer = json.loads(run("What is Wren-2-Instruct's MMLU?", "--json"))
    assert answer["outcome"] == "no model"
    assert [entry["score"]["value"] for entry in answer["scores"][0]["entries"]] == [74.2, 70.3]


def test_bad_input_and_an_empty_store(context):
    assert "no reports yet" in answer_question(context, QUESTION).answer
    with pytest.raises(UsageError):
        answer_question(context, " ?\0")
    with pytest.raises(NotFoundError):
        answer_question(context, QUESTION, ["nobody/Nothing"])
