"""What code can work out about a release: its architecture, what changed in it, its size and what it runs on."""

from assay.release.anatomy.examination import examine
from assay.release.anatomy.model import Anatomy
from assay.release.anatomy.pictures import architecture_picture, memory_picture
from assay.release.anatomy.tables import (
    architecture_grid,
    context_entry,
    diff_grid,
    hardware_entry,
    memory_grid,
    parameters_grid,
    size_entry,
)

__all__ = [
    "Anatomy",
    "architecture_grid",
    "architecture_picture",
    "context_entry",
    "diff_grid",
    "examine",
    "hardware_entry",
    "memory_grid",
    "memory_picture",
    "parameters_grid",
    "size_entry",
]
