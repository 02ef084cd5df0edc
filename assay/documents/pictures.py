"""A figure's picture as a PNG, whatever form its paper came in."""

from urllib.parse import urljoin

from assay.documents.model import Equation, Figure
from assay.errors import FetchError, NotFoundError, UnreadableError
from assay.sources.http import Fetcher
from assay.sources.source import Source
from assay.store.database import Store
from assay.store.memo import get_blob

DPI = 200
LONGEST_SIDE = 1800
LARGEST_IMAGE = 20 * 2**20
MOST_PANELS = 4
GAP = 12
SIGNATURES = {b"%PDF-": "pdf", b"\x89PNG": "png", b"\xff\xd8\xff": "jpg"}


def picture_of(store: Store, source: Source, part: Equation | Figure, fetcher: Fetcher | None = None) -> bytes | None:
    """None if the source has no picture of it that can be drawn. A web page's pictures need the `fetcher`."""
    try:
        if source.form == "pdf" and part.page and part.box:
            from assay.documents.pdf import crop

            return crop(get_blob(store, source.sha256), part.page, part.box, DPI)
        names = part.images[:MOST_PANELS] if isinstance(part, Figure) else []
        if source.form == "latex" and names:
            from assay.documents.latex.archive import open_archive

            files = open_archive(get_blob(store, source.sha256)).files
            return _side_by_side([files[name] for name in names if name in files])
        if fetcher and names and source.url.startswith("http"):
            addresses = (urljoin(_base(source, name), name) for name in names)
            return _side_by_side(
                [fetcher.about(source).get(url, immutable=True, limit=LARGEST_IMAGE).content for url in addresses]
            )
    except (NotFoundError, FetchError, UnreadableError, ValueError):  # `urljoin` refuses some addresses
        pass
    return None


def _base(source: Source, name: str) -> str:
    """arXiv keeps a page's pictures in a folder of the page's own name, which some pages spell out."""
    if source.form != "arxiv-html":
        return source.url
    page = f"{source.link}{source.revision or ''}" if source.arxiv_id else source.url
    return page if source.arxiv_id and name.startswith(source.arxiv_id) else page.removesuffix("/") + "/"


def _side_by_side(images: list[bytes]) -> bytes | None:
    from assay.documents.pdf import PDF_LOCK

    typed = [(image, kind) for image in images for start, kind in SIGNATURES.items() if image.startswith(start)]
    if not typed:
        return None
    with PDF_LOCK:
        import pymupdf

        try:
            opened = [pymupdf.open(stream=image, filetype=kind) for image, kind in typed]
            panels = [panel if panel.is_pdf else pymupdf.open("pdf", panel.convert_to_pdf()) for panel in opened]
            height = max(panel[0].rect.height for panel in panels)
            widths = [panel[0].rect.width * height / panel[0].rect.height for panel in panels]
            sheet, left = pymupdf.open().new_page(width=sum(widths) + GAP * (len(panels) - 1), height=height), 0.0
            for panel, width in zip(panels, widths, strict=True):
                sheet.show_pdf_page(pymupdf.Rect(left, 0, left + width, height), panel)
                left += width + GAP
            zoom = min(DPI / 72, LONGEST_SIDE / max(sheet.rect.width, height))
            return bytes(sheet.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("png"))
        except (RuntimeError, ValueError, IndexError, ZeroDivisionError, pymupdf.mupdf.FzErrorBase):
            return None
