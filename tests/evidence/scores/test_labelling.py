from contextlib import closing

import pytest

from assay.context import open_context
from assay.evidence.dossier import Dossier
from assay.evidence.scores import extract_scores, label_tables, with_labels
from assay.release.triangulation import first_page_rows, triangulate
from assay.settings import Settings
from tests.support.dossiers import dossier_of, table
from tests.support.model import Fault, ScriptedModel

# Rules cannot tell what the two values in a cell are, nor which way drift is better.
CARD = "# Wren\n## Results\nEach cell gives the drift in ms, indoors and then outdoors.\n\n" + table(
    "Test|Wren-2-8B|Wren-1-8B|Wren-2-8B-Mini",
    "HarbourTalk|4.0 / 6.0|5.0 / 8.0|7.0 / 9.0",
    "RadioNight|2.0 / 3.0|2.5 / 3.5|4.0 / 5.0",
)
PLAIN = table("Benchmark|Wren-2-8B|Wren-1-8B|Tern-9B", "MMLU|72.0|65.0|68.2", "GSM8K|70.0|80.0|75.0")


def model(at, whose, name="", setting=""):
    return {"at": at, "name": name, "setting": setting, "whose": whose}


def measure(at, better="higher", **said):
    return {"at": at, "benchmark": "", "metric": "", "unit": "", "setting": "", "better": better} | said


MODELS = [model("c2", "release"), model("c3", "predecessor"), model("c4", "family")]
DRIFT = [
    measure("r1-r2", "lower", metric="drift", unit="ms"),
    measure("all.1", "lower", setting="indoors"),
    measure("all.2", "lower", setting="outdoors"),
]


@pytest.fixture
def read(monkeypatch):
    def read(card, models=MODELS, measures=DRIFT, script=None):
        reply = {"tables": [{"table": 1, "name_column": 1, "models": models, "measures": measures}]}
        dossier = dossier_of(card=card)
        dossier = dossier.extended(scores=extract_scores(dossier))
        with ScriptedModel(script or (lambda _: reply)) as served:
            served.configure(monkeypatch)
            context = open_context(Settings())
            with closing(context.store):
                labelling = label_tables(context.gateway, dossier)
        return with_labels(dossier, labelling), labelling.refused, served.requests

    return read


def own(dossier):
    return [(s.benchmark, s.setting_text, s.value) for s in dossier.scores if s.whose == "own"]


def test_a_model_labels_what_rules_leave_unread_and_code_copies_the_values(read):
    assert triangulate(dossier_of(card=CARD)).unread == ["card.t1"]
    dossier, refused, _ = read(CARD)
    assert refused == {}
    assert own(dossier)[:2] == [("HarbourTalk", "indoors", 4.0), ("HarbourTalk", "outdoors", 6.0)]
    assert {(s.metric, s.unit, s.higher_is_better) for s in dossier.scores} == {("drift", "ms", False)}
    found = triangulate(Dossier.model_validate_json(dossier.model_dump_json()))
    assert (found.scores, found.unread) == (dossier.scores, [])
    assert first_page_rows(found)[0][1].text == "Better on 4 of 4 scores"


@pytest.mark.parametrize(
    ("models", "measures", "why"),
    [
        (MODELS, [measure("r1-r2", benchmark="Zibble"), *DRIFT[1:]], "'zibble' of 'Zibble' is not printed"),
        (MODELS, [measure("r1-r2", setting="5-shot"), *DRIFT[1:]], "is not printed"),
        ([model("c4", "release", "Wren-2-8B")], DRIFT, "leaves out part of Wren-2-8B-Mini"),
        ([model("c3", "release", "Wren-2-8B")], DRIFT, "is not printed"),
        (MODELS, [DRIFT[0], measure("all.1", "lower"), measure("all.2", "lower")], "two values"),
        (MODELS, [measure("r1-r9")], "has no r1-r9"),
        (MODELS, [measure("the first row")], "is no place"),
        ([model("r1-r2", "release")], [measure("c2-c4")], "is a model"),
    ],
)
def test_labels_that_do_not_fit_the_print_are_refused(read, models, measures, why):
    dossier, refused, _ = read(CARD, models, measures)
    assert why in refused["card.t1"]
    assert dossier.scores == []


@pytest.mark.parametrize(
    "said",
    [
        {"models": [], "measures": []},
        {"measures": [measure("r1-r2", "lower")]},
        {"measures": [measure("r1", benchmark="GSM8K")]},
        {"script": lambda _: Fault(500)},
        {"script": lambda _: "MMLU is 99.9"},
    ],
)
def test_a_failed_or_lying_model_leaves_a_plain_table_to_the_rules(read, said):
    dossier, refused, _ = read(PLAIN, **said)
    assert list(refused) == ["card.t1"]
    assert own(dossier) == [("MMLU", "", 72.0), ("GSM8K", "", 70.0)]


def test_a_model_can_disown_a_column_but_cannot_claim_another_models(read):
    dossier, refused, _ = read(PLAIN, [model("c2", "experiment"), model("c3-c4", "release")], [measure("r1-r2")])
    assert (refused, own(dossier)) == ({}, [])


def test_a_model_can_tell_that_a_short_name_is_the_release(read):
    card = PLAIN.replace("Wren-2-8B", "Wn 2")
    assert own(read(card, MODELS[:2], [measure("r1-r2")])[0]) == [("MMLU", "", 72.0), ("GSM8K", "", 70.0)]


def test_a_size_that_the_model_passes_over_still_counts(read):
    card = table("Model|Wren-2|Wren-2", "Parameters|1B|8B", "MMLU|51.0|72.0")
    assert own(read(card, [model("c2-c3", "release")], [measure("r1-r2")])[0]) == [("MMLU", "", 72.0)]


def test_models_may_run_down_under_a_benchmark_named_above(read):
    card = "# Wren\n## PageBench\n" + table("Model|Size|Text|Tables", "Wren-2|8B|0.04|0.09", "Wren-1|8B|0.08|0.14")
    models = [model("r1", "release", "Wren-2 8B"), model("r2", "predecessor")]
    dossier, refused, _ = read(card, models, [measure("c3-c4", "lower", benchmark="PageBench")])
    assert (refused, own(dossier)) == ({}, [("PageBench", "Text", 0.04), ("PageBench", "Tables", 0.09)])


def test_the_sources_bold_overrules_a_models_direction(read):
    card = "# Wren\n## Results\n" + table("Test|Wren-2-8B|Wren-1-8B", "NestQA|**4.0**|5.0", "SongQA|3.0|**2.0**")
    dossier, _, _ = read(card, MODELS[:2], [measure("r1-r2", "higher")])
    assert [score.higher_is_better for score in dossier.scores] == [None] * 4


def test_small_tables_share_a_call_and_one_with_no_figures_is_not_sent(read):
    links = table("Model|Download", "Wren-2-8B|the mirror")
    _, _, requests = read("".join(f"## Part\n{part}" for part in (PLAIN, links, PLAIN, PLAIN)))
    assert len(requests) == 1
    assert "Table 3" in requests[0].prompt
    assert "the mirror" not in requests[0].prompt
