"""Small PDFs, set by hand, about an invented model."""

import pymupdf

from assay.documents.pdf import read_pdf

SENTENCE = "The quick study shows that small models can learn long sums well"
REGULAR, BOLD, ITALIC = "tiro", "tibo", "tiit"


class Sheets:
    """Letter pages. `y` is a baseline; text is drawn in the order it is given."""

    def __init__(self, width=612, height=792):
        self.pdf = pymupdf.open()
        self._size = (width, height)
        self.turn()

    def turn(self):
        self.page = self.pdf.new_page(width=self._size[0], height=self._size[1])

    def text(self, x, y, text, size=10, font=REGULAR, **options):
        """Returns where the text ends."""
        self.page.insert_text((x, y), text, fontsize=size, fontname=font, **options)
        return x + pymupdf.get_text_length(text, font, size)

    def centred(self, x, y, text, size=10, font=REGULAR):
        self.text(x - pymupdf.get_text_length(text, font, size) / 2, y, text, size, font)

    def lines(self, x, y, *lines, size=10):
        for index, line in enumerate(lines):
            self.text(x, y + 1.2 * size * index, line, size)

    def prose(self, y, x=72):
        self.lines(x, y, SENTENCE, SENTENCE, SENTENCE + ".")

    def row(self, y, xs, *cells, font=REGULAR):
        """The first cell is set flush left and the rest are centred."""
        for index, (x, cell) in enumerate(zip(xs, cells, strict=True)):
            if cell:
                (self.centred if index else self.text)(x, y, cell, 10, font)

    def rules(self, x0, x1, *ys):
        for y in ys:
            self.page.draw_line((x0, y), (x1, y), width=0.5)

    def content(self, **options):
        return self.pdf.tobytes(**options)

    def read(self):
        return read_pdf(self.content())


def texts(document, kind=None):
    return [passage.text for passage in document.passages if kind in (None, passage.kind)]


def cells(table):
    return {(*cell.row_headers, *cell.column_headers): cell.text for cell in table.cells()}
