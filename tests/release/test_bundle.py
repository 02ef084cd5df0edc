import json
import shutil
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest
from lxml import html
from PIL import Image
from typer.testing import CliRunner

from assay.errors import AssayError
from assay.evidence.gates import WAIVERS
from assay.evidence.model import Check
from assay.evidence.report import Entry
from assay.release.bundle import REPORT, read_bundle, validate, write_bundle
from deployments.cli import build_app
from tests.support.sample_report import PAPER, lumen_bundle, para, say

PDF = "Lumen-2_Deep_Research_Report.pdf"


@pytest.fixture
def folder(tmp_path):
    return write_bundle(tmp_path / "acme" / "Lumen-2", lumen_bundle(), export=False).folder


def edit(folder, old, new):
    text = (folder / REPORT).read_text("utf-8")
    assert old in text
    (folder / REPORT).write_text(text.replace(old, new, 1), "utf-8")


def assay(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)))


def names(folder):
    return {
        p.relative_to(folder).as_posix()
        for p in folder.rglob("*")
        if p.is_file() and not {".assay", "versions"} & {*p.parts}
    }


def test_a_draft_is_marked_and_reads_back(folder):
    assert names(folder) == {
        *(REPORT, "research_notes.md", "metadata.json", "audit.json", "bundle.json", "brief_model-card.md"),
        *("figures/changes.svg", "sources/dossier.json", "sources/config.json", "sources/card.txt"),
        f"sources/{PAPER}.txt",
    }
    assert "**Draft.**" in (folder / REPORT).read_text("utf-8")
    assert "[card.1] Lumen-2 has 30B" in (folder / "sources/card.txt").read_text("utf-8")
    assert read_bundle(folder).model_dump() == lumen_bundle(originals={}).model_dump()


def test_a_draft_never_replaces_an_exported_report(tmp_path):
    write_bundle(tmp_path, lumen_bundle(), export=True)
    before = {name: (tmp_path / name).read_bytes() for name in names(tmp_path)}
    assert {PDF, "research_report.html"} <= set(before)
    assert write_bundle(tmp_path, lumen_bundle(notes="few"), export=False).folder == tmp_path / "draft"
    assert {name: (tmp_path / name).read_bytes() for name in before} == before
    assert "`notes-coverage`" in (tmp_path / "draft" / REPORT).read_text("utf-8")
    write_bundle(tmp_path, lumen_bundle(), export=True)
    assert not (tmp_path / "draft").exists()
    assert {name: (tmp_path / name).read_bytes() for name in names(tmp_path)} == before


def test_a_rerun_keeps_waivers_and_sets_hand_edits_aside(folder):
    (folder / WAIVERS).write_text("gate: notes-coverage\njustification: A short card.")
    edit(folder, "A small network.", "My own words.")
    write_bundle(folder, lumen_bundle(notes="few"), export=False)
    (kept,) = folder.glob(f"versions/*/{REPORT}")
    assert "My own words." in kept.read_text("utf-8")
    assert "Justification: A short card." in (folder / REPORT).read_text("utf-8")


def test_saving_with_a_bom_and_crlf_is_no_edit(folder):
    (folder / REPORT).write_bytes(b"\xef\xbb\xbf" + (folder / REPORT).read_bytes().replace(b"\n", b"\r\n"))
    assert read_bundle(folder).edits is None


