from concurrent.futures import ThreadPoolExecutor

import pytest

from assay.llm.budget import OUT_OF_MONEY, OUT_OF_TOKENS
from assay.store.history import recent_runs
from assay.store.reports import notices_for, save_report
from assay.store.runs import find_run
from assay.store.tables import ReportRow
from assay.watch.queueing import MOST_TRIES, abandon_try, queued_runs, token_cap
from tests.support.postgres import DATABASES, empty_store
from tests.support.web import HERON

CARD = "It is a language model, trained on 2T tokens.\n\n| Benchmark | Egret-1 |\n|---|---|\n| MMLU | 61.0 |\n"


def budget_of(watcher, run_id):
    return find_run(watcher.store, run_id).options["budget"]


@pytest.fixture
def egret(watcher):
    """The id of a queued run."""
    watcher.watch()
    watcher.publish("Egret-1", CARD)
    return watcher.check()["Egret-1"]


@pytest.mark.parametrize("database", DATABASES)
def test_checks_that_overlap_queue_each_release_once_and_keep_the_cap(watcher, database, tmp_path):
    with empty_store(database, tmp_path) as watcher.store:
        watcher.settings.watch_daily_runs = 3
        watcher.use_model()
        watcher.watch()
        for name in ("Egret", "Stork", "Crane", "Ibis"):
            watcher.publish(f"{name}-1")
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(watcher.check, [0] * 6))
        assert sorted(run.subject[11:] for run in recent_runs(watcher.store, 99)) == ["Crane-1", "Egret-1", "Ibis-1"]
        assert "cap of 3 runs" in watcher.repos()["Stork-1"].detail
        for run_id in watcher.check().values():
            watcher.end(run_id)
        assert watcher.check(hours=23) == {}
        assert list(watcher.check(hours=2)) == ["Stork-1"]


def test_a_run_stays_queued_until_it_starts_and_is_never_queued_again_once_done(watcher, egret):
    assert watcher.check() == {"Egret-1": egret}
    watcher.end(egret)
    assert watcher.check() == {} == watcher.check(hours=500)


def test_a_crashed_run_resumes_at_once_a_failed_one_after_a_pause_and_neither_for_ever(watcher, egret):
    watcher.end(egret, "failed", "The provider refused the key.")
    assert watcher.check() == {}
    assert watcher.check(hours=2) == {"Egret-1": egret}
    for _ in range(MOST_TRIES - 1):
        abandon_try(watcher.store, *queued_runs(watcher.store), "crashed", watcher.at)
        queued = watcher.check()
    assert queued == {} and watcher.states() == {"Egret-1": "crashed"}


def test_a_cancelled_run_is_left_alone(watcher, egret):
    watcher.end(egret, "cancelled")
    assert watcher.check(hours=100) == {}


def test_budgets_never_add_up_to_more_than_the_cap_and_a_stopped_run_goes_on_the_next_day(watcher):
    watcher.use_model()
    watcher.settings.watch_daily_runs, watcher.settings.watch_daily_budget = 5, 10
    watcher.watch()
    watcher.publish("Egret-1")
    egret = watcher.check()["Egret-1"]
    assert budget_of(watcher, egret) == 2

    watcher.end(egret, "stopped", f"{OUT_OF_MONEY} of $2.00", cost=1.5)
    watcher.publish("Stork-1")
    assert watcher.check() == {"Egret-1": egret} and budget_of(watcher, egret) == 10
    assert "$10.00 a day" in watcher.repos()["Stork-1"].detail

    watcher.end(egret, "stopped", f"{OUT_OF_MONEY} of $10.00", cost=8)
    assert watcher.check(hours=1) == {}
    assert watcher.check(hours=24) == {"Egret-1": egret} and budget_of(watcher, egret) == 19.5
    watcher.end(egret, cost=1)
    assert list(watcher.check()) == ["Stork-1"]


