import re
from pathlib import Path

import pytest

from scripts.write_reference import pages

ROOT = Path(__file__).resolve().parents[1]


def test_the_generated_pages_are_current():
    for path, text in pages().items():
        assert path.read_text("utf-8") == text, "Run: python scripts/write_reference.py"


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:|#)([\w./-]+)", text)]
    text = re.sub(r"(```\w+\n)# \S+\n", r"\1", text)  # the name of a file that an example tells the reader to make
    paths = [ROOT / path for path in re.findall(r"[` ]((?:assay|benchmarks|scripts)/[\w./-]*[\w/])", text)]
    assert [path for path in [*links, *paths] if not path.exists()] == []


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python-api.md").read_text("utf-8"), re.S)
    (tmp_path / "notes.md").write_text("The warm-up lasts 1,200 steps.")
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert re.match(r"1 (contradicted|unsupported) ", capsys.readouterr().out)
