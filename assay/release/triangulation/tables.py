"""The release's main score tables, whole, with each benchmark's winner in bold."""

import re
from collections import defaultdict

from assay.documents.model import Document, Table
from assay.evidence.dossier import Dossier
from assay.evidence.model import Score
from assay.evidence.report import Entry, Grid
from assay.evidence.scores import clean_label, lower_is_better, same_model, table_of
from assay.release.triangulation.model import Triangulation
from assay.release.triangulation.noise import compare

MOST_TABLES = 5
# A table is a copy if this share of its scores is in one already chosen.
COPY_SHARE = 0.8
NOISE_MARK = "≈"
LONGEST_NOTE = 240
FOOTNOTE_MARK = re.compile(r"[*∗†‡§]")


def score_grids(found: Triangulation, dossier: Dossier) -> tuple[list[Grid], list[Grid]]:
    """The tables that score this model: the main ones for the report, and the rest for the notes."""
    by_table: dict[str, list[Score]] = defaultdict(list)
    for score in found.published:
        by_table[table_of(score)].append(score)
    own = {table: sum(score.whose == "own" for score in scores) for table, scores in by_table.items()}
    chosen: list[str] = []
    for table in sorted(filter(own.__getitem__, by_table), key=lambda table: -own[table]):
        if not any(_is_copy(by_table[table], by_table[other]) for other in chosen):
            chosen.append(table)
    # Those that cover more benchmarks are the main ones; they are shown in reading order.
    breadth = {table: len({score.benchmark for score in by_table[table]}) for table in chosen}
    in_body = [table for table in chosen if not _in_appendix(*_source(dossier, table))]
    main = sorted(in_body or chosen, key=lambda table: -breadth[table])[:MOST_TABLES]
    grids = {table: _grid(found, dossier, table, by_table[table]) for table in by_table if table in chosen}
    return [grids[t] for t in grids if t in main], [grids[t] for t in grids if t not in main]


def _source(dossier: Dossier, name: str) -> tuple[Document, Table]:
    alias, _, locator = name.rpartition(".")
    document = next(holding.document for holding in dossier.holdings if holding.alias == alias)
    return document, next(table for table in document.tables if table.id == locator)


def _in_appendix(document: Document, table: Table) -> bool:
    return any(section.appendix for section in document.trail(table.section))


def _is_copy(scores: list[Score], others: list[Score]) -> bool:
    printed = {(score.benchmark, score.value) for score in others}
    return sum((score.benchmark, score.value) in printed for score in scores) >= COPY_SHARE * len(scores)


def _grid(found: Triangulation, dossier: Dossier, name: str, scores: list[Score]) -> Grid:
    table = _source(dossier, name)[1]
    winners, along = _winners(table, scores)
    rows = [_row(table, name, index, winners) for index in range(len(table.rows))]
    notes = [f"Bold marks the best score in each {along}."] if winners else []
    if any(winners.values()):
        notes.append(f"{NOISE_MARK} The lead over the runner-up is within noise for a benchmark of that size.")
    marks = set(FOOTNOTE_MARK.findall(" ".join(cell for row in table.rows for cell in row)))
    notes += [f"From the source: {n}" for n in table.notes if len(n) <= LONGEST_NOTE and marks & set(n)]
    title = re.split(r"(?<=[a-z)])\. ", table.caption)[0].rstrip(".") if table.label else "Scores"
    header = [clean_label(" ".join(table.column_headers(column))) for column in range(len(table.rows[0]))]
    return Grid(caption=f"{title}, from {found.places[name]}", header=header, rows=rows, notes=notes, evidence=[name])


def _row(table: Table, name: str, index: int, winners: dict[str, bool]) -> list[Entry]:
    row = table.rows[index]
    if index in table.groups:
        return [Entry(text=clean_label(row[0]))]
    entries = []
    for column, text in enumerate(row):
        cell = f"{name}.r{index + 1}c{column + 1}"
        if column < table.header_columns:
            repeated = (
                column < table.header_columns - 1 and index and table.rows[index - 1][: column + 1] == row[: column + 1]
            )
            entries.append(Entry(text="" if repeated else clean_label(text)))
        else:
            shown = text.replace("^", "") if FOOTNOTE_MARK.search(text) else text
            shown += f" {NOISE_MARK}" * winners.get(cell, False)
            entries.append(Entry(text=shown, evidence=[cell] if text else [], bold=cell in winners))
    return entries


def _winners(table: Table, scores: list[Score]) -> tuple[dict[str, bool], str]:
    """The winning cells, each with whether its lead is within noise, and whether rivals share a row or a column."""
    firsts = list({score.evidence: score for score in reversed(scores)}.values())
    places = {score: tuple(map(int, re.findall(r"\d+", score.evidence.rpartition(".")[2]))) for score in firsts}
    models_across = len({(places[s][1], s.model) for s in firsts}) == len({places[s][1] for s in firsts})
    contests: dict[tuple[int, int], list[Score]] = defaultdict(list)
    for score, (row, column) in places.items():
        # Down a column, a model's second appearance starts another contest, as under "with" and "without CoT".
        turn = sum(o.model == score.model and places[o][1] == column and places[o][0] < row for o in firsts)
        contests[(row, 0) if models_across else (column, turn)].append(score)
    winners = {}
    for rivals in contests.values():
        best, *rest = sorted(rivals, key=lambda score: score.value, reverse=not lower_is_better(rivals[0]))
        behind = [score for score in rest if score.value != best.value]
        if behind:
            runner_up = next((s for s in behind if not same_model(s.model, best.model)), behind[0])
            close = compare(best, runner_up).verdict == "within noise"
            winners.update({score.evidence: close for score in rivals if score.value == best.value})
    return winners, "row" if models_across else "column"
