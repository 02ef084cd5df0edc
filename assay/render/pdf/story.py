"""Typesetting by MuPDF, for machines without Pango: the same text, tables and pictures, more plainly set."""

import io
from collections.abc import Sequence
from string import Template

import pymupdf

from assay.documents.pdf import PDF_LOCK
from assay.evidence.inline import plain
from assay.evidence.report import Grid, Picture
from assay.render import math
from assay.render.charts.canvas import LIGHT
from assay.render.citations import Citations, GridMarks, Place
from assay.render.html.body import Body, data_url
from assay.render.html.shell import asset
from assay.render.html.text import Typesetter, literal
from assay.render.pdf.body import CONTINUED, PrintBody
from assay.render.pdf.columns import TEXT_WIDTH, fit
from assay.render.pdf.fonts import FACES
from assay.render.pictures import picture_bytes

PAGE = pymupdf.Rect(0, 0, 595, 842)
FRAME = pymupdf.Rect(62, 62, 62 + TEXT_WIDTH, 780)
BODY_SIZE, MOST_PAGES, RUN = 9.6, 2000, 25
GREY = (0.36, 0.41, 0.45)


def _image(content: bytes, kind: str, width: float | None = None) -> str:
    """A Story cannot draw SVG, so everything goes in as pixels."""
    with pymupdf.open(stream=content, filetype=kind) as opened:
        box = opened[0].rect
        width = min(width or box.width, TEXT_WIDTH - 2, 520 * box.width / box.height)
        png = opened[0].get_pixmap(dpi=round(216 * width / box.width) or 1).tobytes() if kind == "svg" else content
    size = f"width:{width:.1f}pt;height:{width * box.height / box.width:.1f}pt"
    return f'<img style="{size}" src="{data_url("image/png", png)}">'


class PixelTypesetter(Typesetter):
    def drawn(self, drawing: math.Drawing, latex: str, size: str) -> str:
        return _image(drawing.svg(LIGHT["ink"]).encode(), "svg", drawing.width * BODY_SIZE)


class StoryBody(PrintBody):
    pages: dict[str, int]

    def contents(self) -> str:
        return "".join(
            f'<p class="level{h.level}">{self.text(h.title)} · {self.pages.get(h.anchor, 0)}</p>'
            for h in self.headings
            if h.level <= 2
        )

    def link(self, label: str, places: list[Place], ids: Sequence[str]) -> str:
        return literal(label)

    def picture(self, picture: Picture) -> str:
        return _image(picture_bytes(picture), "svg" if picture.svg else "png")

    def table(self, grid: Grid, marks: GridMarks, caption: str, notes: str) -> str:
        if grid.layout == "facts":
            return super().table(grid, marks, caption, notes)
        # MuPDF does not repeat a header on the next page, so a long table repeats its own.
        tables = []
        for part in fit(grid, marks, landscape=False):
            head, _, body = self.rows(grid, marks, part.widths).partition("<tbody>")
            rows = body.removesuffix("</tbody>").split("</tr>")[:-1]
            runs = ("</tr>".join([*rows[start : start + RUN], ""]) for start in range(0, len(rows) or 1, RUN))
            tables.append("".join(f'<table class="{part.setting.name}">{head}{run}</table>' for run in runs))
        return caption + CONTINUED.join(tables) + notes


def typeset(citations: Citations) -> bytes:
    with PDF_LOCK:
        pymupdf.TOOLS.mupdf_display_errors(False)  # it prints them on stdout, where results go
        pages: dict[str, int] = {}
        for _ in range(2):  # the first pass finds the page numbers for the contents
            body = StoryBody(citations, PixelTypesetter())
            body.pages = pages
            content, pages = _flow(body.document())
        with pymupdf.open(stream=content) as document:
            _finish(document, body, pages)
            return bytes(document.tobytes(garbage=3, deflate=True, no_new_id=True))


def _flow(html: str) -> tuple[bytes, dict[str, int]]:
    """The PDF, and the page of each element that has an id."""
    archive, rules = pymupdf.Archive(), []
    for face in FACES[:4]:  # MuPDF has its own fallbacks for the other scripts
        archive.add(pymupdf.Font(face.name).buffer, face.name)
        rules.append(face.rule(face.name))
    style = "".join(rules) + Template(asset("story.css")).substitute(LIGHT)
    story = pymupdf.Story(html, user_css=style, archive=archive)
    output, pages = io.BytesIO(), dict[str, int]()
    writer = pymupdf.DocumentWriter(output)
    for number in range(1, MOST_PAGES):
        more, _ = story.place(FRAME)
        story.element_positions(lambda position: pages.setdefault(position.id, position.page), {"page": number})
        story.draw(writer.begin_page(PAGE))
        writer.end_page()
        if not more:
            break
    writer.close()
    return output.getvalue(), pages


def _finish(document: pymupdf.Document, body: Body, pages: dict[str, int]) -> None:
    """Adds page numbers and bookmarks."""
    for index in range(len(document)):
        document[index].insert_text((FRAME.x1 - 10, 812), str(index + 1), fontsize=7.5, color=GREY)
    outline, level = [], 0
    for heading in body.headings:
        level = min(heading.level, level + 1)
        outline.append([level, plain(heading.title), pages.get(heading.anchor, 1)])
    document.set_toc(outline)
    document.set_metadata({"title": plain(body.report.title), "creator": "Assay"})
    document.subset_fonts()
