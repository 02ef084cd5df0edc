"""A rerun leaves the report standing only if nothing that it rests on has changed."""

from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from itertools import count

import pytest

from assay.context import open_context
from assay.errors import AssayError
from assay.release.options import ResearchOptions
from assay.release.packaging import Published
from assay.release.rerun import leave_receipt, standing_report
from assay.release.run import ReleaseRun
from assay.render.annotations import EMPTY, Annotation, with_changes
from assay.render.folder import write_files
from assay.sources.http import DAY
from assay.sources.privacy import Private
from assay.store.calls import usage_of
from assay.store.reports import save_report, stored_report
from assay.store.runs import start_run
from assay.store.tables import ReportRow, now

CARD, BOARD, LICENCE = (f"https://quillon.example/{name}" for name in ("card", "board", "licence"))
MARKED = with_changes(EMPTY.encode(), [Annotation(id="a", kind="lost", created=now(), quote="It routes.")], [])


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "report").mkdir()
    write_files(folder, {"research_report.md": b"Heron", "research_report.html": EMPTY.encode()})
    return folder


@pytest.fixture
def new_run(web, fetcher, settings, store, tmp_path):
    web.serve(CARD, "68.9")
    web.serve(BOARD, "first")
    numbers = count()
    with ExitStack() as stack:

        def start(**options):
            chosen, run_id = ResearchOptions(model="a/b", out=str(tmp_path), **options), f"run{next(numbers)}"
            start_run(store, run_id, "research", "a/b", chosen.model_dump(mode="json"))
            context = open_context(settings, run_id=run_id)
            stack.enter_context(closing(context.store))
            return ReleaseRun(context, run_id)

        yield start


def complete(run, folder, **result):
    for url, max_age in ((CARD, timedelta(0)), (BOARD, DAY), (LICENCE, timedelta(0)), (f"{LICENCE}.md", DAY)):
        with suppress(AssayError):
            run.context.fetcher.unrestricted.get(url, max_age=max_age)
    shared = {"run_id": run.id, "kind": "evidence", "folder": str(folder)}
    save_report(run.store, ReportRow(subject="a/b", title="b", markdown="Heron", **shared), [], [])
    empty = {name: [] for name in ("files", "losses", "fallback_sections", "findings", "remarks")}
    fields = {"model_id": "a/b", "state": "completed", "failed_clusters": {}, "claims": {}, **empty, **result}
    leave_receipt(run, Published(usage=usage_of(run.store, run.id), **shared, **fields))


def test_with_nothing_new_the_report_stands_and_only_what_is_never_cached_is_asked(new_run, folder, web, store):
    complete(new_run(), folder)
    web.requests.clear()

    standing = standing_report(rerun := new_run(budget=3))
    assert (standing.run_id, standing.folder) == (rerun.id, folder)
    assert stored_report(store, rerun.id).markdown == "Heron"
    assert sorted(url.rpartition("/")[2] for url in web.asked()) == ["card", "licence"]


@pytest.mark.parametrize(
    "change",
    [
        lambda web, **_: web.serve(CARD, "70.1"),
        lambda web, **_: web.serve(CARD, status=404),
        lambda web, **_: web.serve(LICENCE, "MIT"),
        lambda web, **_: web.fail("card", 500),
        lambda web, fetcher, **_: (web.serve(BOARD, "second"), fetcher.get(BOARD)),
        lambda patch, **_: patch.setattr("assay.sources.http.now", lambda: now() + DAY),
        lambda patch, **_: patch.setattr("assay.release.rerun.code_version", str.upper),
        lambda settings, **_: setattr(settings, "paper_forms", ("pdf",)),
        lambda folder, **_: (folder / "research_report.md").write_text("Heron, edited"),
        lambda folder, **_: (folder / "research_report.html").write_bytes(MARKED),
        lambda folder, **_: (folder / "research_report.html").unlink(),
        lambda folder, **_: (folder / "validation_waivers.md").write_text("numbers: checked by hand"),
    ],
    ids=[
        "source",
        "gone",
        "appeared",
        "down",
        "refetched",
        "expired",
        "version",
        "setting",
        "edit",
        "mark",
        "missing",
        "waiver",
    ],
)
def test_a_change_is_noticed(change, new_run, folder, web, fetcher, settings, monkeypatch):
    complete(new_run(), folder)
    assert standing_report(new_run())
    change(web=web, fetcher=fetcher, folder=folder, settings=settings, patch=monkeypatch)
    assert standing_report(new_run()) is None


@pytest.mark.parametrize("option", [{"mode": "quick"}, {"fresh": True}, {"predecessor": "a/c"}, {"no_llm": True}])
def test_another_option_is_noticed(option, new_run, folder):
    complete(new_run(), folder)
    assert standing_report(new_run(**option)) is None


def test_another_model_is_noticed(new_run, folder, settings, web):
    settings.strong_model, settings.strong_base_url, settings.strong_window = "openai/one", web.url, 100_000
    complete(new_run(), folder)
    assert standing_report(new_run())
    settings.strong_model = "openai/two"
    assert standing_report(new_run()) is None


@pytest.mark.parametrize("doubt", ["fault", "local file", "code", "mark", "gap"])
def test_a_run_that_cannot_be_vouched_for_is_done_again(doubt, new_run, folder, web):
    options = {"code": "some/folder"} if doubt == "code" else {}
    run = new_run(**options)
    if doubt == "fault":
        web.fail("board", 500)
    if doubt == "local file":
        run.context.fetcher.guard.hold(Private("paper.tex"))
    if doubt == "mark":
        (folder / "research_report.html").write_bytes(MARKED)
    complete(run, folder, state="partial" if doubt == "gap" else "completed")
    web.heal()
    assert standing_report(new_run(**options)) is None
