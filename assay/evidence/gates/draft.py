"""What the gates look at."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim
from assay.evidence.report import (
    Block,
    Bullets,
    Code,
    Formula,
    Grid,
    Notice,
    Paragraph,
    Picture,
    Quotation,
    Report,
    claim_groups,
)

# A `copy` is a quotation, an equation or code; a `label` is a title or a heading; a `remark` a caption or a note;
# a `notice` is the report speaking of itself.
Kind = Literal["prose", "cell", "copy", "remark", "label", "notice"]
CELL_JOINT = ":  "


class Edits(BaseModel):
    """What is known of a report that was edited by hand."""

    earlier: Report
    """The report as it was written."""
    references: list[str] = []
    """The lines of the Bibliography that are new or changed."""
    bibliography: bool = True
    """Whether it is still there."""


class Draft(BaseModel):
    report: Report
    dossier: Dossier
    checks: dict[str, Check] = {}
    """The last verdict on each sentence, by its text. A sentence that has none is checked by the `numbers` gate."""
    edits: Edits | None = None

    @property
    def written(self) -> bool:
        """Whether a model wrote the prose."""
        return True

    @property
    def attributions(self) -> list[str]:
        """Lines outside the tree that name papers."""
        return self.edits.references if self.edits else []


@dataclass(frozen=True)
class Statement:
    """Sentences that are read together: a paragraph, a list item, a table's row, a caption."""

    section: str
    kind: Kind
    claims: list[Claim]

    @property
    def text(self) -> str:
        return " ".join(claim.text for claim in self.claims)


def blocks(report: Report) -> Iterator[tuple[str, Block]]:
    """Each block, with the title of its top-level section."""
    top = ""
    for section in report.sections:
        top = section.title if section.level == 1 else top
        yield from ((top, block) for block in section.blocks)


def statements(report: Report) -> Iterator[Statement]:
    """All of a report's text."""
    for text in filter(None, [report.title, report.subtitle, report.byline]):
        yield Statement("", "label", [Claim(text=text)])
    top = ""
    for section in report.sections:
        top = section.title if section.level == 1 else top
        yield Statement(top, "label", [Claim(text=section.title)])
        for block in section.blocks:
            yield from (Statement(top, kind, claims) for kind, claims in _parts(block) if any(c.text for c in claims))


def own_notices(draft: Draft) -> set[str]:
    """Those that Assay wrote, as against any that were added or changed by hand."""
    written = draft.edits.earlier if draft.edits else draft.report
    return {statement.text for statement in statements(written) if statement.kind == "notice"}


def paragraphs(report: Report) -> list[Statement]:
    """The prose: not quotations, notices or tables."""
    return [statement for statement in statements(report) if statement.kind == "prose"]


def _parts(block: Block) -> Iterator[tuple[Kind, list[Claim]]]:
    match block:
        case Paragraph() | Bullets():
            yield from (("prose", group) for group in claim_groups(block))
        case Quotation():
            yield "copy", [Claim(text=block.text, evidence=[block.evidence])]
        case Notice():
            yield "notice", [Claim(text=block.text)]
        case Picture():
            yield "remark", [Claim(text=block.caption, evidence=block.evidence)]
        case Formula():
            yield "copy", [Claim(text=block.latex, evidence=block.evidence)]
        case Code():
            yield "copy", [Claim(text=block.text, evidence=block.evidence)]
            for text in [block.caption, *block.annotations.values()]:
                yield "remark", [Claim(text=text, evidence=block.evidence)]
            for formula in block.beside:
                yield from _parts(formula)
        case Grid():
            yield from (("remark", [Claim(text=t, evidence=block.evidence)]) for t in [block.caption, *block.notes])
            yield from (("label", [Claim(text=title)]) for title in block.header)
            yield from (("cell", _row(block, number)) for number in range(len(block.rows)))


def _row(grid: Grid, number: int) -> list[Claim]:
    """Each cell with its row's label and its column's title, so that moving a figure changes what it claims."""
    row = grid.rows[number]
    claims = [Claim(text=entry.text, evidence=entry.evidence) for entry in row[:1]]
    labels = max(next((column for column, entry in enumerate(row) if entry.evidence), 1), 1)
    for column, entry in enumerate(row[1:], 1):
        title = grid.header[column] if column < len(grid.header) and grid.layout == "table" else ""
        if entry.text:
            heads = ", ".join(filter(None, [*(label.text for label in row[: min(labels, column)]), title]))
            claims.append(Claim(text=f"{heads}{CELL_JOINT}{entry.text}", evidence=entry.evidence or grid.evidence))
    return claims
