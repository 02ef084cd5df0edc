import pytest

from assay.documents.papers import load_paper
from assay.errors import FetchError, NotFoundError, UnreadableError, UsageError
from assay.release.scope import Repo, Scope
from assay.render.bibliography import source_details
from assay.sources.arxiv import resolve
from assay.sources.local import files_in
from assay.store.memo import get_blob
from tests.support.reports import BODY, report_html, report_latex, report_pdf

ID = "2506.90010"


@pytest.fixture(scope="module")
def pdf():
    return report_pdf("Tern Technical Report")


@pytest.mark.parametrize(
    ("changes", "form"),
    [
        ({}, "latex"),
        ({"latex": b"\x1f\x8b damaged"}, "arxiv-html"),
        ({"latex": report_latex(["See the PDF."])}, "arxiv-html"),
        ({"latex": report_latex([]), "html": report_html([])}, "pdf"),
    ],
)
def test_a_form_that_is_empty_or_unreadable_gives_way_to_the_next(web, fetcher, pdf, changes, form):
    web.add_paper(ID, "Tern: A Model", **{"latex": report_latex(), "html": report_html(), "pdf": pdf} | changes)
    source, document = load_paper(fetcher, f"arXiv:{ID}")
    assert (source.form, source.title, source.url) == (form, "Tern: A Model", f"https://arxiv.org/abs/{ID}")
    assert BODY[3] in " ".join(passage.text for passage in document.passages)


def test_a_setting_changes_the_order_and_later_forms_are_not_fetched(web, fetcher, pdf):
    web.add_paper(ID, "Tern", latex=report_latex(), pdf=pdf)
    fetcher.settings.paper_forms = ("pdf", "latex")
    assert load_paper(fetcher, ID)[0].form == "pdf"
    assert web.asked("/src/") == []


def test_a_pdf_served_as_the_source_is_not_downloaded_twice(web, fetcher, pdf):
    web.add_paper(ID, "Tern", latex=pdf)
    assert load_paper(fetcher, ID)[0].form == "pdf"
    web.requests.clear()
    load_paper(fetcher, ID)
    assert web.requests == []


def test_the_files_are_tried_when_the_catalogue_is_down(web, fetcher, pdf):
    web.add_paper(ID, "Tern", pdf=pdf)
    web.fail("api/query|/src/", 503)
    assert load_paper(fetcher, ID)[0].title == "Tern Technical Report"


def test_absent_is_not_failed(web, fetcher):
    web.fail("/pdf/", 503)
    with pytest.raises(FetchError, match="Could not fetch"):
        load_paper(fetcher, ID)
    web.heal()
    with pytest.raises(NotFoundError, match="no files"):
        load_paper(fetcher, ID)


def test_a_robot_check_is_not_kept_as_the_paper(web, fetcher, pdf):
    web.add_paper(ID, "Tern", pdf="<!DOCTYPE html><p>Are you a robot?")
    with pytest.raises(FetchError):
        load_paper(fetcher, ID)
    web.add_paper(ID, "Tern", pdf=pdf)
    assert load_paper(fetcher, ID)[0].form == "pdf"


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/tern/blob/main/report.pdf",
        "https://huggingface.co/acme/Tern/blob/main/report.pdf",
        "https://press.example/files/7.pdf",
    ],
)
def test_a_page_about_a_pdf_gives_the_pdf_once(web, fetcher, pdf, url):
    web.add_github_file("acme/tern", "report.pdf", pdf)
    web.publish("acme/Tern", files={"report.pdf": pdf})
    web.serve("press.example/files/7.pdf", pdf)
    for _ in range(2):
        source, _ = load_paper(fetcher, url, trusted=False)
    assert (source.form, source.url, len(web.requests)) == ("pdf", url, 1)


