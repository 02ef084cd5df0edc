"""The one place where an evidence id is taken apart."""

import re
from functools import lru_cache
from typing import NamedTuple

_CELL = re.compile(r"(.+)\.r(\d+)c(\d+)")


class EvidenceId(NamedTuple):
    """`2412.19437.t6.r3c2` is the alias `2412.19437`, the part `t6` and the cell (3, 2)."""

    alias: str
    """A nested config key has dots of its own, so for config keys use `Evidence.source`."""
    part: str
    """The passage, table, figure, equation or section."""
    cell: tuple[int, int] | None
    """The row and column, counted from 1."""

    @property
    def whole(self) -> str:
        """The id of a cell's table. Any other id is its own whole."""
        return f"{self.alias}.{self.part}" if self.alias else self.part


@lru_cache(maxsize=2**16)
def parse_id(name: str) -> EvidenceId:
    cell = _CELL.fullmatch(name)
    alias, _, part = (cell[1] if cell else name).rpartition(".")
    return EvidenceId(alias, part, (int(cell[2]), int(cell[3])) if cell else None)
