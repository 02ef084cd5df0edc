"""The report's HTML as it is set on paper."""

from assay.evidence.report import Grid
from assay.render.citations import GridMarks, Place
from assay.render.html.body import Body, tag
from assay.render.pdf.columns import fit

SHORT_TABLE = 8


class PrintBody(Body):
    def document(self) -> str:
        """The contents follow the first section if that holds the facts panel, which belongs on the first page."""
        title, sections = self.title_block(), self.sections()
        first = self.report.sections[0].blocks if self.report.sections else []
        panel = any(isinstance(block, Grid) and block.layout == "facts" for block in first)
        second = (
            next(index for index, heading in enumerate(self.headings) if index and heading.level == 1) if panel else 0
        )
        contents = tag("div", tag("p", "Contents", "title") + self.contents(), "contents")
        return "\n".join([title, *sections[:second], contents, *sections[second:]])

    def table(self, grid: Grid, marks: GridMarks, caption: str) -> str:
        if grid.layout == "facts":
            return f"{caption}<table>{self.rows(grid, marks, range(max(map(len, grid.rows), default=0)))}</table>"
        tables = []
        for part in fit(grid, marks):
            columns = "".join(f'<col style="width:{width:.1f}pt">' for width in part.widths.values())
            table = f'<table class="{part.setting.name}">{columns}{self.rows(grid, marks, part.widths)}</table>'
            above = tag("p", "Continued: further columns.", "caption") if tables else caption
            paging = "turned" if "landscape" in part.setting.name else "short" * (len(grid.rows) <= SHORT_TABLE)
            tables.append(tag("div", above + table, paging))
        return "".join(tables)

    def places(self, places: list[Place]) -> str:
        """A source's places run on in one paragraph, to save pages."""
        if not places[0].source:
            return super().places(places)
        entries = (self.place(place).replace("<b>", f'<b id="p{place.label}">', 1) for place in places)
        return tag("p", "\u2003".join(entry.replace("</b> ", "</b>\u00a0", 1) for entry in entries), "places")
