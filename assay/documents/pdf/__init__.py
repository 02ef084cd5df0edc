"""PDF to Document, on PyMuPDF.

`extract` turns each page into words, rules and artwork; nothing after it touches PyMuPDF. Running heads go first,
then tables and figures are lifted off the page, and the lines that remain are read as headings, equations,
paragraphs and references. `reader` shows the whole order.
"""

from assay.documents.pdf.engine import MAX_PAGES, PDF_LOCK, crop
from assay.documents.pdf.reader import read_pdf

__all__ = ["MAX_PAGES", "PDF_LOCK", "crop", "read_pdf"]
