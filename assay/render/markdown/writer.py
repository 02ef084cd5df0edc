"""Report tree to GitHub-flavoured Markdown."""

from collections.abc import Iterable, Mapping, Sequence

from assay.evidence.model import Claim
from assay.evidence.report import Block, Bullets, Code, Formula, Grid, Notice, Paragraph, Picture, Quotation, Report
from assay.render import bibliography, grids
from assay.render.bibliography import Numbering, safe_link
from assay.render.citations import Citations, Place, Reference
from assay.render.markdown.escaping import NOT_MATH, fence, inline, line
from assay.render.marks import by_source
from assay.render.pictures import picture_path

ALERTS = {"note": "NOTE", "warning": "WARNING"}
STAMP = "> [!CAUTION]"
NOTE = "*Note:*"


def to_markdown(report: Report, writer: "Writer | None" = None) -> str:
    writer = writer or Writer(Citations(report), report.links)
    parts = [heading(report.title, 1), line(inline(report.subtitle)), line(inline(report.byline))]
    parts += map(stamp, report.stamps)
    for section in report.sections:
        parts += [heading(section.title, section.level + 1), *map(writer.block, section.blocks)]
    return "\n\n".join(filter(None, [*parts, *writer.bibliography()])) + "\n"


def heading(title: str, depth: int) -> str:
    text = inline(title)
    return f"{'#' * min(depth, 6)} " + (f"{text[:-1]}\\#" if text.endswith("#") else text)


def stamp(text: str) -> str:
    return f"{STAMP}\n> {line(inline(text))}"


def marker(places: Sequence[Place]) -> str:
    return f"[{'; '.join(mark.label for mark in by_source(places))}]" if places else ""


def reference_line(reference: Reference) -> str:
    source = reference.source
    link = safe_link(source.link)
    title = inline(bibliography.source_title(source).rstrip(".") + ".", bold=True)
    return f"- [{reference.number}] {title} {inline(bibliography.source_details(source))}" + (f" <{link}>" * bool(link))


class Writer:
    def __init__(self, citations: Citations, links: Mapping[str, str] | None = None) -> None:
        self.citations, self._links = citations, links
        self._number = Numbering()

    def block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return self._sentences(block.claims)
            case Bullets():
                return "\n".join(f"- {self._sentences(item)}" for item in block.items if item)
            case Quotation():
                return f"> {line(inline(block.text))}{self._marker([block.evidence])}"
            case Notice():
                return f"> [!{ALERTS[block.tone]}]\n> {line(inline(block.text))}"
            case Grid():
                return self._grid(block)
            case Picture():
                label = (
                    self._number("Figure") if block.equation is None else f"Equation {inline(block.equation)}".strip()
                )
                caption = _caption(label, block.caption, self._marker(block.evidence))
                return f"![{label}]({picture_path(block)})\n\n{caption}"
            case Formula():
                return self._formula(block)
            case Code():
                return self._code(block)

    def grades(self, claims: Sequence[Claim]) -> list[str]:
        return bibliography.grade_marks(claims)

    def bibliography(self) -> list[str]:
        references, calculations = self.citations.references, self.citations.calculations
        parts = [heading(bibliography.TITLE, 2), "\n".join(map(reference_line, references))]
        if bibliography.uses_arxiv(references):
            parts.append(bibliography.ARXIV_THANKS)
        if references:
            parts.append(bibliography.KEY)
        if calculations:
            rows = [
                [p.label, *_cells([p.evidence.text, _code(p.evidence.formula)]), marker(p.inputs)] for p in calculations
            ]
            parts += [heading(bibliography.CALCULATIONS, 3), _table(["Marker", "Value", "Formula", "Inputs"], rows)]
        return parts

    def _marker(self, ids: Iterable[str]) -> str:
        return marker(self.citations.places(ids))

    def _sentences(self, claims: Sequence[Claim]) -> str:
        parts = []
        for claim, places, mark in zip(claims, self.citations.sentences(claims), self.grades(claims), strict=True):
            grade = f" *({mark})*" if mark else ""
            parts.append(f"{inline(claim.text, links=self._links)}{marker(places)}{grade}")
        return line(" ".join(parts).strip())

    def _grid(self, grid: Grid) -> str:
        marks, width = self.citations.grid(grid), grids.width(grid)
        header = [text + marker(marks.columns.get(index, [])) for index, text in enumerate(_cells(grid.header))]
        rows = []
        for number, row in enumerate(grid.rows):
            titled = grids.is_group(grid, row) or grid.layout == "facts"
            rows.append(
                [
                    inline(entry.text, cell=True, bold=entry.bold or (titled and not column), links=self._links)
                    + marker(marks.cells.get((number, column), []))
                    for column, entry in enumerate(row)
                ]
            )
        caption = ""
        if grid.caption or marks.caption:
            label = self._number("Table") if grid.layout == "table" else "Summary"
            caption = _caption(label, grid.caption, marker(marks.caption))
        table = _table(header + [""] * (width - len(header)), rows, grids.numeric_columns(grid))
        return "\n\n".join(filter(None, [caption, table, *(f"{NOTE} {inline(note)}" for note in grid.notes)]))

    def _formula(self, formula: Formula) -> str:
        body = fence(formula.latex, "latex" if NOT_MATH.search(formula.latex) else "math")
        cited = self._marker(formula.evidence)
        label = f"Equation {inline(formula.number)}".strip()
        return f"{body}\n\n**{label}.**{cited}" if formula.number or cited else body

    def _code(self, code: Code) -> str:
        link = f" [Source]({safe_link(code.link)})" if safe_link(code.link) else ""
        start = f" From line {code.first_line}." if code.first_line and str(code.first_line) not in code.caption else ""
        caption = _caption(self._number("Listing"), code.caption, self._marker(code.evidence)) + start + link
        notes = [[str(n), inline(note, cell=True, links=self._links)] for n, note in sorted(code.annotations.items())]
        parts = [caption, fence(code.text, code.language), _table(["Line", "Note"], notes) if notes else ""]
        return "\n\n".join(filter(None, [*parts, *map(self.block, code.beside)]))


def _caption(label: str, text: str, cited: str) -> str:
    return f"**{label}.** {inline(text)}".strip() + cited


def _cells(texts: Iterable[str]) -> list[str]:
    return [inline(text, cell=True) for text in texts]


def _code(text: str) -> str:
    return f"`{text.replace('`', '')}`" if text else ""


def _table(header: list[str], rows: list[list[str]], right: Iterable[int] = ()) -> str:
    rule = ["---:" if column in right else "---" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(row + [''] * (len(header) - len(row)))} |" for row in [header, rule, *rows])
