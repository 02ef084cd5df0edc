"""An X-Ray as Markdown, with the same figures as static SVG files."""

from collections.abc import Sequence

from assay.evidence.model import Claim
from assay.evidence.report import Block, Formula, Picture, Report
from assay.render import markdown
from assay.render.citations import Citations
from assay.render.markdown.escaping import inline, line
from assay.render.markdown.writer import Writer
from assay.render.pictures import picture_files, picture_path
from assay.xray.examples.working import Row
from assay.xray.page.blocks import Drawn, Panel, Worked, grade_tags
from assay.xray.words import Words


def to_markdown(report: Report, words: Words) -> str:
    return markdown.to_markdown(report, _Writer(report, words))


def figure_files(report: Report) -> dict[str, bytes]:
    drawn = (block for section in report.sections for block in section.blocks if isinstance(block, Drawn))
    return picture_files(report) | {picture_path(p): p.svg.encode() for block in drawn for p in _other_frames(block)}


def _other_frames(drawn: Drawn) -> list[Picture]:
    return [
        Picture(name=f"{drawn.name}-{number + 1}", caption=frame.label, svg=frame.svg)
        for number, frame in enumerate(drawn.drawing.frames)
        if number != drawn.first
    ]


def _led(row: Row) -> str:
    return row.label and f"{row.label}:"


class _Writer(Writer):
    def __init__(self, report: Report, words: Words) -> None:
        super().__init__(Citations(report))
        self._words = words

    def grades(self, claims: Sequence[Claim]) -> list[str]:
        return grade_tags(claims, self._words)

    def block(self, block: Block) -> str:
        match block:
            case Drawn():
                parts = [super().block(block), *self._states(block)]
            case Worked():
                parts = [*self._working(block), super().block(block), f"*{self._words['made_up']}*"]
            case Panel():
                parts = [block.title and f"**{block.title}**", self._panel(block)]
            case _:
                parts = [super().block(block)]
        return "\n\n".join(filter(None, parts))

    def _states(self, drawn: Drawn) -> list[str]:
        """What the page's controls would show: zooms in full, and steps and a slider's stops as links."""
        drawing, others = drawn.drawing, _other_frames(drawn)
        links = [f"[{inline(other.caption)}]({picture_path(other)})" for other in others]
        links.insert(drawn.first, inline(drawing.frames[drawn.first].label, bold=drawing.control == "slider"))
        states = {
            "none": [],
            "zoom": [f"{inline(self._words['inside'].format(o.caption))}:\n\n![]({picture_path(o)})" for o in others],
            "steps": ["\n".join(f"{number}. {link}" for number, link in enumerate(links, 1))],
            "slider": [f"{inline(drawing.control_label)}: {' · '.join(links)}"],
        }[drawing.control]
        formulas = "; ".join(map(inline, drawing.formulas))
        return [*states, f"*{drawn.disclaimer(self._words)}* {formulas}" if drawing.is_illustration else ""]

    def _working(self, worked: Worked) -> list[str]:
        def rows(title: str, listed: list[Row]) -> list[str]:
            if not any("bmatrix" in row.tex for row in listed):
                return [inline(title, bold=True), "\n".join(f"- {inline(f'{_led(r)} ${r.tex}$')}" for r in listed)]
            # Markdown readers mangle a matrix's backslashes in inline math.
            steps = ((line(inline(_led(row))), self.block(Formula(latex=row.tex))) for row in listed)
            return [inline(title, bold=True), *(part for step in steps for part in step)]

        working = worked.working
        return [
            f"### {self._words['example']} · {inline(working.title)}",
            *rows(self._words["inputs"], working.inputs),
            *rows(working.baseline.label, working.baseline.rows),
            *rows(working.method.label, working.method.rows),
        ]

    def _panel(self, panel: Panel) -> str:
        items = []
        for label, cells in panel.rows():
            texts = list(map(self._sentences, cells))
            nested = [f"\n  - *{column}:* {text}" for column, text in zip(panel.columns, texts, strict=False) if text]
            items.append(f"- {inline(label, bold=True)}" + ("".join(nested) or f": {texts[0]}"))
        return "\n".join(items)
