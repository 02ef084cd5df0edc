"""A figure's picture as a PNG, whatever form its source came in."""

import io
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urldefrag, urljoin, urlsplit

from assay.documents.model import Document, Equation, Figure, Passage
from assay.errors import FetchError, NotFoundError, UnreadableError
from assay.sources.addresses import HUB_HOST
from assay.sources.http import Fetcher
from assay.sources.source import Source
from assay.store.database import Store
from assay.store.memo import code_version, derived_bytes, get_blob

DPI = 200
LONGEST_SIDE = 1800
LARGEST_IMAGE = 20 * 2**20
MOST_PIXELS = 80_000_000
MOST_PANELS = 4
GAP = 12
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
LETTERING = "-text"
"""After a figure's id, the id of the passage that holds the words printed in it."""
NO_PICTURE = "The file is no picture that can be drawn."


def picture_of(store: Store, source: Source, part: Equation | Figure, fetcher: Fetcher | None = None) -> bytes | None:
    """None if the source has no picture of it that can be drawn. A web page's pictures need the `fetcher`."""
    try:
        return draw_picture(store, source, part, fetcher)
    except (NotFoundError, FetchError, UnreadableError):
        return None


def draw_picture(store: Store, source: Source, part: Equation | Figure, fetcher: Fetcher | None) -> bytes:
    """As `picture_of`, but the error says why there is none."""
    if isinstance(part, Figure) and part.viewing and part.viewing.png:
        return get_blob(store, part.viewing.png)
    if source.form not in ("pdf", "latex"):
        return _drawn(store, source, part, fetcher)
    key = ("picture", code_version("assay.documents"), source.sha256, part.model_dump())
    return derived_bytes(store, key, lambda: _drawn(store, source, part, fetcher))


def _drawn(store: Store, source: Source, part: Equation | Figure, fetcher: Fetcher | None) -> bytes:
    if source.form == "pdf" and part.page and part.box:
        from assay.documents.pdf import crop

        return crop(get_blob(store, source.sha256), part.page, part.box, DPI)
    names = part.images[:MOST_PANELS] if isinstance(part, Figure) else []
    if source.form == "latex":
        from assay.documents.latex.archive import open_archive

        files = open_archive(get_blob(store, source.sha256)).files if names else {}
        return side_by_side([files[name] for name in names if name in files])
    addresses = [address for name in names if (address := address_of(source, name))]
    if not (fetcher and addresses):
        raise NotFoundError("The source gives no address for it that can be fetched.")
    fetch = fetcher.about(source).get
    return side_by_side([fetch(url, immutable=bool(source.arxiv_id), limit=LARGEST_IMAGE).content for url in addresses])


def with_lettering(store: Store, source: Source, document: Document, figures: Iterable[Figure]) -> Document:
    """With a passage for the words printed in each of some figures, so that they can be searched and cited."""
    passages = list(document.passages)
    for figure in figures:
        with suppress(NotFoundError, UnreadableError):
            if words := _lettering(store, source, figure):
                place = figure.model_dump(include={"section", "order", "page", "line", "file"})
                text = f"Printed in {figure.label or 'a figure'}: {'; '.join(dict.fromkeys(words))}"
                passages.append(Passage(id=figure.id + LETTERING, text=text, **place))
    return document.model_copy(update={"passages": passages})


def _lettering(store: Store, source: Source, figure: Figure) -> list[str]:
    from assay.documents.latex.archive import open_archive
    from assay.documents.pdf.extract import lines_within

    if source.form == "pdf" and figure.page and figure.box:
        return lines_within(get_blob(store, source.sha256), figure.page, figure.box)
    files = open_archive(get_blob(store, source.sha256)).files if source.form == "latex" and figure.images else {}
    panels = (files.get(name, b"") for name in figure.images[:MOST_PANELS])
    return [line for panel in panels if panel.startswith(b"%PDF-") for line in lines_within(panel, 1)]


def address_of(source: Source, name: str) -> str:
    """Where the file of a card's or page's picture is on the web. Empty if it is not there."""
    try:
        url = urldefrag(urljoin(_base(source, name), name)).url
        address = urlsplit(url)
    except ValueError:
        return ""
    if source.form == "latex" or address.scheme not in ("http", "https"):
        return ""
    # These hosts give a file's page under `blob`, and the file itself elsewhere.
    steps = address.path.split("/")
    if address.netloc == "github.com" and steps[3:4] in (["blob"], ["raw"]):
        return "https://raw.githubusercontent.com" + "/".join([*steps[:3], *steps[4:]])
    return url.replace("/blob/", "/resolve/", 1) if address.netloc == HUB_HOST else url


def _base(source: Source, name: str) -> str:
    """arXiv keeps a page's pictures in a folder of the page's own name, which some pages spell out."""
    if source.form != "arxiv-html":
        return source.url
    page = f"{source.link}{source.revision or ''}" if source.arxiv_id else source.url
    return page if source.arxiv_id and name.startswith(source.arxiv_id) else page.removesuffix("/") + "/"


def side_by_side(images: list[bytes]) -> bytes:
    """One PNG of those files that are pictures, on white."""
    from assay.documents.pdf import PDF_LOCK

    typed = [found for image in images if (found := _drawable(image))]
    if not typed:
        raise UnreadableError(NO_PICTURE)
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
            raise UnreadableError(NO_PICTURE) from None


def _drawable(content: bytes) -> tuple[bytes, str] | None:
    """The file in a form that PyMuPDF opens, with that form's name."""
    from PIL import Image

    if content.startswith(b"%PDF-"):
        return content, "pdf"
    if b"<svg" in content[:1000] and b"<html" not in content[:1000].lower():
        return content, "svg"
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                return None
            shrunk, png = image.convert("RGBA"), io.BytesIO()
            shrunk.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            shrunk.save(png, "PNG", compress_level=1)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return png.getvalue(), "png"
