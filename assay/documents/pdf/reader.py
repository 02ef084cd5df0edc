"""From a PDF's bytes to a Document."""

from assay.documents.model import Document
from assay.documents.pdf.assembly import Assembly
from assay.documents.pdf.engine import DAMAGED
from assay.documents.pdf.equations import gather_equations
from assay.documents.pdf.extract import Extract, extract
from assay.documents.pdf.floats import lift_floats
from assay.documents.pdf.footnotes import lift_footnotes
from assay.documents.pdf.front import lift_authors, lift_title, title_text
from assay.documents.pdf.furniture import strip_furniture
from assay.documents.pdf.headings import USUAL, find_headings
from assay.documents.pdf.layout import in_columns, survey, top_down, write_in_bullets
from assay.documents.pdf.page import Box, Page
from assay.documents.pdf.spelling import Speller
from assay.errors import UnreadableError

FEWEST_LETTERS = 60
"""A scanned page may still carry a stamp or a page number as text."""
MOST_UNMAPPED = 0.1


def read_pdf(content: bytes) -> Document:
    """Raises UnreadableError for a file that is damaged, encrypted, without text, or past the page limit."""
    source = extract(content)
    pages = source.pages
    strip_furniture(pages)
    warnings = _vet(source)
    body = survey(pages)
    speller = Speller(pages)
    anchors = [[(anchor, _anchor_text(page, anchor.box)) for anchor in page.anchors] for page in pages]

    cover = next(page for page in pages if page.lines)
    title = lift_title(cover, body)
    authors = lift_authors(
        cover, title, is_paper=any(USUAL.fullmatch(line.text) for page in pages for line in page.lines)
    )
    floats = lift_floats(pages, body, speller)
    for page in pages:
        write_in_bullets(page)
        page.lines = in_columns(page.lines, page.gutter) if page.gutter else top_down(page.lines)
    footnotes = [lift_footnotes(page, body) for page in pages]
    headings = find_headings(pages, source.outline, body, speller)

    assembly = Assembly(body, speller, headings)
    for index, page in enumerate(pages):
        assembly.add_page(page, gather_equations(page, page.lines), floats[index], footnotes[index], anchors[index])
    document = assembly.finish()
    document.title, document.authors = title_text(title, source.title, speller), authors
    document.pages = len(pages)
    document.warnings[:0] = warnings
    return document


def _anchor_text(page: Page, box: Box) -> str:
    lines = (line for line in page.lines if line.box.shared_height(box) > 0)
    return " ".join(word.text for line in lines for word in line.words if box.holds(word.box))


def _vet(source: Extract) -> list[str]:
    """Refuses a file with nothing to read, and returns warnings about one with gaps."""
    scanned = [page.number for page in source.pages if _is_scan(page)]
    readable = [page for page in source.pages if page.lines and not _is_scan(page)]
    if sum(page.unmapped for page in source.pages) > MOST_UNMAPPED * sum(map(_letters, source.pages)) + FEWEST_LETTERS:
        raise UnreadableError(
            "The PDF's fonts do not say which letters they draw. Run OCR on it, or give another copy."
        )
    if not readable and source.repaired:
        raise UnreadableError(DAMAGED)
    if not readable and any(page.artwork or page.images for page in source.pages):
        raise UnreadableError("The PDF is image-only: it has no text to read. Run OCR on it, or give another copy.")
    if not readable:
        raise UnreadableError("The PDF has no text to read. Give another copy.")
    warnings = ["The PDF is damaged. It was repaired to be read, and parts may be missing."] if source.repaired else []
    if scanned:
        warnings.append(f"Pages that are only images were not read: {', '.join(map(str, scanned))}.")
    return warnings


def _letters(page: Page) -> int:
    return sum(len(line.text) for line in page.lines)


def _is_scan(page: Page) -> bool:
    covered = sum(image.width * image.height for image in page.images)
    return _letters(page) < FEWEST_LETTERS and covered > 0.8 * page.box.width * page.box.height
