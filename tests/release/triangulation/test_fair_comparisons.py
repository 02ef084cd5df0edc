import pytest

from assay.evidence.model import Claim
from assay.release.assembly.first_page import doubts
from assay.release.triangulation import conflict_grids, deltas_grid, first_page_rows, triangulate
from tests.support.dossiers import dossier_of, holding, table

AGAINST = "Against Wren-1-8B-Instruct"


def facts(found):
    return {label.text: value.text for label, value in first_page_rows(found)}


def across(ours, theirs):
    card, earlier = table("Benchmark|Wren-2-8B (Thinking)", *ours), table("Benchmark|Wren-1-8B", *theirs)
    return triangulate(dossier_of(card=card, prev_card=earlier))


def test_of_equally_near_settings_the_least_flattering_single_attempt_is_chosen():
    settings = {"Scripted": 40.0, "Agent": 55.0, "Multiple Attempts": 62.0, "pass@8": 66.0}
    found = across(["SWE-bench Verified|70.0"], [f"SWE-bench Verified ({s})|{v}" for s, v in settings.items()])
    assert [(new.value, old.value) for new, old in found.unlike] == [(70.0, 55.0)]


def test_the_nearest_setting_comes_before_the_least_flattering():
    found = across(["HLE (with tools)|40.0", "HLE|20.0"], ["HLE (with tools, 5-shot)|19.0", "HLE|6.0"])
    assert [(new.value, old.value) for new, old in found.unlike] == [(20.0, 6.0)]


def test_a_subset_against_the_whole_stays_off_the_first_page():
    found = across(["HLE|20.0", "MMLU|72.0"], ["HLE (text only)|6.0", "MMLU|65.0"])
    assert facts(found)[AGAINST].endswith("with no thinking mode stated: MMLU 72.0 against 65.0")
    assert "On Humanity's Last Exam, the two may not" in deltas_grid(found).notes[-1]


def between(name):
    card = table(f"Benchmark|Wren-2-8B|Wren-1-8B|{name}", "MMLU|72.0|60.0|68.0", "GPQA-Diamond|60.0|40.0|57.0")
    return triangulate(dossier_of(card=card))


def test_the_headline_gains_are_given_against_a_release_in_between_too():
    found = between("Wren-1.5-8B")
    assert facts(found)["Against Wren-1.5-8B"].endswith("GPQA-Diamond +3.0 (within noise); MMLU +4.0")
    said = {item.id: item.text for item in found.evidence}
    assert "against Wren-1.5-8B's 68.0: 4.0 points higher, which is beyond noise" in said["calc.interim-delta-mmlu"]
    assert "a later release than Wren-1-8B-Instruct" in said["calc.interim-score-tally"]
    assert [row[-1].text for row in deltas_grid(found).rows] == ["+4.0 ± 1.1", "+3.0 ± 9.7 ≈"]


@pytest.mark.parametrize("name", ["Wren-1.5-70B", "Wren-1.5-Coder-8B", "Wren-0.5-8B", "Wren-2.5-8B", "Tern-1.5-8B"])
def test_another_size_edition_or_family_is_not_in_between(name):
    assert between(name).interim_deltas == []


def requoted(benchmark, ours, quoted, reported):
    card = table("Benchmark|Wren-2-8B|Wren-1-8B", f"{benchmark}|{ours}|{quoted}")
    return triangulate(dossier_of(card=card, prev_card=table("Benchmark|Wren-1-8B", f"{benchmark}|{reported}")))


@pytest.mark.parametrize(
    ("quoted", "reported", "verdict"),
    [(75.0, 70.5, "in doubt"), (65.0, 69.5, "in doubt"), (65.0, 75.0, "in doubt"), (60.0, 65.0, "gain")],
)
def test_a_change_is_real_only_if_it_holds_against_the_predecessors_own_figure(quoted, reported, verdict):
    found = requoted("MMLU", 70.0, quoted, reported)
    assert [delta.verdict for delta in found.deltas] == [verdict]
    assert ("In doubt" in facts(found)) == (verdict == "in doubt")
    assert ("MMLU" in facts(found)["Largest real gains"] + facts(found)["Real losses"]) == (verdict == "gain")
    assert f"than the {reported} that its own makers report." in found.oddities[0].text


def test_a_differing_quote_on_a_rolling_benchmark_may_be_another_window():
    found = requoted("LiveCodeBench", 50.0, 44.0, 40.0)
    assert found.oddities[0].text.endswith("the benchmark's versions or date windows may differ.")
    assert conflict_grids(found) == []
    assert "date windows" in conflict_grids(requoted("LiveCodeBench", 70.0, 40.5, 40.0))[0].notes[-1]


def test_a_rival_quoted_higher_is_no_finding():
    peer = holding("peer-tern", table("Benchmark|Tern-9B", "MMLU|60.0"), "shore/Tern-9B")
    dossier = dossier_of(card=table("Benchmark|Wren-2-8B|Tern-9B", "MMLU|72.0|68.0")).extended([peer])
    assert triangulate(dossier).requotes == []


def test_the_first_page_tells_of_this_model_and_only_counts_the_rivals():
    own, rival = Claim(text="Ours is off.", evidence=["calc.a"]), Claim(text="Theirs is off.", evidence=["calc.b"])
    assert doubts([own] * 3, [rival] * 2).text == "Ours is off. Ours is off. 1 more under Limitations & Caveats."
    assert doubts([], [rival]).text.startswith("Nothing about this model")
    assert doubts([], []).text == "Nothing that code could find"