@pytest.mark.parametrize(
    ("old", "new", "gate"),
    [
        ("It scores 92.6", "It scores 96.2", "numbers"),
        ("| 92.6 | 88.1 |", "| 88.1 | 92.6 |", "numbers"),
        ("| 70.1 |", "| 79.1 |", "numbers"),
        ("| Lumen-2 | Lumen-1 |", "| Lumen-1 | Lumen-2 |", "numbers"),
        ("| HumanEval |", "| SWE-bench Verified | 55.5 | 44.4 |\n| HumanEval |", "numbers"),
        ("30B parameters, 3B active", "90B parameters, 3B active", "numbers"),
        ("4.5 points on GSM8K[", "9.5 points on GSM8K[", "numbers"),
        ("4 of 64 experts, and", "8 of 64 experts, and", "numbers"),
        ("Reported scores.", "Reported scores, after 77T tokens.", "numbers"),
        ("No serving recipe was found.", "It serves 9,000 tokens a second.", "numbers"),
        ("Deep research report", "The 900B model", "numbers"),
        ("## Architecture Deep Dive\n", "It was trained on 99T tokens.\n\n## Architecture Deep Dive\n", "numbers"),
        ("## Architecture Deep Dive\n", "<p>It has 99 layers.</p>\n\n## Architecture Deep Dive\n", "numbers"),
        ("48 layers.[3 num_hidden_layers]", "48 layers.[9 §4]", "citation-integrity"),
        ("Reported scores.[2 Table 3]", "Reported scores.[17]", "citation-integrity"),
        ("- [3] ", "- [4] **A blog.** <https://blog.example/post>\n- [3] ", "citation-integrity"),
        (f"html/{PAPER}", "html/2409.55555", "citation-integrity"),
        ("**Lumen-2 Technical Report.**", "**Counting Sheep Quickly.**", "citation-identity"),
        ("### Tidal Routing", "### Grouped-Query Attention", "novelty"),
        ("## Lineage and Competitors\n", "", "structure"),
        ("The card gives 81.9 on MMLU and the paper 81.4.", "Little is known.", "conflicts"),
        ("| 70.1 | 71.3 |", "| 70.1 |", "table-shape"),
    ],
)
def test_a_bad_edit_is_caught(folder, old, new, gate):
    edit(folder, old, new)
    assert gate in {finding.gate for finding in validate(read_bundle(folder), {})}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The model has 48 layers.", "Lumen-2 stacks 48 layers."),
        (
            "The model has 48 layers.[3 num_hidden_layers]",
            "The model has\n48 layers. [3 num_hidden_layers] Lumen-2 scores 70.1 on HumanEval.",
        ),
        ("| 92.6 | 88.1 |", "|   **92.6**   | 88.1 |"),
        ("| HumanEval | 70.1 | 71.3 |\n", ""),
        ("A small network.", "One of the small networks that a router picks from."),
        ("## Limitations & Caveats", "<!-- ask about 99T -->\n\n## Limitations and caveats"),
    ],
)
def test_a_sound_edit_passes(folder, old, new):
    edit(folder, old, new)
    assert validate(read_bundle(folder), {}) == []


def test_an_edited_folder_with_lettered_markers_is_still_checked_and_exported(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "lettered_folder", tmp_path / "Lumen-2")
    written = read_bundle(folder).report
    edit(folder, "A small network.", "A little network.")
    assert list(read_bundle(folder).report.claims()) == list(written.claims())

    edit(folder, "- It follows", "- It scores 92.6 on GSM8K.[2b,2c]\n- It follows")
    edit(folder, "The model has 48 layers.[3a]", "Lumen-2 stacks 48 layers.[3a]")
    assert validate(read_bundle(folder), {}) == []
    assert assay("export", folder).exit_code == 0
    with pymupdf.open(folder / PDF) as document:
        assert "3 num_hidden_layers" in "".join(page.get_text() for page in document)
    assert "48 layers.[3a]" in (folder / REPORT).read_text("utf-8")

    edit(folder, "48 layers.[3a]", "48 layers.[9z]")
    assert [finding.gate for finding in validate(read_bundle(folder), {})] == ["citation-integrity"]


def test_an_unchanged_sentence_keeps_the_verdict_that_a_reviewer_gave(tmp_path):
    bundle = lumen_bundle()
    rescued = say("A token meets 6.31 percent of the specialists.", f"{PAPER}.1")
    bundle.report.sections[4].blocks.append(para(rescued, say("That is few.")))
    assert {finding.gate for finding in validate(bundle, {})} == {"numbers"}
    bundle.checks[rescued.text] = Check(verdict="supported")
    write_bundle(tmp_path, bundle, export=False)
    edit(tmp_path, "That is few.", "That is not many.")
    assert validate(read_bundle(tmp_path), {}) == []


def test_a_label_in_a_second_column_is_part_of_what_a_cell_claims(tmp_path):
    bundle = lumen_bundle()
    grid = bundle.report.sections[5].blocks[0]
    grid.header.insert(0, "Kind")
    grid.rows = [[Entry(text="English"), *row] for row in grid.rows]
    write_bundle(tmp_path, bundle, export=False)
    edit(tmp_path, "| GSM8K |", "| HumanEval |")
    assert {finding.gate for finding in validate(read_bundle(tmp_path), {})} == {"numbers"}


def test_edits_are_not_read_through_another_versions_markers(folder):
    state = json.loads((folder / "bundle.json").read_bytes())
    (folder / "bundle.json").write_text(json.dumps(state | {"citations_sha256": "another"}))
    assert read_bundle(folder).edits is None
    edit(folder, "A small network.", "A network.")
    with pytest.raises(AssayError, match="numbers its citations differently"):
        read_bundle(folder)


