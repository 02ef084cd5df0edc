"""The page in a real browser."""

import copy
import shutil
from functools import partial

import pymupdf
import pytest
from playwright.sync_api import expect, sync_playwright

from assay.evidence.report import Code, Entry, Formula, Grid, ReportSection
from assay.render.annotations import read_annotations
from assay.render.html import to_html
from assay.reports.index import write_index
from assay.reports.marks import wishes_in
from assay.reports.publisher import publish as publish_files
from assay.xray.reader.adaptation import adaptation_for
from assay.xray.reader.profile import Reader
from tests.support import plover
from tests.support.publications import publication
from tests.support.sample_report import lumen_report

pytestmark = pytest.mark.chromium
COMMENT = '</script><img src=x onerror="document.title=1"> 为什么?'
SELECT = "element => getSelection().selectAllChildren(element)"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if any page asks the network for anything or logs an error."""
    trouble, pages = [], []

    def open_page(path, **options):
        page = browser.new_page(offline=True, **options)
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or trouble.append(sent.url))
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.add_init_script("delete window.showOpenFilePicker")
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble


@pytest.fixture
def path(explain, publish):
    return publish(explain()[0], "html")


def annotate(page, text, kind):
    page.locator("main p", has_text=text).first.evaluate(SELECT)
    page.get_by_role("toolbar").get_by_role("button", name=kind).click()


def save(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save notes").click()
    assert download.value.suggested_filename == path.name
    download.value.save_as(path)


def let_pick(page, path):
    """Stands in for the browser's file dialog, which a test cannot drive."""
    page.expose_function("readFile", lambda: path.read_text("utf-8"))
    page.expose_function("writeFile", lambda text: path.write_text(text, "utf-8"))
    page.evaluate(
        """() => { window.showOpenFilePicker = async () => [{
            getFile: async () => ({ text: readFile }),
            createWritable: async () => ({ write: writeFile, close() {} }) }] }"""
    )


def save_in_place(page, outcome="Saved"):
    page.get_by_role("button", name="Save notes").click()
    expect(page.locator(".reader-save")).to_contain_text(outcome)


def test_an_old_tab_keeps_a_regenerated_page_and_another_tabs_notes(visit, path):
    first, second = visit(path), visit(path)
    path.write_text(path.read_text("utf-8").replace(plover.STORY[1], "Written anew."), "utf-8")
    for page, kind in ((first, "lost"), (second, "got it")):
        let_pick(page, path)
        annotate(page, "A second path", kind)
        save_in_place(page)
    assert [note.kind for note in read_annotations(path.read_bytes())] == ["lost", "got it"]

    first.get_by_role("button", name="Remove").click()
    save_in_place(first)
    annotate(second, plover.STORY[2], "too long")
    save_in_place(second)
    assert [note.kind for note in read_annotations(path.read_bytes())] == ["got it", "too long"]
    assert "Written anew." in path.read_text("utf-8")


def test_saving_refuses_another_pages_file(visit, path, tmp_path):
    other, content = tmp_path / "other.html", to_html(lumen_report())
    other.write_text(content, "utf-8")
    page = visit(path)
    let_pick(page, other)
    annotate(page, "A second path", "lost")
    save_in_place(page, "Not saved: that file is another page")
    expect(page.get_by_role("button", name="Download a copy")).to_be_visible()
    assert other.read_text("utf-8") == content


def test_the_controls_redraw_their_figures_and_symbols_explain_themselves(visit, path):
    page = visit(path)
    steps, diagram, plot = page.locator("figure").all()
    before = plot.locator(".frames").screenshot()
    plot.get_by_role("slider").press("ArrowRight")
    expect(plot.locator("output")).to_have_text("4")
    assert plot.locator(".frames").screenshot() != before

    diagram.get_by_role("button", name="Inside Thin path").click()
    expect(diagram.locator(".frame:visible")).to_contain_text("Down")
    steps.get_by_role("button", name="Next").press("Enter")
    expect(steps.locator("output")).to_have_text("The paths meet.")
    page.locator("p .glossed").first.hover()
    expect(page.locator("#popup")).to_contain_text("the frozen weights")


def test_a_phone_in_the_dark_needs_no_sideways_scrolling(visit, path):
    page = visit(path, viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("figure svg rect").first.evaluate("rect => getComputedStyle(rect).fill") == "rgb(20, 24, 29)"


def test_notes_are_saved_found_again_learnt_from_and_outlive_regeneration(visit, path, explain, publish, settings):
    page = visit(path)
    annotate(page, "A second path", "lost")
    annotate(page, plover.STORY[2], "comment")
    page.keyboard.insert_text(COMMENT)
    save(page, path)

    page = visit(path)
    expect(page.locator(".reader-mark")).to_have_text([plover.STORY[2], "A second path runs beside it."])
    expect(page.get_by_role("textbox")).to_have_value(COMMENT)
    expect(page.locator(".connectors path")).to_have_count(2)
    text = page.locator("main").bounding_box()
    assert page.locator(".reader-note").first.bounding_box()["x"] > text["x"] + text["width"]

    reader = Reader(settings.home)
    lost = adaptation_for(reader.profile(), reader.learn(path).marks())
    rewritten = plover.SECTIONS | {
        "A thin update": {"paragraphs": [{"sentences": [plover.said("Take a tiny layer.")]}]}
    }
    again, _ = explain(lambda request: plover.explainer(request, rewritten), reader=lost)
    assert again.plan.sections[1].route == "numbers"
    page = visit(publish(again, "html"))
    expect(page.locator(".reader-mark")).to_have_text([plover.STORY[2]])
    expect(page.locator(".moved q")).to_have_text("A second path runs beside it.")


def test_any_reports_page_is_annotated_by_keyboard_and_saved_in_place(visit, tmp_path):
    files, path = {"report.html": to_html(lumen_report()).encode()}, tmp_path / "report.html"
    publish_files(tmp_path, publication(files))
    page = visit(path)
    let_pick(page, path)
    for key in ("j", "Enter", "Control+s"):
        page.keyboard.press(key)
    expect(page.locator(".reader-save")).to_contain_text("Saved")

    publish_files(tmp_path, publication(files))
    assert [note.kind for note in read_annotations(path.read_bytes())] == ["highlight"]
    page = visit(path)
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".reader-mark")).to_have_count(0)


