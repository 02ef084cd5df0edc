import pytest

from assay.errors import UsageError
from assay.sources.source import keep_source
from assay.store.reports import Searchable, index_source, save_report
from assay.store.runs import start_run
from assay.store.search import MARK, MOST_FROM_ONE, search
from assay.store.tables import ReportRow
from tests.support.postgres import DATABASES, empty_store


def file_report(store, run_id, text):
    start_run(store, run_id, "research", "acme/Lumen2.5", {})
    row = ReportRow(run_id=run_id, subject="", title="Lumen2.5: Report", kind="written", folder="/out/a", markdown="")
    save_report(store, row, [], [Searchable("1", "Summary", text)])


@pytest.fixture(params=DATABASES)
def library(request, tmp_path):
    with empty_store(request.param, tmp_path) as store:
        paper = keep_source(store, b"paper", url="https://example.org/lumen", form="text", title="The Lumen paper")
        passages = [Searchable(str(n), f"§{n}", f"Tidal routing balances {n} experts.") for n in range(9)]
        index_source(store, paper.sha256, [*passages, Searchable("9", "§9", "The routing is not tidal in layer one.")])
        file_report(store, "first", "Lumen2.5 uses tidal routing, with multi-head attention.")
        yield store


def test_it_finds_reports_and_sources_and_no_one_source_fills_the_page(library):
    hits = search(library, "tidal routed")
    assert sorted(hit.kind for hit in hits) == ["report"] + ["source"] * MOST_FROM_ONE
    assert {hit.location for hit in hits} == {"/out/a", "https://example.org/lumen"}
    assert all(MARK in hit.excerpt for hit in hits)
    assert [(hit.title, hit.place) for hit in search(library, "tidal", within="report")] == [
        ("Lumen2.5: Report", "Summary")
    ]
    assert len(search(library, "tidal", most=2)) == 2


def test_a_config_key_ranks_below_the_passages_that_explain_it(library):
    config = keep_source(library, b"{}", url="https://example.org/config.json", form="config")
    index_source(library, config.sha256, [Searchable("tidal_routing", "", "tidal routing: null")])
    assert search(library, "tidal routing")[-1].locator == "tidal_routing"


def test_a_phrase_must_stand_together(library):
    assert search(library, "routing layer") and not search(library, '"routing layer"')


@pytest.mark.parametrize(
    "query", ["Lumen2.5", "multi-head", 'attention"', "-attention", "(attention*", "attention ;--"]
)
def test_punctuation_is_no_operator(library, query):
    assert [hit.kind for hit in search(library, query)] == ["report"]


def test_a_query_needs_a_word(library):
    with pytest.raises(UsageError):
        search(library, ' "" * ')


def test_a_newer_report_in_a_folder_replaces_the_older(library):
    file_report(library, "second", "Lumen2.5 is dense.")
    assert search(library, "dense") and not search(library, "attention")


def test_where_no_passage_has_every_word_the_best_matches_come(library):
    hits = search(library, "which layer is not balanced by gravity")
    assert (hits[0].place, hits[0].has_every_word) == ("§9", False)
    assert search(library, "tidal")[0].has_every_word and not search(library, "gravity waves")


def test_a_rare_word_is_found_behind_any_number_of_common_ones(library, monkeypatch):
    monkeypatch.setattr("assay.store.search.MOST_RANKED", 5)
    index_source(library, "later", [Searchable(str(n), "", "The experts are many.") for n in range(9)])
    assert search(library, "experts layer gravity")[0].place == "§9"