def test_with_an_unknown_price_tokens_are_capped_in_the_same_way(watcher):
    watcher.use_model(price=None)
    watcher.watch()
    watcher.publish("Egret-1")
    egret = watcher.check()["Egret-1"]
    assert token_cap(watcher.store, egret) == 1_000_000

    watcher.end(egret, "stopped", OUT_OF_TOKENS, tokens=900_000)
    watcher.publish("Stork-1")
    assert watcher.check() == {"Egret-1": egret} and token_cap(watcher.store, egret) == 5_000_000
    watcher.end(egret, tokens=3_500_000)
    assert watcher.check(hours=1) == {} and "5,000,000 tokens a day" in watcher.repos()["Stork-1"].detail
    assert list(watcher.check(hours=24)) == ["Stork-1"]


def test_a_budget_that_the_user_set_holds_runs_back_until_the_price_is_known(watcher):
    watcher.use_model(price=None)
    watcher.watch()
    watcher.publish("Egret-1")
    egret = watcher.check()["Egret-1"]
    assert budget_of(watcher, egret) is None
    watcher.settings.watch_daily_budget = 10
    watcher.publish("Stork-1")
    assert list(watcher.check()) == ["Egret-1"] and "price of openai/invented" in watcher.repos()["Stork-1"].detail


def test_an_evidence_report_is_written_once_a_model_is_configured(watcher, egret):
    watcher.end(egret)
    watcher.use_model()
    written = watcher.check(hours=24 * 90)["Egret-1"]
    assert written != egret
    watcher.end(written)
    assert watcher.check(hours=1) == {}


def test_a_paper_that_appears_later_refreshes_the_report_once(watcher, egret, monkeypatch):
    watcher.end(egret)
    latex = (HERON / "paper-2.tex").read_text("utf-8").replace("Heron-2", "Egret-1")
    watcher.web.add_paper("2506.90004", "Egret-1 Technical Report", published="2025-06-05", latex=latex)
    later = watcher.at.replace(year=watcher.at.year + 4)
    monkeypatch.setattr("assay.sources.http.now", lambda: later)  # searches of arXiv are cached for a while
    refresh = watcher.check(hours=96)["Egret-1"]
    assert "Its paper has appeared: “Egret-1 Technical Report”" in notices_for(watcher.store, refresh)[0]
    watcher.end(refresh)
    assert watcher.check(hours=1) == {}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"card": CARD.replace("61.0", "63.5")}, "MMLU (Egret-1) from 61.0 to 63.5"),
        ({"card": CARD + "| GSM8K | 70.2 |\n"}, "1 new figure"),
        ({"card": CARD.replace("2T", "3T")}, "3T in place of 2T"),
        ({"card": CARD + "\n## Training\n\n" + "We filtered the data with care. " * 20}, "new sections “Training”"),
        ({"card": CARD, "config": {"model_type": "egret"}}, "config has appeared"),
        ({"card": CARD, "tags": ["license:mit"], "files": {"LICENSE": "MIT"}}, "licence is now mit"),
        ({"card": CARD.replace("language", "langauge") + "\n[![Chat](https://example.org/b.svg)](x)"}, None),
        ({"card": CARD + "\n```shell\npip install egret==1.2\n```\n", "files": {"weights.bin": "0"}}, None),
    ],
)
def test_only_a_material_change_to_the_repo_refreshes_the_report(watcher, egret, change, said):
    watcher.end(egret)
    watcher.publish("Egret-1", **change)
    notices = [notices_for(watcher.store, run_id)[0] for run_id in watcher.check(hours=1).values()]
    assert [said in notice for notice in notices] == [True] * bool(said), notices


def test_neither_the_same_wording_nor_a_cancelled_refresh_blocks_the_next(watcher, egret):
    latest, card = egret, CARD
    for benchmark, state in [("GSM8K", "completed"), ("MATH", "completed"), ("GPQA", "cancelled")]:
        watcher.end(latest, state)
        assert watcher.check(hours=1) == {}
        watcher.publish("Egret-1", card := card + f"| {benchmark} | 70.2 |\n")
        latest = watcher.check(hours=1)["Egret-1"]


def test_a_run_that_was_queued_without_a_model_and_ran_with_one_is_not_repeated(watcher, egret):
    watcher.end(egret)
    blank = dict.fromkeys(("subject", "title", "kind", "folder", "markdown"), "")
    save_report(watcher.store, ReportRow(run_id=egret, details={"run": {"models": {"fast": "m"}}}, **blank), [], [])
    watcher.use_model()
    assert watcher.check(hours=1) == {}
