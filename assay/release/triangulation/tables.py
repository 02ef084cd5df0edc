"""Which of the release's tables the report reproduces."""

import re
from collections import defaultdict

from assay.documents.model import Document, Table
from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier
from assay.evidence.ids import parse_id
from assay.evidence.model import Score
from assay.evidence.report import Grid
from assay.evidence.scores import Owners, table_of
from assay.evidence.scores.layout import result_cells
from assay.evidence.scores.sheets import sheets_in
from assay.release.triangulation.model import Triangulation
from assay.release.triangulation.reproduction import reproduced

MOST_TABLES = 5
MOST_UNREAD = 3
# A table is a copy if this share of its scores is in those already chosen.
COPY_SHARE = 0.8
OPENING = re.compile(r"abstract|introduction|overview|highlight", re.IGNORECASE)
BOAST = re.compile(
    r"outperform|surpass|state.of.the.art|comparable|on par|competitive|superior|\bbest\b", re.IGNORECASE
)


def score_grids(found: Triangulation, dossier: Dossier) -> tuple[list[Grid], list[Grid]]:
    """The main tables for the report, with the one of siblings and the unread, and the others that score this model."""
    by_table = _by_table(found.published)
    main, rest = _main_tables(found, dossier), _own_tables(by_table, dossier)[1]
    grids = {
        table: reproduced(*_source(dossier, table), table, found.places[table], by_table.get(table, []))
        for table in found.places
        if table in main + rest
    }
    return [grids[t] for t in grids if t in main], [grids[t] for t in grids if t in rest]


def covered_tables(found: Triangulation, dossier: Dossier) -> set[str]:
    """Ids of the tables that `score_grids` gives for the report, and of those that would be a copy of one."""
    by_table = _by_table(found.published)
    shown = _main_tables(found, dossier)
    scores = [score for table in shown for score in by_table.get(table, [])]
    return {*shown, *(table for table in by_table if _is_copy(by_table[table], scores))}


def _main_tables(found: Triangulation, dossier: Dossier) -> list[str]:
    main, _ = _own_tables(_by_table(found.published), dossier)
    return list(filter(None, [*main, found.sibling_table, *found.unread[:MOST_UNREAD]]))


def unread_tables(dossier: Dossier, published: list[Score]) -> list[str]:
    """The release's tables that stand among its results and gave no scores. A paper's must name the family."""
    read, is_family = _by_table(published), Owners(dossier).is_family
    unread = []
    for sheet in sheets_in(dossier):
        holding, table = sheet.holding, sheet.table
        if holding.subject != dossier.model_id or sheet.id in read or sheet.key in holding.table_labels:
            continue
        named = any(is_family(cell) for row in [*table.header, *(row[:2] for row in table.rows)] for cell in row)
        if sheet.around.about_results and not sheet.around.experiment and (named or holding.role == "card"):
            unread += [sheet.id] * bool(result_cells(sheet))
    return list(dict.fromkeys(unread))


def unread_cells(dossier: Dossier, published: list[Score], tables: set[str]) -> list[list[str]]:
    """For each figure of these tables that gave no score, the names that stand beside and above it."""
    read = {score.evidence for score in published}
    return [
        [*filter(None, sheet.table.rows[row][:column]), " ".join(sheet.table.column_headers(column))]
        for sheet in sheets_in(dossier)
        if sheet.id in tables
        for row, column in result_cells(sheet)
        if f"{sheet.id}.r{row + 1}c{column + 1}" not in read
    ]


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
            ranks[table] = (parse_id(table).alias in cards, claimed, len(siblings))
    return max((table for table in ranks if any(ranks[table][:2])), key=ranks.__getitem__, default="")


def in_main_text(published: list[Score], dossier: Dossier) -> list[Score]:
    """The scores in tables outside the papers' appendices, or in all tables if this model is scored only there."""
    by_table = _by_table(published)
    main = [s for table, scores in by_table.items() if not _in_appendix(*_source(dossier, table)) for s in scores]
    return main if any(score.whose == "own" for score in main) else [s for scores in by_table.values() for s in scores]


def _by_table(scores: list[Score]) -> dict[str, list[Score]]:
    by_table = defaultdict(list)
    for score in scores:
        if score.read_from != "text":
            by_table[table_of(score)].append(score)
    return by_table


def _own_tables(by_table: dict[str, list[Score]], dossier: Dossier) -> tuple[list[str], list[str]]:
    """Those that cover the most benchmarks, and the rest. Copies are left out."""
    own = {table: sum(score.whose == "own" for score in scores) for table, scores in by_table.items()}
    chosen: list[str] = []
    for table in sorted(filter(own.__getitem__, by_table), key=lambda table: -own[table]):
        if not _is_copy(by_table[table], [score for other in chosen for score in by_table[other]]):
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
    alias, locator, _ = parse_id(name)
    document = next(holding.document for holding in dossier.holdings if holding.alias == alias)
    return document, next(table for table in document.tables if table.id == locator)


def _in_appendix(document: Document, table: Table) -> bool:
    return any(section.appendix for section in document.trail(table.section))


def _is_copy(scores: list[Score], others: list[Score]) -> bool:
    printed = {(score.benchmark, score.value) for score in others}
    return sum((score.benchmark, score.value) in printed for score in scores) >= COPY_SHARE * len(scores)
