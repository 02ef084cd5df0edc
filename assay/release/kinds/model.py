"""What a report says of a release because of the kind of release it is."""

from pydantic import BaseModel

from assay.evidence.dossier import Holding
from assay.evidence.model import Evidence
from assay.evidence.report import Block, Entry


class Profile(BaseModel):
    kinds: list[str] = []
    """The names of the rows of `KINDS` that apply."""
    rows: dict[str, Entry] = {}
    """For the first page, by label. One that has a usual row's label takes its place."""
    omitted: list[str] = []
    """Labels of the usual rows that make no sense for this release."""
    recipe_memory_gb: float | None = None
    """The least GPU memory that the serving recipe asks for."""
    architecture: list[Block] = []
    deployment: list[Block] = []
    evidence: list[Evidence] = []
    holdings: list[Holding] = []
    """The further config files that were read."""
    gaps: list[str] = []
    """What could not be read."""

    @property
    def estimated(self) -> bool:
        """Whether the usual estimate of memory and GPUs holds for this release."""
        return "Hardware" not in (*self.omitted, *self.rows)

    @property
    def is_copy(self) -> bool:
        return "copy" in self.kinds
