import pytest

from assay.errors import FetchError, NotFoundError, UsageError
from assay.store.reports import notices_for
from assay.store.tables import SightingRow, WatchRow
from assay.watch.check import watch_statuses
from assay.watch.editing import remove_watch, set_watch
from assay.watch.rules import parse_pattern, parse_size
from tests.support.web import ORGANISATION


def test_the_first_check_starts_nothing_and_a_repo_made_long_ago_is_new_when_it_appears(watcher):
    assert watcher.watch() == {} == watcher.check()
    watcher.publish("Egret-1-7B", created="2022-06-01")
    assert list(watcher.check()) == ["Egret-1-7B"]


def test_what_is_published_before_the_first_check_is_new(watcher, fetcher):
    assert set_watch(fetcher, ORGANISATION, {})[1] == 2
    watcher.publish("Egret-1-7B")
    assert list(watcher.check()) == ["Egret-1-7B"]


def test_a_listing_that_fails_part_of_the_way_adds_no_watch(watcher, web):
    for number in range(3):
        watcher.publish(f"Egret-{number}")
    web.fail("cursor=", 500)
    with pytest.raises(FetchError):
        watcher.watch()
    assert watch_statuses(watcher.store) == []


def test_an_organisation_must_exist_but_need_not_have_models(watcher, web):
    with pytest.raises(NotFoundError, match="no organisation or user quilon-ai"):
        watcher.watch("quilon-ai/Heron*")
    web.serve("huggingface.co/api/organizations/new-lab/overview", {"name": "new-lab"})
    watcher.watch("new-lab")
    assert [(watch.pattern, watch.error) for watch in watch_statuses(watcher.store)] == [("new-lab", None)]


@pytest.mark.parametrize("stored_without_ids", [False, True])
def test_a_renamed_repo_is_not_new_and_another_under_its_old_name_is(watcher, web, store, stored_without_ids):
    watcher.publish("Stork-1", _id="stork")
    watcher.watch()
    watcher.publish("Egret-1", _id="egret")
    watcher.end(watcher.check()["Egret-1"])
    if stored_without_ids:
        with store.write() as session:
            session.get_one(WatchRow, ORGANISATION).hub_ids = session.get_one(SightingRow, "egret").hub_id = None
    for name in ("Stork", "Egret"):
        web.rename(f"{ORGANISATION}/{name}-1", f"{ORGANISATION}/{name}-One")
    assert watcher.check() == {} and watcher.states() == {"Egret-One": "completed"}
    watcher.publish("Stork-1", _id="another")
    assert list(watcher.check()) == ["Stork-1"]


def test_a_renamed_organisation_starts_no_run_and_its_watch_says_so(watcher, web):
    web.publish("old-lab/Stork-1", "A model.", _id="stork")
    for pattern in ("old-lab", "Stork*", ORGANISATION):
        watcher.watch(pattern)
    web.rename("old-lab/Stork-1", f"{ORGANISATION}/Stork-1")
    assert watcher.check() == {}
    assert [watch.pattern for watch in watch_statuses(watcher.store) if "renamed" in (watch.error or "")] == ["old-lab"]


@pytest.mark.parametrize(
    "pattern", ["QUILLON-AI", "https://huggingface.co/quillon-ai/", "quillon-ai/egret*", "Egret-?-*"]
)
def test_ways_to_write_a_pattern(watcher, pattern):
    watcher.watch(pattern)
    watcher.publish("Egret-1-7B")
    watcher.web.publish("someone-else/Stork-1", "A model.")
    assert list(watcher.check()) == ["Egret-1-7B"]


def test_copies_are_skipped_and_sizes_published_together_get_one_run(watcher):
    watcher.watch()
    for name in ("3-1B-Instruct", "3-30B-A3B-Instruct", "3-70B-Base", "3-1B-Instruct-GGUF", "3-8B-FP8", "3-VL-8B"):
        watcher.publish(f"Heron-{name}")
    watcher.publish("Heron-3-1B-Instruct-Squeezed", tags=[f"base_model:quantized:{ORGANISATION}/Heron-3-1B-Instruct"])
    queued = watcher.check()
    assert sorted(queued) == ["Heron-3-30B-A3B-Instruct", "Heron-3-VL-8B"]
    assert sorted(watcher.states().values()) == ["grouped"] * 2 + ["queued"] * 2 + ["skipped"] * 3
    assert "Heron-3-70B-Base" in notices_for(watcher.store, queued["Heron-3-30B-A3B-Instruct"])[0]

    watcher.publish("Heron-3-4B-Instruct")
    assert watcher.check(hours=5) == queued
    watcher.publish("Heron-3-400B-Instruct")
    assert "Heron-3-400B-Instruct" in watcher.check(hours=24 * 30)


def test_an_empty_or_closed_repo_waits(watcher):
    watcher.watch()
    watcher.publish("Egret-1", card=None, files={".gitattributes": "*.bin lfs"})
    watcher.publish("Stork-1", config={"model_type": "stork"}, gated="manual")
    assert watcher.check() == {}
    assert "empty" in watcher.repos()["Egret-1"].detail and "gated" in watcher.repos()["Stork-1"].detail
    watcher.publish("Egret-1")
    assert list(watcher.check(hours=100)) == ["Egret-1"]


def test_filters_are_judged_again_as_a_repo_gains_likes(watcher):
    watcher.watch(tasks=["text-generation"], min_size=parse_size("3b"), max_size=parse_size("100"), min_likes=10)
    watcher.publish("Egret-1-7B", likes=2)
    watcher.publish("Wren-1-500M", likes=50)
    watcher.publish("Condor-1", likes=50, safetensors={"total": 400e9})
    watcher.publish("Lark-1-7B", likes=50, pipeline_tag="text-to-speech")
    assert watcher.check() == {} and set(watcher.states().values()) == {"filtered"}
    watcher.publish("Egret-1-7B", likes=10)
    assert list(watcher.check()) == ["Egret-1-7B"]


def test_watches_that_overlap_share_one_run_and_a_later_baseline_hides_nothing(watcher):
    watcher.watch(min_likes=0)
    watcher.watch("quillon-ai/Egret*", min_likes=1000)
    watcher.publish("Egret-1-7B")
    queued = watcher.watch("Egret*")
    assert list(queued) == ["Egret-1-7B"] and watcher.check() == queued


def test_changing_a_watch_keeps_its_baseline_and_removing_it_drops_what_waited(watcher):
    watcher.settings.watch_daily_runs = 0
    watcher.watch()
    watcher.publish("Egret-1-7B")
    watcher.watch("Quillon-AI/*", min_likes=0)
    assert watcher.states() == {"Egret-1-7B": "due"}
    remove_watch(watcher.store, ORGANISATION)
    watcher.settings.watch_daily_runs = 5
    assert watcher.check() == {} == watcher.watch()


@pytest.mark.parametrize(
    "attempt",
    [
        lambda _: parse_pattern("a/b/c"),
        lambda _: parse_pattern("org&limit=1"),
        lambda _: parse_size("big"),
        lambda fetcher: set_watch(fetcher, "*", {}),
        lambda fetcher: set_watch(fetcher, "org", {"min_size": 2, "max_size": 1}),
        lambda fetcher: set_watch(fetcher, "org", {"email": "nobody"}),
        lambda fetcher: remove_watch(fetcher.store, "never-watched"),
    ],
)
def test_nonsense_is_refused(fetcher, attempt):
    with pytest.raises(UsageError):
        attempt(fetcher)
    assert watch_statuses(fetcher.store) == []
