import csv
import json

import pytest
from typer.testing import CliRunner

from assay.errors import NotFoundError, UsageError
from assay.library.catalogue import list_reports
from assay.library.compare import compare_models
from deployments.cli import build_app
from tests.support.publications import contents
from tests.support.shelf import KITE, TERN, WREN, card


def run(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False).stdout


def test_only_scores_in_one_setting_are_compared(researched, context):
    comparison = compare_models(context, [WREN, KITE, TERN])
    rows = {row.benchmark: {one.model: (one.value, one.reported_by) for one in row.values} for row in comparison.scores}
    assert rows == {
        "MMLU": {WREN: (74.2, WREN), KITE: (78.0, KITE), TERN: (55.5, TERN)},
        "HumanEval": {WREN: (68.9, WREN), KITE: (70.1, KITE)},
        "IFEval": {WREN: (77.5, KITE), KITE: (81.0, KITE)},
    }
    assert comparison.not_comparable == ["GSM8K"]
    by_name = {row.benchmark: row for row in comparison.scores}
    assert [value.standing for value in by_name["MMLU"].values] == ["behind", "best", "behind"]
    assert [(one.model, one.value, one.standing) for one in by_name["HumanEval"].set_aside] == [(TERN, 88.0, None)]
    assert by_name["HumanEval"].of(WREN).standing == "within noise"
    assert [other.score.value for other in by_name["MMLU"].of(WREN).quoted_otherwise] == [70.3]


def test_the_lowest_error_rate_is_the_best(hub, context):
    for name, rate in (("Ear-1", "4.1"), ("Drum-2", "2.9")):
        hub.publish(
            f"lab/{name}",
            card(
                name,
                "mit",
                "It hears.",
                f"Benchmark|{name}|Owl-7",
                f"LibriSpeech (WER ↓)|{rate}|9.0",
                "FLEURS (WER ↓)|-|8.0",
            ),
        )
    (row,) = compare_models(context, ["lab/Ear-1", "lab/Drum-2"]).scores
    assert (row.higher_is_better, [value.standing for value in row.values]) == (False, ["untested", "best"])


def test_it_reads_what_is_not_stored_and_replaces_no_report(researched, hub, store, tmp_path):
    before, asked = contents(tmp_path / "out" / WREN), len(hub.asked("Wren"))
    document = json.loads(run("compare", WREN, TERN, "--json", "--out", tmp_path / "out"))
    assert len(hub.asked("Wren")) == asked
    assert contents(tmp_path / "out" / WREN) == before and list_reports(store).total == 2
    assert document["models"] == [json.loads(run("diff", model, "--json"))["model"] for model in (WREN, TERN)]
    assert document["scores"][0]["values"][1]["evidence"] == "card.t1.r1c2"
    (folder,) = (tmp_path / "out" / "comparisons").iterdir()
    assert "55.5" in (folder / "comparison.html").read_text("utf-8")
    assert "Tern-1-Instruct" in next(folder.rglob("*.svg")).read_text("utf-8")


def test_the_table_and_the_csv(hub):
    assert "74.2" in run("compare", WREN, KITE)
    rows = {row["item"]: row for row in csv.DictReader(run("compare", WREN, KITE, "--csv").splitlines())}
    assert (rows["licence"][WREN], rows["IFEval"][WREN]) == ("mit", "77.5")
    assert rows["IFEval"][f"{WREN} reported by"] == f"{KITE} (card.t1.r4c3)"


@pytest.mark.parametrize(
    ("models", "error"),
    [
        ([WREN], UsageError),
        ([WREN, WREN.lower()], UsageError),
        ([WREN, "no model"], UsageError),
        ([WREN, "a/b"], NotFoundError),
    ],
)
def test_bad_input(context, models, error):
    with pytest.raises(error):
        compare_models(context, models)


def test_a_score_with_no_stated_mode_is_not_set_against_a_non_thinking_one(context, hub):
    hub.publish("lab/Ear-1", card("Ear-1", "mit", "A model.", "Benchmark|Ear-1|Owl-7", "MMLU|78.0|60.1", "BBH|70|50"))
    rows = "Benchmark|Drum-2 (non-thinking)|Owl-7", "MMLU|40.9|60.1", "BBH|30|50"
    hub.publish("lab/Drum-2", card("Drum-2", "mit", "A model.", *rows))
    comparison = compare_models(context, ["lab/Ear-1", "lab/Drum-2"])
    assert (comparison.scores, comparison.not_comparable) == ([], ["MMLU", "BBH"])
