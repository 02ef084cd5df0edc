"""What a user made with the released commit is whole under the current code. That commit's own code makes it."""

import json
import os
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import pymupdf
import pytest

from assay.render.annotations import Annotation, read_annotations, with_changes
from tests.support import tern
from tests.support.postgres import DATABASES, database_url
from tests.support.prefect import assay
from tests.support.web import ORGANISATION, PREDECESSOR, RELEASE

RELEASED = "02921d6"
RELEASED_MODEL = """
import sys
from tests.support import plover, writer
from tests.support.model import ScriptedModel
from pathlib import Path

Path(sys.argv[1]).write_text(plover.PAPER)
with ScriptedModel(writer.heron_writer) as research, ScriptedModel(plover.explainer) as xray:
    print(research.url, xray.url, flush=True)
    sys.stdin.read()
"""
MY_SENTENCE, MY_DETAIL = "We would try it on our own support tickets.", "The gate starts from my own note."
NOTE = Annotation(id="k1", kind="lost", created="2026-01-02T03:04:05Z", quote="update", concept="rank", comment="Why?")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    packed = subprocess.run(["git", "archive", RELEASED], cwd=Path(__file__).parents[1], capture_output=True)
    if packed.returncode:
        pytest.skip(f"this checkout's history lacks commit {RELEASED}")
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=BytesIO(packed.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder


@contextmanager
def released_models(released, paper):
    """The settings for two scripted models that speak the released commit's schemas."""
    command, env = [sys.executable, "-c", RELEASED_MODEL, paper], os.environ | {"PYTHONPATH": str(released)}
    with subprocess.Popen(command, cwd=released, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        names = {"ASSAY_FAST_MODEL": "openai/fast", "ASSAY_STRONG_MODEL": "openai/strong"}
        urls = server.stdout.readline().decode().split()
        yield [names | {"ASSAY_FAST_BASE_URL": url, "ASSAY_STRONG_BASE_URL": url} for url in urls]


def succeeds(*arguments, **options):
    done = assay(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def holds(now, before):
    """Later releases may add fields, and list things in another order."""
    if isinstance(before, dict):
        return all(name in now and holds(now[name], value) for name, value in before.items())
    if isinstance(before, list):
        return len(now) == len(before) and all(any(holds(row, old) for row in now) for old in before)
    return now == before


def files_in(folder):
    return {path.read_bytes() for path in folder.glob("*") if path.is_file() and not path.name.startswith(".")}


@pytest.mark.slow
@pytest.mark.parametrize("database", DATABASES)
def test_runs_reports_edits_watches_and_the_reader_survive(database, released, web, prefect_url, tmp_path, monkeypatch):
    work = tern.write_files(tmp_path, {"tern.tex": tern.PAPER} | {f"code/{n}": t for n, t in tern.CODE.items()})
    report, dive = work / RELEASE, work / "Tern"
    listings = [("runs", "--json"), ("watch", "list", "--json"), ("reader", "show", "--json")]
    listings.append(("search", "GPU hours", "--json"))

    def old(*arguments, **env):
        return succeeds(*arguments, cwd=work, PYTHONPATH=str(released), **env)

    def new(*arguments):
        return succeeds(*arguments, cwd=work)

    with database_url(database, tmp_path) as url:
        monkeypatch.setenv("ASSAY_DATABASE_URL", url)
        with released_models(released, work / "plover.tex") as (researcher, explainer):
            old("research", RELEASE, **researcher)
            xray = Path(old("xray", "plover.tex", "--yes", "--format", "html", **explainer).strip())
        old("deepdive", "tern.tex", "--code", "code", "--yes")
        web.fail("vllm", 500)
        old("research", PREDECESSOR)
        web.heal()
        old("watch", "add", ORGANISATION, "--min-size", "7B", "--mode", "quick")
        old("watch", "check")
        for page in (report / "research_report.html", xray, dive / "deepdive_Tern.html"):
            page.write_bytes(with_changes(page.read_bytes(), [NOTE], []))
        text = (report / "research_report.md").read_text("utf-8")
        (report / "research_report.md").write_text(text.replace("\n## ", f"\n{MY_SENTENCE}\n\n## ", 2), "utf-8")
        findings = json.loads((dive / "findings.json").read_text("utf-8"))
        findings[0]["summary"] = MY_DETAIL
        (dive / "findings.json").write_text(json.dumps(findings), "utf-8")
        old("reader", "set", "--maths", "school")
        old("reader", "learn", xray)
        before = [json.loads(old(*listing)) for listing in listings]
        assert sorted(run["state"] for run in before[0]) == ["completed"] * 3 + ["partial"]
        assert {hit["kind"] for hit in before[-1]} == {"report", "source"}

        for listing, listed in zip(listings, before, strict=True):
            now = json.loads(new(*listing))
            assert holds(now, listed), (now, listed)
        compared = json.loads(new("compare", RELEASE, PREDECESSOR, "--json"))
        assert [model["id"] for model in compared["models"]] == [RELEASE, PREDECESSOR]

        new("validate", report)
        new("export", report)
        (pdf,) = report.glob("*.pdf")
        printed = " ".join(word for page in pymupdf.open(pdf) for word in page.get_text().split())
        assert MY_SENTENCE in printed and "Think of a reader" in printed

        partial = next(run for run in before[0] if run["state"] == "partial")
        new("retry", partial["id"])
        new("watch", "check")
        assert [run["state"] for run in json.loads(new("runs", "--json"))] == ["completed"] * 4

        exported = files_in(report)
        new("research", RELEASE)  # with no model: poorer than the written report, so it does not take its place
        assert files_in(report) == exported
        new("deepdive", "tern.tex", "--code", "code", "--yes")
        assert MY_DETAIL in (dive / "deepdive_Tern.md").read_text("utf-8")
        assert not list(dive.glob("*.edited.json"))
        explained = xray.read_bytes()
        new("xray", "plover.tex", "--yes", "--format", "html")
        assert xray.read_bytes() == explained
        for page in (report / "research_report.html", xray, dive / "deepdive_Tern.html"):
            assert read_annotations(page.read_bytes()) == [NOTE]
