"""The page in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from assay.render.annotations import read_annotations
from assay.render.html import to_html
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