def test_validate_fails_on_errors_and_with_strict_on_warnings(folder):
    assert assay("validate", folder / REPORT).stdout == "Passed: 0 errors, 0 warnings.\n"
    edit(folder, "It follows", "The groundbreaking model follows")
    assert (assay("validate", folder).exit_code, assay("validate", folder, "--strict").exit_code) == (0, 1)
    edit(folder, "It scores 92.6", "It scores 96.2")
    failed = assay("validate", folder)
    assert failed.exit_code == 1
    assert failed.stdout.startswith("error [numbers] Executive Summary: “It scores 96.2 on GSM8K.” is contradicted")


def test_export_is_blocked_until_the_gate_is_waived_and_then_shows_the_waiver(folder):
    edit(folder, "It scores 92.6", "<!-- mine -->It scores 96.2")
    assert "Not exported" in str(assay("export", folder).exception)
    assert PDF not in names(folder)
    (folder / WAIVERS).write_text("## numbers\njustification: Our own rerun.")
    assert assay("export", folder).exit_code == 0
    with pymupdf.open(folder / PDF) as pdf:
        shown = [pdf[0].get_text(), *((folder / name).read_text("utf-8") for name in (REPORT, "research_report.html"))]
    for text in shown:
        assert all(words in text for words in ("96.2", "Our own rerun.", "Edited by hand."))
        assert "Draft." not in text
    assert "<!-- mine -->" in shown[1]
    (folder / WAIVERS).unlink()
    assert assay("validate", folder).exit_code == 1


def test_export_keeps_links_italics_and_images(folder):
    Image.new("RGB", (300, 120), "teal").save(folder / "my plot.jpg")
    added = (
        "See [our *own* notes](https://wiki.example/a?b=1&c=2). *One sentence. And **another** one.*\n\n"
        "![What we saw](my%20plot.jpg)\n\n![Latency](https://wiki.example/l.png)\n\n"
        "| Who | Where |\n|---|---|\n| Ana | [here](ana.html) |\n| Bo | [here](bo.html) |\n\n"
        "> [!NOTE]\n> Ask [us](mailto:us@wiki.example), not [them](ftp://a.example).\n"
    )
    edit(folder, "## Architecture Deep Dive\n", f"## Architecture Deep Dive\n\n{added}")
    edit(folder, "The model has 48 layers.", "The model has *48* layers.")
    assert assay("export", folder).exit_code == 0

    main = html.parse(folder / "research_report.html").find(".//main")
    links = [
        (a.text_content(), a.get("href")) for a in main.xpath(".//a[not(@class) and not(starts-with(@href, '#'))]")
    ]
    assert links[1:] == [  # after the link of a listing
        *((words, "https://wiki.example/a?b=1&c=2") for words in ("our ", "own", " notes")),
        *(("Image: Latency", "https://wiki.example/l.png"), ("here", "ana.html"), ("here", "bo.html")),
        ("us", "mailto:us@wiki.example"),
    ]
    assert {"own", "One sentence.", "And ", "another", "48"} <= {i.text_content() for i in main.iter("i")}
    assert main.xpath(".//img[@alt='What we saw']/@src")[0].startswith("data:image/png")
    with pymupdf.open(folder / PDF) as pdf:
        assert "https://wiki.example/a?b=1&c=2" in {link.get("uri") for page in pdf for link in page.get_links()}
        assert any(page.get_images() for page in pdf)

    (folder / "my plot.jpg").unlink()
    assert "my plot.jpg: No such file" in str(assay("export", folder).exception)


def test_a_false_figure_is_caught_in_a_link_or_an_images_description(folder):
    for added in ("It has [*99* layers](https://a.example).", "![It has 99 layers.](a.png)"):
        edit(folder, "## Architecture Deep Dive\n", f"## Architecture Deep Dive\n\n{added}\n")
        assert "numbers" in {finding.gate for finding in validate(read_bundle(folder), {})}
        edit(folder, added, "")


def test_validate_needs_no_store_and_no_prefect(folder, tmp_path):
    script = (
        "import sys, deployments.cli as cli\n"
        "cli.build_app()(['validate', sys.argv[1]], standalone_mode=False)\n"
        "assert not {'prefect', 'litellm', 'weasyprint'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, folder], check=True, capture_output=True)
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("bundle.json", None, "holds no bundle.json"),
        ("bundle.json", json.dumps({"format": 99}).encode(), "Upgrade"),
        ("bundle.json", json.dumps({"format": 1}).encode(), "damaged"),
        ("metadata.json", b"{,}", "not valid JSON"),
        ("metadata.json", b"[]", "JSON object"),
        (REPORT, None, "No such file"),
        (REPORT, b"PK\x03\x04", "not text"),
    ],
)
def test_a_damaged_folder_gets_one_clear_error(folder, name, content, words):
    (folder / name).write_bytes(content) if content else (folder / name).unlink()
    with pytest.raises(AssayError, match=words):
        read_bundle(folder)
