import shutil

import pytest
from lxml import html
from playwright.sync_api import expect, sync_playwright

from assay.evidence.report import APPENDIX, Code, Entry, Grid, ReportSection
from assay.render.html import to_html
from tests.support.sample_report import lumen_report, para, report_of, say

pytestmark = pytest.mark.chromium
MARKUP = '</template><script>document.title="ran"</script><img src=x> [a](javascript:b)'


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    report = lumen_report()
    report.evidence["card.2"] = report.evidence["card.2"].model_copy(update={"text": MARKUP})
    report.sections[6].blocks += [
        para(say(MARKUP, "card.2")),
        Code(text=MARKUP, link="javascript:b"),
        Grid(header=[f"Column{n}" for n in range(14)], rows=[[Entry(text="12.5")] * 14]),
    ]
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(to_html(report), "utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_page(**options):
            page = browser.new_page(offline=True, **options)
            page.goto(path.as_uri())
            return page

        yield open_page
        browser.close()


@pytest.fixture(scope="module")
def page(visit):
    return visit()


def test_hovering_a_figure_highlights_its_cell_in_the_source_table(page):
    page.locator("main p .figure-of", has_text="92.6").hover()
    expect(page.locator("#popup .hit")).to_have_text("92.6")
    expect(page.locator("#popup")).to_contain_text("Table 3, p. 7")
    page.locator(".grid .figure-of", has_text="71.3").hover()
    expect(page.locator("#popup .hit-row")).to_contain_text("HumanEval")
    page.mouse.move(1, 1)
    expect(page.locator("#popup")).to_be_hidden()


def test_focus_shows_the_passage_or_the_formula_and_escape_closes_it(page):
    page.keyboard.press("Tab")
    page.locator("main p .figure-of", has_text="30B").focus()
    expect(page.locator("#popup mark")).to_have_text("30B")
    page.locator(".facts .cite a", has_text="calc").focus()
    expect(page.locator("#popup pre")).to_have_text("92.6 - 88.1")
    expect(page.locator("#popup li").first).to_contain_text("Lumen-2 Technical Report, Table 3")
    page.keyboard.press("Escape")
    expect(page.locator("#popup")).to_be_hidden()


def test_markup_stays_text_and_nothing_is_loaded_or_refused(page):
    page.locator("p", has_text="javascript:b").locator(".cite a").first.hover()
    expect(page.locator("#popup")).to_contain_text(MARKUP)
    assert page.title() == "Lumen-2"
    assert page.locator("script:not([type='application/json'])").count() == 1
    assert page.locator("[href^=javascript], img:not([src^='data:'])").count() == 0
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0
    assert page.console_messages() == page.page_errors() == []


def test_every_link_within_the_page_has_its_target(page):
    dead = "links => links.map(a => a.hash).filter(hash => !document.getElementById(hash.slice(1)))"
    assert page.eval_on_selector_all("a[href^='#']", dead) == []


def test_code_has_line_numbers_and_its_equation_beside_it(page):
    equation, lines = (page.locator(f".pair {part}").bounding_box() for part in (".beside", ".lines"))
    assert equation["x"] + equation["width"] <= lines["x"]
    expect(page.locator(".noted .no")).to_have_text("42")


def test_a_dark_phone_needs_no_sideways_scrolling_and_opens_evidence_on_a_tap(visit):
    phone = visit(viewport={"width": 360, "height": 700}, has_touch=True, color_scheme="dark")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    expect(phone.locator("body")).to_have_css("background-color", "rgb(20, 24, 29)")
    phone.locator("main p .figure-of", has_text="92.6").tap()
    expect(phone.locator("#popup .hit")).to_be_in_viewport()


def test_the_appendix_and_the_calculations_are_folded():
    report = report_of(para(say("It gains 4.5 points.", "calc.gain")))
    report.sections += [ReportSection(title=APPENDIX), ReportSection(title="Tables", level=2, blocks=[para("Long.")])]
    folded = html.fromstring(to_html(report)).xpath("//main/details[not(@open)]/summary")
    assert [summary.text_content() for summary in folded] == ["Tables", "Calculations"]
