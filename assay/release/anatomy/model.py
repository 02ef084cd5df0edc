"""A release's anatomy: what code can work out about it and its predecessor."""

from typing import Any

from pydantic import BaseModel

from assay.evidence.model import Claim, Evidence
from assay.release.configs import Change, ConfigDiff
from assay.release.sizing import Sizing


class Aspect(BaseModel, frozen=True):
    """One line of an architecture's outline."""

    label: str
    text: str
    parts: dict[str, str] = {}
    """The text's clauses, by what each tells."""
    keys: tuple[str, ...] = ()
    passages: tuple[str, ...] = ()
    """Evidence ids, where it rests on more than the config."""


class Specimen(BaseModel, frozen=True):
    """One model, examined."""

    name: str
    sizing: Sizing
    architecture: dict[str, Any] = {}
    """Its `architecture_summary`; empty without a config."""
    outline: dict[str, Aspect] = {}
    understood: bool = False
    """Its architecture and every key are known, so a part that its config does not have is absent."""
    prefix: str = ""
    """`prev-` for the predecessor, as in its aliases."""

    def calc(self, name: str) -> str:
        """The id of one of its computed values."""
        return f"calc.{self.prefix}{name}"

    def lacks(self, aspect: str) -> bool:
        """Whether it is known not to have a part. Prediction modules and encoders can ship outside the config."""
        if aspect == "experts" and self.sizing.basis == "config" and self.sizing.active == self.sizing.total:
            return True  # its parameters add up without any
        return self.understood and aspect in ("indexer", "recurrent", "feed-forward", "experts", "streams")

    def change_from(self, old: "Specimen", aspect: str) -> str:
        """How an aspect differs, or nothing. What is unknown on either side is no difference."""
        if aspect not in self.outline or aspect == "unread":
            return ""
        if aspect not in old.outline:
            return "new" if old.lacks(aspect) else ""
        now, was = self.outline[aspect].parts, old.outline[aspect].parts
        both_known = self.understood and old.understood
        if aspect == "layers":
            both_known = "unread" not in now | was
        names = [name for name in was | now if both_known or (name in now and name in was)]
        changed = [name for name in names if now.get(name) != was.get(name)] if now and was else []
        if gone := [was[name] for name in changed if name in was]:
            return f"before: {', '.join(gone)}"
        return f"new: {', '.join(now[name] for name in changed)}" if changed else ""

    def config_ids(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(f"{self.prefix}config.{key}" for key in keys)


class Anatomy(BaseModel, frozen=True):
    release: Specimen
    predecessor: Specimen | None = None
    diff: ConfigDiff | None = None
    """None when either config is missing."""
    evidence: list[Evidence] = []
    oddities: list[Claim] = []
    """What does not add up."""
    gaps: list[str] = []
    """Failures that a retry might mend, such as tensor headers that could not be fetched."""

    @property
    def specimens(self) -> list[Specimen]:
        return [self.release, self.predecessor] if self.predecessor else [self.release]

    def change_id(self, change: Change) -> str:
        """The id of the evidence that states a change in the config."""
        return next(item.id for item in self.evidence if item.context == change.key)