def test_a_link_that_the_user_gives_is_read_as_it_is_now(web, fetcher, pdf):
    for content in (pdf, pdf + b"% revised"):
        web.serve("press.example/7.pdf", content)
        assert get_blob(fetcher.store, load_paper(fetcher, "press.example/7.pdf")[0].sha256) == content


def test_a_landing_page_leads_to_its_pdf(web, fetcher, pdf):
    web.serve("press.example/7", '<html><meta content="/files/7.pdf" name="citation_pdf_url"><p>Abstract')
    web.serve("press.example/files/7.pdf", pdf)
    assert load_paper(fetcher, "press.example/7")[0].url == "https://press.example/files/7.pdf"


@pytest.mark.parametrize("given", ["project", "project/main.tex"])
def test_local_latex_brings_its_includes_and_nothing_from_outside(fetcher, tmp_path, given):
    (tmp_path / "project/parts").mkdir(parents=True)
    (tmp_path / "outside.tex").write_text("A private note.")
    (tmp_path / "project/linked.tex").symlink_to(tmp_path / "outside.tex")
    (tmp_path / "project/parts/one.tex").write_text("The included part.")
    (tmp_path / "project/main.tex").write_text(report_latex([r"\input{parts/one} \input{../outside} \input{linked}"]))
    source, document = load_paper(fetcher, str(tmp_path / given))
    assert [passage.text for passage in document.passages] == ["The included part."]
    assert str(tmp_path) not in source.model_dump_json()


def test_a_source_cannot_name_a_local_file(fetcher, tmp_path):
    (tmp_path / "notes.md").write_text("A private note.")
    with pytest.raises(UsageError):
        load_paper(fetcher, str(tmp_path / "notes.md"), trusted=False)


@pytest.mark.parametrize(("content", "said"), [(b"", "is empty"), (b"%PDF-1.7 cut", "Cannot read")])
def test_a_bad_local_file_is_named(fetcher, tmp_path, content, said):
    (tmp_path / "paper.pdf").write_bytes(content)
    with pytest.raises(UnreadableError, match=said):
        load_paper(fetcher, str(tmp_path / "paper.pdf"))


@pytest.mark.parametrize(("gone", "read"), [("v3", "v2"), ("v2", "v3")])
def test_a_version_without_files_gives_way_to_the_one_before(web, fetcher, gone, read):
    web.add_paper(ID, "Tern", latex=report_latex())
    web.fail(ID + gone, 404)
    record = resolve(fetcher, [ID])[ID].model_copy(update={"version": 3})
    source, _ = load_paper(fetcher, ID, record=record)
    assert source.revision == read
    notes = Scope(release=Repo(id="acme/Tern"), papers=[source]).notes
    assert any("withdrawn" in note for note in notes) == ("withdrawn" in source_details(source)) == (gone == "v3")


def test_a_page_sent_in_place_of_a_linked_pdf_is_not_kept_for_ever(web, fetcher, pdf):
    web.serve("press.example/7.pdf", "<!DOCTYPE html><p>Are you a robot?")
    with pytest.raises(UnreadableError):
        load_paper(fetcher, "press.example/7.pdf", trusted=False)
    web.serve("press.example/7.pdf", pdf)
    assert load_paper(fetcher, "press.example/7.pdf", trusted=False)[0].title == "Tern Technical Report"


def test_a_lone_tex_file_cannot_include_the_hidden_files_beside_it(fetcher, tmp_path):
    (tmp_path / ".keys").mkdir()
    for name in (".env", ".keys/private"):
        (tmp_path / name).write_text("A private note.")
    (tmp_path / "main.tex").write_text(report_latex([r"Its own text. \input{.env} \input{.keys/private}"]))
    _, document = load_paper(fetcher, str(tmp_path / "main.tex"))
    assert [passage.text for passage in document.passages] == ["Its own text."]


def test_a_link_to_a_hidden_file_is_no_file_of_its_folder(tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / ".env").write_text("A private note.")
    (folder / "README.md").symlink_to(".env")
    assert files_in(folder) == []
