"""Reads code's statements off the assembled report, so that the reviewer sees just what a reader would."""

from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from assay.evidence.dossier import Dossier
from assay.evidence.inline import plain
from assay.evidence.report import Entry, Grid, Picture, ReportSection
from assay.release.fact_review.model import Form, Statement, Subject

REVIEWED_SECTIONS = (
    "Executive Summary",
    "What's New in This Release",
    ARCHITECTURE := "Architecture Deep Dive",
    "Against its rivals",
    "Against the predecessor",
    "Against a related model",
    "Further rivals",
    "Every change in score",
)


def statements_in(sections: Iterable[ReportSection], dossier: Dossier) -> Iterator[Statement]:
    """Tables and figures that are copied from a source are left alone."""
    tables = {item.id for item in dossier.evidence.values() if item.kind == "table"}
    for section in (section for section in sections if section.title in REVIEWED_SECTIONS):
        for block in section.blocks:
            if isinstance(block, Grid) and tables.isdisjoint(block.evidence):
                yield from _rows(block, dossier)
            elif isinstance(block, Picture) and block.svg and section.title == ARCHITECTURE:
                text = drawing_text(block)
                yield Statement(
                    subject="the model", form="drawing", label="the diagram", text=text, evidence=block.evidence
                )


def row_texts(grid: Grid) -> Iterator[tuple[list[Entry], str]]:
    """Each row, worded to stand alone. A row that only titles those below it has no text."""
    group = ""
    for row in grid.rows:
        label, *cells = (plain(entry.text) for entry in row)
        if not cells:
            group = label
            yield row, ""
        elif grid.layout == "facts":
            yield row, f"{label}: {'; '.join(cells)}"
        else:
            headed = " | ".join(f"{title}: {cell}" for title, cell in zip(grid.header[1:], cells, strict=False) if cell)
            yield row, f"{' / '.join(filter(None, [grid.caption, group, label]))} | {headed}"


def drawing_text(picture: Picture) -> str:
    words = (" ".join(label.itertext()) for label in ElementTree.fromstring(picture.svg).iterfind(".//{*}text"))
    return f"{picture.caption} It reads: {' | '.join(words)}"


def grounds_of(names: Iterable[str], dossier: Dossier) -> list[str]:
    """The ids, and all that the computed ones among them were computed from, nearest first."""
    found = [name for name in dict.fromkeys(names) if name in dossier.evidence]
    for name in found:  # it grows as it is read
        found += [each for each in dossier.evidence[name].inputs if each in dossier.evidence and each not in found]
    return found


def _rows(grid: Grid, dossier: Dossier) -> Iterator[Statement]:
    scores = {score.evidence for score in dossier.scores}
    form: Form = "panel row" if grid.layout == "facts" else "table row"
    for row, text in row_texts(grid):
        if text:
            evidence = list(dict.fromkeys(name for entry in row for name in entry.evidence))
            subject: Subject = "the model" if scores.isdisjoint(grounds_of(evidence, dossier)) else "its scores"
            yield Statement(subject=subject, form=form, label=plain(row[0].text), text=text, evidence=evidence)
