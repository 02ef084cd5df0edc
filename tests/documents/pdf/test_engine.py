import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.documents.pdf import MAX_PAGES, PDF_LOCK, crop, read_pdf
from assay.errors import UnreadableError
from tests.support.pdfs import SENTENCE, Sheets, texts


def written():
    sheets = Sheets()
    sheets.prose(200)
    return sheets


def scan(sheets):
    sheets.page.insert_image(sheets.page.rect, pixmap=written().page.get_pixmap(dpi=20), keep_proportion=False)
    return sheets


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>Too many requests</html>", "not a PDF"),
        (b"%PDF-1.7\n" + bytes(range(256)), "damaged"),
        (written().content()[:150], "damaged"),
        (written().content(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="heron"), "encrypted"),
        (scan(Sheets()).content(), "image-only"),
        (Sheets().content(), "no text"),
    ],
    ids=["empty", "html", "noise", "cut short", "encrypted", "scan", "blank"],
)
def test_an_unreadable_file_is_refused_with_its_cause(content, cause, capfd):
    with pytest.raises(UnreadableError, match=cause):
        read_pdf(content)
    assert capfd.readouterr() == ("", "")


def test_too_many_pages_are_refused():
    sheets = written()
    for _ in range(MAX_PAGES):
        sheets.turn()
    with pytest.raises(UnreadableError, match="1,001 pages and the limit is 1,000"):
        sheets.read()


def test_a_file_that_only_restricts_editing_is_read():
    content = written().content(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="heron")
    assert SENTENCE in texts(read_pdf(content))[0]


def test_scanned_pages_among_others_are_named():
    sheets = written()
    sheets.turn()
    assert scan(sheets).read().warnings == ["Pages that are only images were not read: 2."]


def test_a_scan_with_a_text_layer_is_read():
    sheets = scan(Sheets())
    sheets.text(72, 200, SENTENCE, render_mode=3)
    assert texts(sheets.read()) == [SENTENCE]


def test_a_repaired_file_is_read_with_a_warning():
    content = written().content()
    document = read_pdf(content[: content.rindex(b"startxref")])
    assert SENTENCE in texts(document)[0]
    assert "repaired" in document.warnings[0]


def test_a_crop_is_a_png_of_the_box():
    picture = pymupdf.Pixmap(crop(written().content(), 1, (72, 180, 144, 216), 144))
    assert (picture.width, picture.height) == (144, 72)
    assert not picture.is_unicolor


@pytest.mark.parametrize(("page", "box"), [(0, (0, 0, 9, 9)), (2, (0, 0, 9, 9)), (1, (900, 900, 950, 950))])
def test_a_crop_of_nothing_is_refused(page, box):
    with pytest.raises(UnreadableError, match="page"):
        crop(written().content(), page, box, 72)


def test_threads_get_the_same_document_and_the_lock_is_reentrant():
    content = written().content()
    with PDF_LOCK:
        alone = read_pdf(content)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_pdf, [content] * 8)) == [alone] * 8


def test_importing_the_reader_does_not_import_pymupdf():
    probe = "import sys, assay.documents.pdf; print('pymupdf' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "False"


SCRAPS = [
    "Table 1: Scores",
    "Figure 2. Loss",
    "References",
    "1 Method",
    "[1] A. Lee",
    "(3)",
    "70.1",
    "-",
    "²",
    SENTENCE,
]
PLACE = st.tuples(st.integers(1, 12), st.integers(10, 30))


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(PLACE, st.sampled_from(SCRAPS), st.sampled_from([6, 10, 14])), min_size=1, max_size=25),
    st.lists(st.integers(10, 30), max_size=5),
)
def test_any_jumble_gives_a_sound_document_or_a_refusal(scraps, rules):
    sheets = Sheets()
    for (column, row), text, size in scraps:
        sheets.text(40 * column, 7 * row, text, size)
    sheets.rules(30, 560, *(7 * row + 3 for row in rules))
    try:
        document = sheets.read()
    except UnreadableError as error:
        assert "no text" in str(error)
        return
    assert len({part.order for part in document.parts()}) == len(document.parts())
    assert all(len({len(row) for row in table.header + table.rows}) == 1 for table in document.tables)
