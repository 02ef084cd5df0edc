import re
from contextlib import nullcontext

import pytest
from lxml import html

from assay.deepdive.model import Finding
from assay.deepdive.report.assembly import build_report
from assay.deepdive.report.chapter import FURTHER, MOST_WORDS, words_in
from assay.deepdive.report.files import publish_dive
from assay.deepdive.report.links import LINES_NAMED
from assay.errors import AssayError
from assay.render.html import to_html
from tests.support import tern


def finding(summary, kind="discrepancy"):
    return Finding(kind=kind, innovation="Gated Token Mixer", file="tern/mixer.py", line=13, summary=summary)


def test_a_long_chapter_keeps_to_its_words_and_loses_no_finding(run_dive):
    dive = run_dive()
    dive.findings[:0] = [finding(f"Number {n} differs{' greatly' * 90}.") for n in range(9)]
    sections = build_report(dive.study, dive.results())[0].sections
    titles = [section.title for section in sections]
    chapter = sections[titles.index("Innovation 1: Gated Token Mixer") : titles.index("Cross-cutting findings")]

    assert MOST_WORDS - 120 < sum(words_in(section.blocks) for section in chapter) <= MOST_WORDS
    blocks = [block for section in [*chapter, sections[titles.index(FURTHER)]] for block in section.blocks]
    told = "".join(block.model_dump_json(exclude={"annotations"}) for block in blocks)
    assert [told.count(f"Number {n} differs") for n in range(9)] == [1] * 9


def test_a_report_that_fails_a_gate_is_a_draft_until_that_is_waived(run_dive):
    dive = run_dive()

    report = publish_dive(dive).path
    good, draft = report.read_bytes(), report.parent / "draft" / report.name
    dive.findings.insert(0, finding("The gate follows Blorvath et al.", "omitted"))
    with pytest.raises(AssayError, match="Blorvath"):
        publish_dive(dive)
    assert report.read_bytes() == good
    assert "**Draft.**" in draft.read_text("utf-8")

    (report.parent / "validation_waivers.md").write_text(
        "".join(f"## {gate}\nJustification: I know that paper.\n" for gate in ("numbers", "citation-integrity"))
    )
    assert "I know that paper." in publish_dive(dive).path.read_text("utf-8")
    assert not draft.exists()


@pytest.mark.parametrize(("summary", "passes"), [("The gate is scaled by 0.93.", False), ("The gate is odd.", True)])
def test_a_finding_with_no_verdict_meets_the_numbers_gate(run_dive, summary, passes):
    dive = run_dive()
    dive.findings.insert(0, finding(summary, "omitted"))
    with nullcontext() if passes else pytest.raises(AssayError, match=r"\[numbers\].*scaled by 0.93"):
        assert summary.removesuffix(".") in publish_dive(dive).path.read_text("utf-8")


def test_a_note_says_which_detail_and_every_link_has_its_target(run_dive):
    dive = run_dive()
    page = html.fromstring(to_html(build_report(dive.study, dive.results())[0]))
    (note,) = page.xpath("//p[@class='annotation'][contains(., '.float()')]")
    (finding,) = page.xpath("//*[@id=$name]/ancestor::li", name=note.find("a").get("href")[1:])
    assert "The precision is fixed here" in note.text_content()
    assert "mixer.py:18" in finding.text_content()

    places = [code for code in page.iter("code") if re.fullmatch(r"[\w/]+\.py:\d+", code.text_content())]
    assert places
    assert all(code.getparent().get("href") or code.getparent().get("id") for code in places)
    targets = page.xpath("//@id")
    assert all(targets.count(address[1:]) == 1 for address in page.xpath("//a[code]/@href"))


def test_a_published_line_links_to_its_permalink(run_dive):
    dive = run_dive()
    repository = dive.study.repository
    repository.codebase = repository.codebase.model_copy(update={"url": "https://github.com/a/b", "revision": "f00"})
    report = build_report(dive.study, dive.results())[0]
    assert report.links["mixer.py:18"] == "https://github.com/a/b/blob/f00/tern/mixer.py#L18"
    assert LINES_NAMED not in [section.title for section in report.sections]


def test_each_place_is_a_link_in_the_markdown_too(run_dive):
    markdown = run_dive().markdown
    linked = re.findall(r"\[`[^`]+`\]\(#([\w-]+)\)", markdown)
    assert {name.partition("-")[0] for name in linked} == {"line", "finding"}
    assert all(markdown.count(f'<a id="{name}">') == 1 for name in linked)
    assert not re.search(r"(?<!\[)(?<!</a>)`[\w/]+\.py:\d+`", markdown)


def test_a_scan_says_what_it_did_not_find_and_never_that_it_is_not_there(run_dive):
    markdown = run_dive(code={"tern/mixer.py": tern.CODE["tern/mixer.py"]}).markdown
    assert "Details not found in the paper's text" in markdown
    assert "None was traced" in markdown
    assert not re.search("omit|No settings|does not say|without giving", markdown)
