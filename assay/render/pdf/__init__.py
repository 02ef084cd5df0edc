"""The report as a PDF: set by WeasyPrint, or more plainly by MuPDF on a machine without Pango."""

import contextlib
import io
from functools import cache

from assay.evidence.report import Report
from assay.render.citations import Citations

__all__ = ["has_pango", "to_pdf"]


@cache
def has_pango() -> bool:
    """Whether WeasyPrint can load its system libraries."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints installation advice before it raises
            import weasyprint  # noqa: F401
    except (OSError, ImportError):
        return False
    return True


def to_pdf(report: Report, citations: Citations | None = None) -> bytes:
    if has_pango():
        from assay.render.pdf.weasy import typeset
    else:
        from assay.render.pdf.story import typeset
    return typeset(citations or Citations(report))
