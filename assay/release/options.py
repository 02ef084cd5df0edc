"""What a user asks of a release run. Stored with the run, so that a retry repeats it."""

from enum import StrEnum

from pydantic import BaseModel


class Mode(StrEnum):
    QUICK = "quick"
    STANDARD = "standard"
    DEEP = "deep"
    ULTRADEEP = "ultradeep"

    def includes(self, other: "Mode") -> bool:
        return list(Mode).index(self) >= list(Mode).index(other)


class ResearchOptions(BaseModel):
    model: str
    out: str
    """Absolute, as are local paths in the other fields."""
    mode: Mode = Mode.ULTRADEEP
    predecessor: str = ""
    papers: list[str] = []
    code: str = ""
    no_llm: bool = False
    fresh: bool = False
    budget: float | None = None
    email: str = ""
