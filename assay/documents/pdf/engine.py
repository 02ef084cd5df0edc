"""Opening a PDF: the lock, the limits, and the errors a user sees."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from assay.errors import UnreadableError

if TYPE_CHECKING:
    import pymupdf

PDF_LOCK = threading.RLock()
"""PyMuPDF is not thread-safe: hold this around every use of it, anywhere in the process."""

MAX_PAGES = 1000
MAX_CROP_PIXELS = 16_000_000
POINTS_PER_INCH = 72
DAMAGED = "The PDF is damaged and cannot be read. Download it again, or give another copy."


@contextmanager
def opened(content: bytes) -> Iterator["pymupdf.Document"]:
    """The open file, with the lock held until the block ends."""
    if b"%PDF-" not in content[:1024]:
        cause = "is not a PDF" if content else "is empty"
        raise UnreadableError(f"The file {cause}. Download it again, or give another copy.")
    with PDF_LOCK:
        import pymupdf

        pymupdf.TOOLS.mupdf_display_errors(False)  # it prints them on stdout, where results go
        try:
            with pymupdf.open(stream=content, filetype="pdf") as pdf:
                _admit(pdf)
                yield pdf
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            raise UnreadableError(DAMAGED) from error
        finally:
            pymupdf.TOOLS.reset_mupdf_warnings()  # they pile up for the life of the process


def _admit(pdf: "pymupdf.Document") -> None:
    if pdf.needs_pass:
        raise UnreadableError("The PDF is encrypted. Save a copy without the password and give that.")
    if not pdf.page_count:
        raise UnreadableError(DAMAGED)
    if pdf.page_count > MAX_PAGES:
        raise UnreadableError(
            f"The PDF has {pdf.page_count:,} pages and the limit is {MAX_PAGES:,}. Give only the part that matters."
        )


def crop(content: bytes, page: int, box: tuple[float, float, float, float], dpi: int = 150) -> bytes:
    """A PNG of `box` (in points) on `page` (from 1). A very large picture is drawn at less than `dpi`."""
    with opened(content) as pdf:
        if not 1 <= page <= pdf.page_count:
            raise UnreadableError(f"The PDF has no page {page}: it has {pdf.page_count}.")
        sheet = pdf[page - 1]
        clip = sheet.rect & box
        if clip.is_empty:
            raise UnreadableError(f"The area to crop lies outside page {page} of the PDF.")
        finest = POINTS_PER_INCH * math.sqrt(MAX_CROP_PIXELS / (clip.width * clip.height))
        return bytes(sheet.get_pixmap(clip=clip, dpi=max(1, min(dpi, int(finest)))).tobytes("png"))
