import json
import subprocess
import sys

import pymupdf
import pytest
from typer.testing import CliRunner

import assay
from assay.errors import NotFoundError, UnreadableError, UsageError
from deployments.cli import build_app
from tests.support.model import ScriptedModel
from tests.support.web import RELEASE

SOURCE = "The ferry model was trained on 3.4T tokens.\n\nIt has a vocabulary of 64,000 entries.\n"
DRAFT = """---
title: 99 things
---
# Notes

The ferry model was trained on **3.4 trillion** tokens. Its vocabulary
is small. It has a vocabulary of 48,000 entries.

```
layers = 99
```
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "source.txt").write_text(SOURCE)
    (tmp_path / "draft.md").write_bytes(DRAFT.replace("\n", "\r\n").encode("utf-8-sig"))
    return tmp_path / "draft.md", tmp_path / "source.txt"


def run(*arguments):
    return CliRunner().invoke(build_app(), ["verify", *map(str, arguments)], catch_exceptions=False)


def test_it_prints_like_a_linter(files):
    draft, source = files
    result = run(draft, "--source", source)
    assert result.exit_code == 1
    assert result.stdout.startswith(f"{draft}:7: contradicted: ")
    assert "64,000" in result.stdout


def test_json_has_a_row_for_every_sentence(files):
    rows = json.loads(run(files[0], "--source", files[1], "--json").stdout)
    assert [(row["line"], row["verdict"]) for row in rows] == [
        (6, "supported"),
        (6, "unchecked"),
        (7, "contradicted"),
    ]
    assert set(rows[0]) == {"text", "line", "verdict", "reason", "evidence", "correction"}


def test_a_true_draft_exits_with_0_and_loads_no_heavy_library(files):
    script = (
        "import sys, atexit; from deployments.cli import main;"
        "atexit.register(lambda: print({'prefect', 'litellm'} & set(sys.modules))); main()"
    )
    command = [sys.executable, "-c", script, "verify", files[1], "--source", files[1]]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "set()\n"


def test_a_table_is_checked_against_a_release(web):
    rows = assay.verify("| Benchmark | Heron-2-8B |\n|-|-|\n| HumanEval | 68.9 |\n| HumanEval | 98.9 |", model=RELEASE)
    assert [(row.line, row.holds) for row in rows] == [(3, True), (4, False)]


def test_a_pdf_gives_pages(files, tmp_path):
    with pymupdf.open() as pdf:
        for amount in ("3.4T", "9.9T"):
            text = f"The ferry model was trained on {amount} tokens. " * 8
            pdf.new_page().insert_textbox(pymupdf.Rect(72, 200, 520, 400), text)
        pdf.save(tmp_path / "draft.pdf")
    rows = assay.verify(tmp_path / "draft.pdf", sources=[files[1]])
    assert {(row.line, row.holds) for row in rows} == {(1, True), (2, False)}


def test_a_configured_model_reviews_unless_told_not_to(files, monkeypatch):
    objection = {"rejected": [{"sentence": 1, "reason": "It is another model's."}]}
    text = "The ferry model was trained on 3.4T tokens."
    with ScriptedModel(lambda request: objection if "rejected" in request.fields else {"sentences": []}) as model:
        model.configure(monkeypatch)
        assert assay.verify(text, sources=[files[1]], llm=False)[0].holds
        assert "another model's" in assay.verify(text, sources=[files[1]])[0].reason


def test_bad_input_is_named(files, tmp_path):
    draft, source = files
    (tmp_path / "empty.md").write_text("\n")
    with pytest.raises(UsageError, match="--model"):
        assay.verify(draft)
    with pytest.raises(UsageError, match="Path"):
        assay.verify(str(draft), sources=[source])
    with pytest.raises(NotFoundError, match="no file"):
        assay.verify(tmp_path / "absent.md", sources=[source])
    with pytest.raises(UnreadableError, match="no sentences"):
        assay.verify(tmp_path / "empty.md", sources=[source])
