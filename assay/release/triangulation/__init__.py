"""Triangulation: where a release's scores agree, disagree, and differ from the predecessor's by more than noise."""

from assay.release.triangulation.blocks import (
    conflict_grids,
    deltas_grid,
    deltas_picture,
    independent_grid,
)
from assay.release.triangulation.glance import first_page_rows
from assay.release.triangulation.joining import triangulate
from assay.release.triangulation.model import Conflict, Delta, Triangulation
from assay.release.triangulation.quotes import Quotes, find_quotes
from assay.release.triangulation.rival_blocks import nearest_grid, records_grid, rivals_grid
from assay.release.triangulation.tables import covered_tables, score_grids

__all__ = [
    "Conflict",
    "Delta",
    "Quotes",
    "Triangulation",
    "conflict_grids",
    "covered_tables",
    "deltas_grid",
    "deltas_picture",
    "find_quotes",
    "first_page_rows",
    "independent_grid",
    "nearest_grid",
    "records_grid",
    "rivals_grid",
    "score_grids",
    "triangulate",
]
