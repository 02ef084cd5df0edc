"""Each of the three reports, run again over its own folder, a namesake's, or one from before there were records."""

import json
import shutil
import uuid

import pytest
from lxml import html

from assay.context import Context
from assay.deepdive.report.files import publish_dive
from assay.release.bundle import REPORT, read_bundle
from assay.reports.index import write_index
from assay.reports.versions import earlier_versions
from assay.sources.http import Fetcher
from assay.store.reports import stored_report
from assay.store.runs import start_run
from assay.xray.explanation import Explanation
from assay.xray.publishing import publish_explanation
from assay.xray.subject import open_paper
from assay.xray.words import Words
from tests.support import plover, tern
from tests.support.model import ScriptedModel
from tests.support.publications import contents, forget_record
from tests.support.stages import research
from tests.support.web import HERON, RELEASE
from tests.support.writer import heron_writer

ages = pytest.mark.parametrize("age", [lambda _: None, forget_record], ids=["recorded", "unrecorded"])


@pytest.fixture(autouse=True)
def no_pdf(monkeypatch):
    for module in ("release.bundle", "reports.files"):
        monkeypatch.setattr(f"assay.{module}.to_pdf", lambda *_: b"%PDF-")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def context(settings, store):
    return Context(settings, store, Fetcher(settings, store), None)


def new_run(store):
    return start_run(store, uuid.uuid4().hex, "any", "any", {}).id


def append(path, text="My own remark.\n"):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


@ages
def test_a_written_release_report_outlasts_a_rerun_without_a_key(web, store, out, monkeypatch, age):
    with ScriptedModel(heron_writer) as model, monkeypatch.context() as keyed:
        model.configure(keyed)
        research(RELEASE, out, mode="quick")
        paid = research(RELEASE, out, mode="quick")
        assert earlier_versions(paid.folder) == []
    append(paid.folder / "research_notes.md")
    age(paid.folder)
    written = contents(paid.folder)

    keyless = research(RELEASE, out, mode="quick")
    assert contents(paid.folder) == written and str(keyless.folder) in keyless.placement
    assert stored_report(store, keyless.run_id).folder == str(keyless.folder)

    asked = research(RELEASE, out, mode="quick", no_llm=True)
    (replaced,) = (version for version in earlier_versions(asked.folder) if version.replaced_at)
    assert asked.folder == paid.folder and contents(replaced.folder) == written
    assert read_bundle(replaced.folder).metadata["run"]["id"] == paid.run_id
    assert stored_report(store, paid.run_id).folder == str(replaced.folder)
    links = html.parse(write_index(out)).xpath("//p[starts-with(., 'Other versions')]/a/@href")
    assert {(out / link).parent for link in links} == {keyless.folder, replaced.folder}

    assert research(RELEASE, out, mode="quick", fresh=True).placement == ""
    assert len(earlier_versions(paid.folder)) == 2


def test_a_source_that_is_down_does_not_cost_the_complete_report(web, out, monkeypatch):
    monkeypatch.setattr("assay.sources.rate_limits.BACKOFF", (0, 0, 0))
    complete = research(RELEASE, out, mode="deep")
    before = contents(complete.folder)
    web.fail("vllm", 500)
    partial = research(RELEASE, out, mode="deep", fresh=True)
    assert partial.state == "partial" and "more gaps" in partial.placement
    assert contents(complete.folder) == before and (partial.folder / REPORT).is_file()


@ages
def test_two_checkpoints_of_one_name_get_two_folders(web, tmp_path, out, age):
    def checkpoint(run, number):
        folder = tmp_path / run / "final"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(HERON / f"config-{number}.json", folder / "config.json")
        return research(folder, out, mode="quick").folder

    age(first := checkpoint("runA", 1))
    second = checkpoint("runB", 2)
    assert first != second and earlier_versions(first) == []
    assert (checkpoint("runA", 1), checkpoint("runB", 1)) == (first, second)


def test_a_folder_of_the_users_is_shared_unless_a_name_clashes(web, tmp_path):
    for out, name in ((tmp_path / "a", "notes.txt"), (tmp_path / "b", "metadata.json")):
        tern.write_files(out / RELEASE, {name: "mine"})
        assert (research(RELEASE, out, mode="quick").folder == out / RELEASE) == (name == "notes.txt")
        assert (out / RELEASE / name).read_text() == "mine"


@pytest.fixture
def xray(context, tmp_path, out):
    def run(path, words, form="html"):
        text = "\n\n".join(f"We show that {word} layers train faster than plain ones in our runs." for word in words)
        tern.write_files(tmp_path, {path: f"## Abstract\n\n{text}\n"})
        subject = open_paper(context, str(tmp_path / path))
        explanation = Explanation(context, subject, Words("en"))
        return publish_explanation(explanation, out, form, new_run(context.store)).path

    return run


