"""The library's pages: over HTTP against the application, and in Chromium against a real `assay serve`."""

import shutil
import socket
from functools import partial

import httpx
import pytest
from lxml import etree
from playwright.sync_api import expect, sync_playwright

from assay.render.annotations import read_annotations
from deployments.credential import sign_in_link
from deployments.web.app import serving as serving_library
from deployments.web.site import Site
from tests.support.service import PATIENCE, serving
from tests.support.shelf import KITE, TERN, WREN, file_report, research_quickly

MARKUP = '<img src=x onerror="alert(1)">'
PAGES = ["/", "/search?q=marsh", "/ask", "/compare", f"/ledger?model={WREN}", "/runs", "/watches"]


@pytest.fixture
def library(researched, settings):
    site = Site("admin:sesame", lambda: settings, partial(httpx.Client, base_url="http://127.0.0.1:1"))
    with socket.create_server(("127.0.0.1", 0)) as listener, serving_library(site, listener):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with httpx.Client(base_url=address, auth=("admin", "sesame"), timeout=PATIENCE) as client:
            yield client


def note(name, comment=""):
    return {"id": name, "kind": "comment", "created": "2026-01-01T00:00:00Z", "quote": "Wren", "comment": comment}


def test_a_stranger_and_another_sites_form_are_shut_out(library, researched):
    report = f"/reports/{researched[WREN].run_id}"
    for path in [*PAGES, report, f"{report}/files/research_report.html", "/ledger.csv", "/feed.atom"]:
        assert library.get(path, auth=("admin", "wrong")).status_code == 401
    assert library.post("/sign-in", auth=("admin", "wrong")).status_code == 401
    assert library.post("/runs", data={"model": TERN}, headers={"Origin": "null"}).status_code == 403


def test_the_list_filters_and_shows_a_sources_words_as_text(library, store):
    file_report(store, "a1", f"odd/{MARKUP}")
    assert "&lt;img src=x" in library.get("/").text and MARKUP not in library.get("/").text
    listed = library.get("/", params={"licence": "mit", "gpu_gb": "", "task": ""}).text
    assert WREN in listed and KITE not in listed


def test_the_feed_links_to_each_report_and_the_ledger_says_whose_figure_it_is(library, researched):
    entries = etree.fromstring(library.get("/feed.atom").content).findall("{*}entry")
    assert {entry.find("{*}link").get("href") for entry in entries} == {
        f"{library.base_url}/reports/{report.run_id}" for report in researched.values()
    }
    ledger = library.get("/ledger", params={"model": WREN}).text
    assert "(makers)" in ledger and "(rival)" in ledger


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/?gpu_gb=lots", 400, "gpu_gb"),
        ("/reports/none", 404, "no report"),
        (f"/compare/report?model={WREN}&model=nobody/Nothing", 404, "nobody/Nothing"),
        (f"/compare?model={WREN}&model=/etc/ssl/certs", 400, "no Hugging Face model"),
        ("/runs/00000000-0000-0000-0000-000000000000", 502, "did not answer"),
    ],
)
def test_bad_input_is_explained_on_the_page(library, path, status, message):
    answer = library.get(path)
    assert (answer.status_code, message in answer.text) == (status, True)


def test_only_assays_own_files_are_served_and_a_replaced_report_stays_readable(library, researched, tmp_path):
    first = researched[WREN]
    (first.folder / "private.txt").write_text("Mine.")
    (first.folder / "research_report.md").write_text("My edit.")
    for name in ("private.txt", "..%2F..%2Findex.html", ".assay/record.json"):
        assert library.get(f"/reports/{first.run_id}/files/{name}").status_code == 404
    second = research_quickly(WREN, tmp_path / "out")
    (version,) = (second.folder / "versions").iterdir()
    assert version.name in library.get(f"/reports/{second.run_id}").text
    edited = library.get(f"/reports/{second.run_id}/files/research_report.md", params={"version": version.name})
    assert edited.text == "My edit."


def test_two_readers_annotations_are_both_kept(library, researched):
    page = f"/reports/{researched[WREN].run_id}/files/research_report.html"
    for written, removed in ([note("a"), note("b")], []), ([note("c", "</script>")], ["a"]):
        assert library.post(page, json={"written": written, "removed": removed}).status_code == 204
    saved = read_annotations((researched[WREN].folder / "research_report.html").read_bytes())
    assert [(each.id, each.comment) for each in saved] == [("b", ""), ("c", "</script>")]


@pytest.mark.slow
@pytest.mark.chromium
def test_a_reader_signs_in_researches_reads_annotates_compares_searches_and_asks(researched, settings, tmp_path):
    with serving(tmp_path) as service, sync_playwright() as playwright:
        address = service.log.read_text().partition("Library: ")[2].split()[0]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=address)
        page.goto("/sign-in")
        page.get_by_label("user:password").fill("assay:guess")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("alert")).to_have_text("That is not the password.")
        assert page.request.get("/").status == 401
        page = browser.new_page(base_url=address)
        page.goto(sign_in_link(address, service.credential))
        expect(page.get_by_role("link", name=KITE)).to_be_visible()

        page.goto("/runs")
        page.get_by_label("Hugging Face id").fill(f"https://huggingface.co/{TERN}")
        page.get_by_role("button", name="Start").click()
        page.get_by_role("link", name="Read the report").click(timeout=PATIENCE * 1000)
        report = page.frame_locator("iframe")
        expect(report.locator("h1")).to_contain_text("Tern-1")
        report.locator("main td").nth(1).select_text()
        report.get_by_role("button", name="highlight").click()
        expect(report.get_by_role("status")).to_have_text("Saved")
        assert len(read_annotations((settings.reports_folder / TERN / "research_report.html").read_bytes())) == 1
        reach = "address => fetch(address, {mode: 'no-cors'}).then(() => 'reached', () => origin)"
        assert [page.frames[1].evaluate(reach, each) for each in (f"{service.address}/api/health", address)] == [
            "null"
        ] * 2
        service.ended(service.runs_of("research")[0]["id"])
        assert any(page.url in str(artifact["data"]) for artifact in service.all("artifacts"))

        page.goto("/")
        for model in (WREN, KITE):
            page.get_by_label(f"Compare {model}").check()
        page.get_by_role("button", name="Compare the ticked").click()
        expect(page.frame_locator("iframe").locator("main")).to_contain_text("74.2")
        page.goto("/search?q=thermal+unheardof")
        expect(page.locator("mark").first).to_have_text("thermal")
        page.goto("/ask")
        page.get_by_label("Question").fill("Which model uses marsh routing?")
        page.get_by_role("button", name="Ask").click()
        expect(page.frame_locator("iframe").locator("main")).to_contain_text("6.4 trillion")

        page.set_viewport_size({"width": 360, "height": 700})
        for path in PAGES:
            page.goto(path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
