"""The release's main score tables, whole, with each benchmark's winner in bold."""

import re
from collections import defaultdict

from assay.documents.marks import as_notes, footnotes_of, keeping_marks, marks_in
from assay.documents.model import Document, Table
from assay.documents.sentences import split_sentences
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
BLANK = re.compile(r"[-–—/\s]*|n/?a", re.IGNORECASE)
OPENING = re.compile(r"abstract|introduction|overview|highlight", re.IGNORECASE)
BOAST = re.compile(
    r"outperform|surpass|state.of.the.art|comparable|on par|competitive|superior|\bbest\b", re.IGNORECASE
)


def score_grids(found: Triangulation, dossier: Dossier) -> tuple[list[Grid], list[Grid]]:
    """The main tables for the report, with the one of siblings, and the other tables that score this model."""
    by_table = _by_table(found.published)
    main, rest = _own_tables(by_table, dossier)
    main.append(found.sibling_table)
    grids = {table: _grid(found, dossier, table, by_table[table]) for table in by_table if table in main + rest}
    return [grids[t] for t in grids if t in main], [grids[t] for t in grids if t in rest]


def sibling_table(published: list[Score], dossier: Dossier) -> str:
    """Of the tables that score siblings and not this model, one in the card or else one behind a headline claim.

    There is none where this model's own tables take all the room.
    """
    by_table = _by_table(published)
    if len(_own_tables(by_table, dossier)[0]) >= MOST_TABLES:
        return ""
    cards, boasts = {card.alias for card in dossier.about(dossier.model_id, "card")}, _boasts(dossier)
    ranks = {}
    for table, scores in by_table.items():
        siblings = [score for score in scores if score.whose == "sibling"]
        if siblings and all(score.whose != "own" for score in scores):
            claimed = any(re.search(rf"{re.escape(name)}(?!-?\w|\.\d)", boasts) for name in {s.model for s in siblings})
            ranks[table] = (table.rpartition(".")[0] in cards, claimed, len(siblings))
    return max((table for table in ranks if any(ranks[table][:2])), key=ranks.__getitem__, default="")


def without_empty_columns(grid: Grid) -> Grid:
    full = [row for row in grid.rows if len(row) > 1]
    kept = [n for n in range(len(grid.header)) if not n or any(not BLANK.fullmatch(row[n].text) for row in full)]
    rows = [[row[n] for n in kept] if len(row) > 1 else row for row in grid.rows]
    return grid.model_copy(update={"header": [grid.header[n] for n in kept], "rows": rows})


def _by_table(scores: list[Score]) -> dict[str, list[Score]]:
    by_table = defaultdict(list)
    for score in scores:
        by_table[table_of(score)].append(score)
    return by_table


def _own_tables(by_table: dict[str, list[Score]], dossier: Dossier) -> tuple[list[str], list[str]]:
    """Those that cover the most benchmarks, and the rest. Copies are left out."""
    own = {table: sum(score.whose == "own" for score in scores) for table, scores in by_table.items()}
    chosen: list[str] = []
    for table in sorted(filter(own.__getitem__, by_table), key=lambda table: -own[table]):
        if not any(_is_copy(by_table[table], by_table[other]) for other in chosen):
            chosen.append(table)
    breadth = {table: len({score.benchmark for score in by_table[table]}) for table in chosen}
    in_body = [table for table in chosen if not _in_appendix(*_source(dossier, table))]
    main = sorted(in_body or chosen, key=lambda table: -breadth[table])[:MOST_TABLES]
    return main, [table for table in chosen if table not in main]


def _boasts(dossier: Dossier) -> str:
    """The sentences in which an abstract or introduction claims a standing."""
    openings = [
        passage.text
        for holding in dossier.about(dossier.model_id, "card", "paper")
        for passage in holding.document.passages
        if passage.kind == "abstract" or any(OPENING.search(s.title) for s in holding.document.trail(passage.section))
    ]
    return " ".join(sentence for text in openings for sentence in split_sentences(text) if BOAST.search(sentence))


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
    document, table = _source(dossier, name)
    footnotes = footnotes_of(document, table)
    winners, along = _winners(table, scores)
    rows = [_row(table, name, index, winners, footnotes) for index in range(len(table.rows))]
    notes = [f"Bold marks the best score in each {along}."] if winners else []
    if any(winners.values()):
        notes.append(f"{NOISE_MARK} The lead over the runner-up is within noise for a benchmark of that size.")
    notes += as_notes(footnotes)
    title = re.split(r"(?<=[a-z)])\. ", table.caption)[0].rstrip(".") if table.label else "Scores"
    header = [_label(" ".join(table.column_headers(column)), footnotes) for column in range(len(table.rows[0]))]
    caption = f"{title}, from {found.places[name]}"
    return without_empty_columns(Grid(caption=caption, header=header, rows=rows, notes=notes, evidence=[name]))


def _label(text: str, footnotes: dict[str, str]) -> str:
    return clean_label(text) + "".join(mark for mark in marks_in(text) if mark in footnotes)


def _row(table: Table, name: str, index: int, winners: dict[str, bool], footnotes: dict[str, str]) -> list[Entry]:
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
