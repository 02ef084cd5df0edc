"""The report's HTML as it is set on paper."""

from assay.evidence.report import Grid
from assay.render.citations import GridMarks
from assay.render.html.body import Body, tag
from assay.render.pdf.columns import fit

SHORT_TABLE = 10
CONTINUED = tag("p", "Continued: further columns.", "caption")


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
        html = "\n".join([title, *sections[:second], contents, *sections[second:]])
        return html.replace("<wbr>", "\u200b")  # neither engine breaks at the tag

    def table(self, grid: Grid, marks: GridMarks, caption: str, notes: str) -> str:
        if grid.layout == "facts":
            rows = self.rows(grid, marks, range(max(map(len, grid.rows), default=0)))
            return f"{caption}<table>{rows}</table>{notes}"
        parts, tables = fit(grid, marks), []
        for part in parts:
            columns = "".join(f'<col style="width:{width:.1f}pt">' for width in part.widths.values())
            tables.append(f'<table class="{part.setting.name}">{columns}{self.rows(grid, marks, part.widths)}</table>')
        short = len(grid.rows) * len(parts) <= SHORT_TABLE
        paging = "turned" if "landscape" in parts[0].setting.name else "short" if short else ""
        return tag("div", caption + CONTINUED.join(tables) + notes, paging)
