"""X-Ray's flow, through the installed command."""

import json
import os
import pty
import re
import subprocess
import sys

import pytest

from assay.xray.reader.profile import Reader
from tests.support import plover, tern
from tests.support.model import ScriptedModel
from tests.support.prefect import ASSAY, assay

PAPERS = {"2403.00011": "Thin Updates", "2403.00012": "Bias Updates", "2403.00013": "Sparse Updates"}


def test_the_code_is_shown_to_the_writers_and_a_failed_section_is_a_named_gap(prefect_url, tmp_path):
    tern.write_files(tmp_path, {"paper.tex": tern.PAPER} | {f"code/{n}": t for n, t in tern.CODE.items()})

    def script(request):
        return "No." if "Write the section “Too many" in request.prompt else plover.explainer(request)

    with ScriptedModel(script) as model:
        done = assay("xray", "paper.tex", "--code", "code", cwd=tmp_path, **model.env)

    (page,) = tmp_path.glob("xray_Tern*/*.html")
    assert (done.returncode, done.stdout.strip()) == (0, str(page))
    assert "Gap: the model failed at “write Too many copies (openai/strong gave no usable reply" in done.stderr
    assert "Select any passage" in done.stderr
    assert all(part in page.read_text("utf-8") for part in ("Not done: write", "What the code shows", "xavier"))
    assert all("go by the code" in r.prompt for r in model.requests if "Write the section" in r.prompt)


def test_pasted_text_gives_a_reading_sheet_in_the_remembered_format(prefect_url, tmp_path, settings):
    Reader(settings.home).update(format="md")
    pasted = "Thin updates\r\n\r\n" + "We observe that thin updates are enough. " * 20
    done = subprocess.run([ASSAY, "xray", "-"], input=pasted, capture_output=True, text=True, cwd=tmp_path)
    assert "this is a reading sheet" in done.stderr
    assert "Unreported: a search" in (tmp_path / "xray_Thin_updates/xray_Thin_updates.md").read_text("utf-8")


def test_first_use_asks_its_questions_once_and_a_large_topic_is_confirmed(prefect_url, web, tmp_path):
    for name, title in PAPERS.items():
        web.add_paper(name, title, abstract=f"We study {title.lower()}.")

    def script(request):
        parts = [{"name": title.lower(), "papers": [name]} for name, title in PAPERS.items()]
        return {"parts": parts} if request.fields == {"parts"} else plover.explainer(request)

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"md\nschool\n\n2\n")
    with ScriptedModel(script) as model:
        command, env = [ASSAY, "xray", "updates"], os.environ | model.env | {"TERM": "dumb"}
        with subprocess.Popen(command, stdin=terminal, stderr=terminal, cwd=tmp_path, env=env) as run:
            os.close(terminal)
            with pytest.raises(OSError, match="Input/output"), os.fdopen(keyboard, "rb") as screen:
                while screen.read(4096):
                    pass

    assert run.returncode == 0
    assert (tmp_path / "xray_updates/xray_updates.md").exists()
    outline = next(request.prompt for request in model.requests if "insight" in request.fields)
    assert re.findall("Part “(.+?)”", outline) == ["bias updates"]
    profile = json.loads(assay("reader", "show", "--json").stdout)["profile"]
    assert profile == {"version": 1, "format": "md", "maths": "school", "practice": None, "asked": True}
    assay("reader", "reset")
    assert "school" not in assay("reader", "show").stdout


@pytest.mark.parametrize("arguments", [[], ["a topic", "--code", "."], ["a topic", "--language", "<b>"]])
def test_bad_usage_is_refused_before_anything_starts(tmp_path, arguments):
    done = assay("xray", *arguments, cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@pytest.mark.shared
def test_nothing_that_a_lying_model_says_is_shown(prefect_url, tmp_path, shared):
    (tmp_path / "plover.tex").write_text(plover.PAPER, "utf-8")
    with subprocess.Popen(
        [sys.executable, shared / "tools/standin", "liar"], stdout=subprocess.PIPE, text=True
    ) as liar:
        try:
            url = liar.stdout.readline().strip()
            models = {"ASSAY_STRONG_MODEL": "openai/strong", "ASSAY_FAST_MODEL": "openai/fast"}
            done = assay("xray", "plover.tex", cwd=tmp_path, OPENAI_BASE_URL=url, OPENAI_API_KEY="none", **models)
        finally:
            liar.terminate()
    page = next(tmp_path.glob("xray_*/*.html")).read_text("utf-8")
    assert done.returncode == 0
    assert "No explanation of this part passed the checks" in page
    assert not re.search(r"97\.31|88\.47|Zorblatt|2405\.21052|Quuxform|standin|127\.0\.0\.1", page)
    assert plover.scripts_in(page) == plover.own_scripts()
