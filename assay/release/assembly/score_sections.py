"""Which comparisons of scores a reader meets in the body, and which wait in the appendix."""

from typing import NamedTuple

from assay.evidence.dossier import Dossier
from assay.evidence.report import Block, ReportSection
from assay.release import triangulation
from assay.release.triangulation import Triangulation

MOST_RIVALS_IN_BODY = 6


class ScoreSections(NamedTuple):
    body: list[ReportSection]
    appendix: list[ReportSection]


def score_sections(
    found: Triangulation, dossier: Dossier, *, stands_in: bool, only: list[str] | None = None
) -> ScoreSections:
    """The body gets one table of single scores: against the nearest rival, else the predecessor, else the makers'.

    `stands_in` says that a base or related model takes the place of the predecessor. Beside prose, `only` ranks the
    makers' tables: the first is printed, the leading rivals share a table, and their records are left to the panel.
    """
    leading = [rival for rival in found.rivals if rival.of_base == found.rivals[0].of_base][:MOST_RIVALS_IN_BODY]
    nearest, changes = triangulation.nearest_grid(found), triangulation.deltas_grid(found)
    tables, _ = triangulation.score_grids(found, dossier)
    if only is not None:
        nearest = triangulation.rivals_grid(found)
        tables = [table for name in only for table in tables if name in table.evidence][:1] or tables[:1]
    records = [leading, found.rivals[len(leading) :]] if only is None else [[], []]
    changes_lead = changes is not None and not nearest and not found.distant_predecessor
    tables_in_body = 0 if nearest or (changes_lead and found.deltas) else 1
    earlier = "Against a related model" if stands_in else "Against the predecessor"
    body = [
        _subsection("Against its rivals", triangulation.records_grid(found, records[0]), nearest),
        _subsection(earlier, triangulation.deltas_picture(found), changes if changes_lead else None),
        _subsection("The makers' main table", *tables[:tables_in_body]),
        _subsection("Independent scores", triangulation.independent_grid(found)),
    ]
    appendix = [
        _subsection("Further rivals", triangulation.records_grid(found, records[1])),
        _subsection("Every change in score", None if changes_lead else changes),
        _subsection("The makers' tables", *tables[tables_in_body:]),
    ]
    return ScoreSections(body, appendix)


def _subsection(title: str, *blocks: Block | None) -> ReportSection:
    return ReportSection(title=title, level=2, blocks=[block for block in blocks if block])
