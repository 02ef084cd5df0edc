import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from lxml import html

from assay.render.folder import write_files
from assay.reports.index import SIGNATURE, write_index


def release(out, name, new="Tidal Routing - it routes"):
    metadata = {"model_id": f"acme/{name}", "organization": "acme", "predecessor": None, "license": "mit"}
    metadata |= {"parameters": {"total": 8e9}, "novelty": {"genuinely_novel_this_release": [new]}}
    files = {"metadata.json": json.dumps(metadata | {"run": {"state": "partial"}}), "research_notes.md": "# Notes"}
    files |= {"research_report.html": f"<title>{name} &amp; co</title>", "research_report.md": "", "report.pdf": ""}
    write_files(out / "acme" / name, {path: text.encode() for path, text in files.items()})


def test_it_lists_releases_and_papers_as_text_with_links_that_work(tmp_path):
    release(tmp_path, "Lumen#2", new="<script>alert(1)</script> - it routes")
    write_files(tmp_path / "tern", {"tern.md": b"# Tern: X-Ray\n"})
    write_files(tmp_path / "acme" / "Draft", {"research_report.md": b"", "research_notes.md": b""})
    write_files(tmp_path / "acme" / "Damaged", {"research_report.html": b"", "metadata.json": b"{"})
    main = html.parse(write_index(tmp_path)).find(".//main")
    assert main.xpath(".//h3/a/text()") == ["Lumen#2 & co", "Tern: X-Ray"]
    assert main.xpath(".//a/@href")[0] == "acme/Lumen%232/research_report.html" and len(main.xpath(".//a")) == 4
    assert not main.xpath(".//script") and "8.0B parameters · mit · has gaps" in main.text_content()

    shutil.rmtree(tmp_path / "tern")
    assert "Tern" not in write_index(tmp_path).read_text("utf-8")


def test_an_index_that_is_not_ours_is_left_alone(tmp_path):
    release(tmp_path, "Lumen-2")
    index = write_index(tmp_path)
    index.write_text(adopted := index.read_text("utf-8").replace(SIGNATURE, ""), "utf-8")
    release(tmp_path, "Lumen-3")
    assert write_index(tmp_path) is None and index.read_text("utf-8") == adopted


def test_an_edited_index_is_set_aside(tmp_path):
    release(tmp_path, "Lumen-2")
    index = write_index(tmp_path)
    index.write_bytes(edited := index.read_bytes().replace(b"Assay reports", b"Our reports"))
    release(tmp_path, "Lumen-3")
    assert b"Lumen-3" in write_index(tmp_path).read_bytes()
    assert [path.read_bytes() for path in tmp_path.glob("index.edited-*.html")] == [edited]


def test_runs_that_end_together_are_all_listed(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: release(tmp_path, f"Lumen-{number}") or write_index(tmp_path), range(8)))
    assert (tmp_path / "index.html").read_text("utf-8").count("<article>") == 8
    assert sorted(path.name for path in tmp_path.iterdir()) == ["acme", "index.html"]