PHONE = {"width": 360, "height": 700}
LONG = " + ".join(f"a_{{{n}}} x^{{{n}}}" for n in range(14))
CUT_OFF = """() => [...document.querySelectorAll("main :is(svg.drawn, .frame svg, img, table)")]
    .filter((one) => one.getBoundingClientRect().right > innerWidth && !one.closest(".wide")).length"""


@pytest.fixture
def wide_report(tmp_path):
    report, path = lumen_report(), tmp_path / "report.html"
    table = Grid(header=[f"Column{n}" for n in range(14)], rows=[[Entry(text=f"{n}1.25") for n in range(14)]])
    blocks = [Formula(latex=LONG), Code(text="y = poly(a, x)", beside=[Formula(latex=LONG)]), table]
    report.sections.append(ReportSection(title="Polynomial mixing", blocks=blocks))
    path.write_text(to_html(report, adapts=True), "utf-8")
    return path


def test_on_a_phone_all_is_whole_or_says_that_it_scrolls_and_the_small_can_be_enlarged(visit, wide_report):
    page = visit(wide_report, viewport=PHONE)
    expect(page.locator(".grid").last).to_have_class("grid wide")
    assert page.evaluate(CUT_OFF) == 0
    for holder in (".art", ".beside"):
        page.locator(holder).last.get_by_role("button", name="Enlarge").click()
        assert page.locator("dialog :is(img, svg)").bounding_box()["width"] > 2 * PHONE["width"]
        page.keyboard.press("Escape")
        expect(page.locator("dialog")).to_have_count(0)


def test_a_long_equation_beside_code_keeps_its_size(visit, wide_report):
    alone, beside = visit(wide_report).locator(".formula .drawn").all()[-2:]
    assert beside.bounding_box()["width"] == pytest.approx(alone.bounding_box()["width"], rel=0.02)


def test_on_a_phone_an_examples_results_are_whole(visit, explain, publish):
    sections = copy.deepcopy(plover.SECTIONS)
    example = sections["A thin update"]["paragraphs"][2]["example"]
    example["method"]["steps"].append(plover.step("k", "(W @ x + b * (a @ x) + W @ a + W @ b) / 7 + W @ W @ x"))
    page = visit(publish(explain(partial(plover.explainer, sections=sections))[0], "html"), viewport=PHONE)
    formula, result = (part.bounding_box() for part in page.locator(".method .drawn").all()[-2:])
    assert result["y"] > formula["y"] + formula["height"] / 2
    assert page.evaluate(CUT_OFF) == 0


def test_print_has_the_highlights_and_every_step(visit, path):
    page = visit(path)
    annotate(page, plover.STORY[0], "highlight")
    printed = pymupdf.open(stream=page.pdf())
    text = " ".join(" ".join(sheet.get_text().split()) for sheet in printed)
    assert all(part in text for part in ("1. A vector arrives.", "2. The paths meet.", "Down"))
    assert "Next" not in text
    fills = [shape["fill"] for sheet in printed for shape in sheet.get_drawings() if shape["fill"]]
    assert any(red > 0.95 and 0.8 < green < 0.9 and blue < 0.1 for red, green, blue in fills)


def test_print_has_a_wide_tables_last_column(visit, wide_report):
    printed = pymupdf.open(stream=visit(wide_report).pdf())
    assert any(sheet.search_for("131.25") for sheet in printed)


def test_a_page_and_its_earlier_version_link_to_the_index(visit, path, explain, publish):
    publish(explain(language="Chinese")[0], "html")
    write_index(path.parents[1])
    for file in (path, *path.parent.glob("versions/*/*.html")):
        page = visit(file)
        page.locator("#index").click()
        expect(page).to_have_title("Assay reports")
    assert file != path


def test_a_mark_on_a_heading_or_a_figures_label_has_a_concept(visit, path):
    page = visit(path)
    for element in (page.get_by_role("heading", name="Too many copies"), page.locator("figure text:visible").last):
        element.evaluate(SELECT)
        page.get_by_role("button", name="lost").click()
    save(page, path)
    assert [note.concept for note in read_annotations(path.read_bytes())] == ["full tuning", "thin update"]


def test_a_mark_in_any_report_is_put_to_its_next_writer_and_none_is_offered_in_vain(visit, wide_report):
    page = visit(wide_report)
    page.locator(".reference").first.evaluate(SELECT)
    expect(page.get_by_role("toolbar").get_by_role("button")).to_have_text(["highlight", "comment"])
    page.locator(".line").last.evaluate(SELECT)
    page.get_by_role("button", name="lost").click()
    save(page, wide_report)
    assert "Under “Polynomial mixing”, the reader was lost here" in wishes_in(wide_report)
