"""A gate is a name, a level and a function that yields what is wrong."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

from assay.evidence.inline import plain

Level = Literal["error", "warning"]
Subject = TypeVar("Subject", contravariant=True)


class Fault(NamedTuple):
    message: str
    section: str = ""
    level: Level | None = None
    """Unset: the gate's."""


@dataclass(frozen=True)
class Gate(Generic[Subject]):
    name: str
    level: Level
    faults: Callable[[Subject], Iterable[Fault]]


@dataclass(frozen=True)
class Finding:
    gate: str
    level: Level
    message: str
    section: str = ""
    """The title of the top-level section at fault, if one is."""
    waiver: str = ""
    """The user's justification, if the gate is waived."""

    def __str__(self) -> str:
        where = f"{self.section}: " if self.section else ""
        return f"{'waived' if self.waiver else self.level} [{self.gate}] {where}{self.message}"


def run_gates(gates: Iterable[Gate[Subject]], subject: Subject, waivers: Mapping[str, str]) -> list[Finding]:
    """Errors first. A waived gate still runs, and its findings carry the justification."""
    findings = (
        Finding(gate.name, fault.level or gate.level, fault.message, fault.section, waivers.get(gate.name, ""))
        for gate in gates
        for fault in gate.faults(subject)
    )
    return sorted(dict.fromkeys(findings), key=lambda finding: finding.level != "error")


def blocking(findings: Iterable[Finding], strict: bool = False) -> list[Finding]:
    return [finding for finding in findings if not finding.waiver and (strict or finding.level == "error")]


def excerpt(text: str, most: int = 100) -> str:
    """Enough of a sentence to find it by, in quotation marks."""
    text = plain(text)
    return f"“{text}”" if len(text) <= most else f"“{text[:most].rstrip()}…”"