@ages
def test_two_untitled_papers_get_two_folders_and_a_revised_one_keeps_its_own(xray, age):
    first = xray("a/paper.md", ["gated", "thin", "wide"])
    if age is forget_record:  # the reading sheets of that time quoted the paper's claims
        append(first, "We show that gated layers train faster than plain ones in our runs.")
    age(first.parent)
    assert xray("b/paper.md", ["sparse", "thin", "wide"]).parent != first.parent
    assert xray("moved/paper.md", ["gated", "thin", "wide", "shared"]) == first


def test_an_xray_page_is_drawn_again_only_if_it_would_differ(xray, monkeypatch):
    page = xray("paper.md", ["gated"])
    written = page.read_bytes()
    page.unlink()
    monkeypatch.setattr("assay.xray.publishing.to_html", lambda *_, **__: "drawn again")
    assert xray("paper.md", ["gated"]).read_bytes() == written
    monkeypatch.setattr("assay.xray.publishing.code_version", str.upper)
    assert xray("paper.md", ["gated"]).read_bytes() == b"drawn again"


def test_an_edited_xray_is_kept_and_the_other_format_stays(xray):
    append(markdown := xray("paper.md", ["gated"], "md"))
    page = xray("paper.md", ["gated"], "html")
    assert "My own remark" in markdown.read_text("utf-8") and earlier_versions(page.parent) == []
    xray("paper.md", ["gated"], "md")
    (version,) = earlier_versions(page.parent)
    assert "My own remark" in (version.folder / markdown.name).read_text("utf-8") and page.is_file()


@ages
def test_a_reading_sheet_does_not_replace_an_explainer(tmp_path, out, settings, store, scripted, age):
    gateway, _ = scripted(plover.explainer, fast_window=64_000, strong_window=64_000)
    explanation = plover.explained(plover.open_plover(tmp_path, settings, store, gateway))
    page = publish_explanation(explanation, out, "html", new_run(store)).path
    age(page.parent)
    written = page.read_bytes()
    sheet = publish_explanation(
        plover.open_plover(tmp_path, settings, store).explanation(), out, "html", new_run(store)
    )
    assert page.read_bytes() == written != sheet.path.read_bytes()


@pytest.fixture
def dive(context, tmp_path):
    def run(out, code="code", focus="Gated Token Mixer"):
        tern.write_files(tmp_path, {"paper.tex": tern.PAPER})
        root = tern.write_files(tmp_path / code, tern.CODE)
        dive = tern.paired(context, uuid.uuid4().hex[-12:], tmp_path / "paper.tex", root, out)
        dive.find_innovations([focus])
        dive.specify(dive.names[0])
        dive.locate()
        dive.scan()
        dive.refute()
        return publish_dive(dive).path

    return run


@ages
def test_a_replaced_deep_dive_is_kept_with_its_edits_and_its_own_stages(dive, out, age):
    report = dive(out)
    assert dive(out) == report and earlier_versions(report.parent) == []
    append(report)
    age(report.parent)
    before = contents(report.parent)
    assert dive(out, focus="normalisation") == report
    assert [contents(version.folder) for version in earlier_versions(report.parent)] == [before]
    assert (report.parent / "paper_claims.json").read_bytes() != before["paper_claims.json"]


def test_a_code_scan_leaves_a_written_deep_dive_and_its_stages_alone(dive, out):
    folder = dive(out).parent
    (folder / "audit.json").write_text(json.dumps([{"text": "A model wrote this."}]))
    forget_record(folder)
    before = contents(folder)
    scan = dive(out, focus="normalisation")
    assert contents(folder) == before and (scan.parent / "findings.json").is_file()


def test_a_deep_dive_stays_out_of_a_checkout_and_other_code_gets_another_folder(dive, tmp_path):
    tern.write_files(tmp_path / "Tern", {"audit.json": "mine", **tern.CODE})
    checkout = contents(tmp_path / "Tern")
    report = dive(tmp_path, code="Tern")
    assert report.parent.name.startswith("Tern-") and contents(tmp_path / "Tern") == checkout
    assert dive(tmp_path, code="Tern") == report != dive(tmp_path, code="fork")


def test_a_rerun_with_nothing_new_renders_nothing_again(web, out, monkeypatch):
    rendered = []
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda report: rendered.append("pdf") or b"%PDF-")
    monkeypatch.setattr("assay.release.bundle.to_html", lambda *_, **__: rendered.append("html") or "<html></html>")
    for _ in range(2):
        research(RELEASE, out, mode="quick")
    assert rendered == ["pdf", "html"]

    card, config = ((HERON / name).read_text("utf-8") for name in ("card-2.md", "config-2.json"))
    web.publish(RELEASE, card.replace("68.9", "69.9"), config)
    research(RELEASE, out, mode="quick")
    assert rendered == ["pdf", "html"] * 2
