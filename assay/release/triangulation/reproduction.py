"""A source's table as the report shows it: whole, with the best score in bold where that is certain."""

import re
from collections import defaultdict

from assay.documents.marks import as_notes, footnotes_of, keeping_marks, split_marks
from assay.documents.model import Document, Table
from assay.evidence.ids import parse_id
from assay.evidence.model import Score
from assay.evidence.report import Entry, Grid
from assay.evidence.scores import clean_label, conditions_of, same_model
from assay.evidence.scores.directions import stated_direction
from assay.evidence.scores.labels import is_blank, is_specification, read_values
from assay.release.triangulation.noise import compare

NOISE_MARK, UNTESTED_MARK = "≈", "?"
LEAD_MARKS = {"within noise": f" {NOISE_MARK}", "untested": f" {UNTESTED_MARK}"}
ARROWS = {True: " ↑", False: " ↓", None: ""}
AS_PRINTED = "Shown as printed. Its rows and columns could not be read with certainty, so nothing is compared."
LONGEST_TITLE = 120


def reproduced(document: Document, table: Table, name: str, place: str, scores: list[Score]) -> Grid:
    footnotes = footnotes_of(document, table)
    # The best value in a picture may be one that its two readings did not agree on.
    winners, along = ({}, "") if table.figure else _winners(table, name, scores)
    rows = [_row(table, name, index, winners, footnotes) for index in range(len(table.rows))]
    notes = [] if scores else [AS_PRINTED]
    if winners:
        notes.append(f"Bold marks the best score in each {along}, where it is known which that is.")
    if "within noise" in winners.values():
        notes.append(f"{NOISE_MARK} The lead over the runner-up is within noise for a benchmark of that size.")
    if "untested" in winners.values():
        notes.append(
            f"{UNTESTED_MARK} The lead is not tested for noise: Assay does not know the benchmark's size, "
            "or has no test for its metric."
        )
    if scores and all(score.higher_is_better is False for score in scores):
        notes.append("Lower is better.")
    if scores and all(conditions_of(score).facets.get("stage") == "base" for score in scores):
        notes.append("The source gives these as scores of base models.")
    header = [_label(" ".join(table.column_headers(column)), footnotes) for column in range(len(table.rows[0]))]
    caption = f"{_title(table, scores)}, from {place}"
    grid = Grid(caption=caption, header=header, rows=rows, notes=[*notes, *as_notes(footnotes)], evidence=[name])
    return without_empty_columns(grid)


def without_empty_columns(grid: Grid) -> Grid:
    full = [row for row in grid.rows if len(row) > 1]
    kept = [n for n in range(len(grid.header)) if not n or any(not is_blank(row[n].text) for row in full)]
    rows = [[row[n] for n in kept] if len(row) > 1 else row for row in grid.rows]
    return grid.model_copy(update={"header": [grid.header[n] for n in kept], "rows": rows})


def _title(table: Table, scores: list[Score]) -> str:
    if table.label:
        return re.split(r"(?<=[a-z)])\. ", table.caption)[0].rstrip(".")
    # A card's table has for its caption whatever stands above it, which may be a sentence of praise.
    if table.caption and len(table.caption) <= LONGEST_TITLE and table.caption[-1] not in ".:!。：":
        return table.caption
    metrics = {score.metric for score in scores}
    return f"Scores ({metrics.pop()})" if len(metrics) == 1 and all(metrics) else "Scores"


def _label(text: str, footnotes: dict[str, str]) -> str:
    marks = ", ".join(mark for mark in split_marks(text)[1] if mark in footnotes and not mark.isalnum())
    return clean_label(text) + marks + ARROWS[stated_direction([text])]


def _row(table: Table, name: str, index: int, winners: dict[str, str], footnotes: dict[str, str]) -> list[Entry]:
    row = table.rows[index]
    if index in table.groups:
        return [Entry(text=_label(row[0], footnotes))]
    entries = []
    for column, text in enumerate(row):
        cell = f"{name}.r{index + 1}c{column + 1}"
        if column < table.header_columns:
            repeated = (
                column < table.header_columns - 1 and index and table.rows[index - 1][: column + 1] == row[: column + 1]
            )
            entries.append(Entry(text="" if repeated else _label(text, footnotes)))
        else:
            shown = keeping_marks(text, footnotes)
            shown += LEAD_MARKS.get(winners.get(cell, ""), "")
            entries.append(Entry(text=shown, evidence=[cell] if text else [], bold=cell in winners))
    return entries


def _winners(table: Table, name: str, scores: list[Score]) -> tuple[dict[str, str], str]:
    """The winning cells, each with the verdict on its lead, and whether rivals share a row or a column."""
    alias = parse_id(name).alias
    cells = {f"{alias}.{cell.id}": cell for cell in table.cells() if any(map(str.isdigit, cell.text))}
    read = {score.evidence: score for score in scores if score.evidence in cells}
    in_rows = {(cells[at].row, score.model) for at, score in read.items()}
    across = len(in_rows) > len({row for row, _ in in_rows})
    lines: dict[int, list[str]] = defaultdict(list)
    rivals_at = {cells[at].column if across else cells[at].row for at in read}
    for at, cell in cells.items():
        # A figure that was not read may be the real best, so it counts unless it describes a model or a run.
        labels = cell.column_headers if across else cell.row_headers
        is_rival = read_values(cell.text) and labels and not any(map(is_specification, labels))
        if is_rival or (cell.column if across else cell.row) in rivals_at:
            lines[cell.row if across else cell.column].append(at)
    winners = {}
    for line in lines.values():
        if all(at in read and len(read_values(cells[at].text)) == 1 for at in line):
            winners.update(_best_of([read[at] for at in line]))
    return winners, "row" if across else "column"


def _best_of(rivals: list[Score]) -> dict[str, str]:
    measures = {(s.benchmark, conditions_of(s).metric, s.unit, s.higher_is_better) for s in rivals}
    if len(measures) > 1 or rivals[0].higher_is_better is None:
        return {}
    best, *rest = sorted(rivals, key=lambda score: score.value, reverse=bool(rivals[0].higher_is_better))
    behind = [score for score in rest if score.value != best.value]
    if not behind:
        return {}
    runner_up = next((s for s in behind if not same_model(s.model, best.model)), behind[0])
    verdict = compare(best, runner_up).verdict
    return {score.evidence: verdict for score in rivals if score.value == best.value}
