"""The `numbers` gate: nothing that the sources contradict or do not bear out."""

import re
from collections.abc import Iterator
from functools import cached_property

from assay.evidence.gates.draft import CELL_JOINT, Draft, Statement, statements
from assay.evidence.gates.framework import Fault, excerpt
from assay.evidence.model import Check, Claim
from assay.evidence.quantities import find_quantities
from assay.evidence.strict.edits import EditReader

SHORT_CELL = 3
OMISSION = re.compile(r"\[?(?:…|\.\.\.)\]?")
NOT_WORDS = re.compile(r"[\s*`$\"'“”‘’]+")


def numbers(draft: Draft) -> Iterator[Fault]:
    for statement, claim, check in Verdicts(draft):
        if not check.publishable:
            right = f" It should be {check.correction}." if check.correction else ""
            reason = f"{check.reason.rstrip('.')}." if check.reason else "no source bears it out."
            yield Fault(f"{excerpt(claim.text)} is {check.verdict}: {reason}{right}", statement.section)


def _address(cell: Claim) -> tuple[str, ...]:
    return cell.text.rpartition(CELL_JOINT)[0], *cell.evidence


class Verdicts:
    """A sentence keeps the verdict it had, which a reviewer may have given. All that was edited is checked again."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        earlier = list(statements(draft.edits.earlier if draft.edits else draft.report))
        self._unchanged = {(s.kind, claim.model_dump_json()) for s in earlier for claim in s.claims}
        self._earlier = earlier
        cells = (claim for statement in earlier if statement.kind == "cell" for claim in statement.claims)
        self._cells = {_address(claim): claim.text.rpartition(CELL_JOINT)[2] for claim in cells}

    def __iter__(self) -> Iterator[tuple[Statement, Claim, Check]]:
        for statement in statements(self._draft.report):
            kept = [self._kept(statement, claim) for claim in statement.claims]
            fresh = kept if all(kept) else self._check(statement)
            for claim, old, new in zip(statement.claims, kept, fresh, strict=True):
                if check := old or new:
                    yield statement, claim, check

    @cached_property
    def _reader(self) -> EditReader:
        verdicts = ((claim, self._kept(statement, claim)) for statement in self._earlier for claim in statement.claims)
        return EditReader(self._draft.dossier, [(claim, check) for claim, check in verdicts if check])

    def _kept(self, statement: Statement, claim: Claim) -> Check | None:
        if (statement.kind, claim.model_dump_json()) not in self._unchanged:
            return None
        # Tables, quotations and captions are cut or built by code.
        return self._draft.checks.get(claim.text) if statement.kind == "prose" else Check(verdict="unchecked")

    def _check(self, statement: Statement) -> list[Check]:
        match statement.kind:
            case "label":
                return [self._reader.check_heading(claim.text) for claim in statement.claims]
            case "copy":
                return [self._copy(claim) for claim in statement.claims]
            case "cell":
                return [self._cell(claim) for claim in statement.claims]
            case _:
                return self._reader.check_paragraph(statement.claims)

    def _cited(self, claim: Claim, *kinds: str) -> list[str]:
        known = self._draft.dossier.evidence
        return [
            known[name].text for name in claim.evidence if name in known and (not kinds or known[name].kind in kinds)
        ]

    def _copy(self, claim: Claim) -> Check:
        source = NOT_WORDS.sub("", " ".join(self._cited(claim)))
        if not source or all(NOT_WORDS.sub("", part) in source for part in OMISSION.split(claim.text)):
            return Check(verdict="unchecked")
        return Check(verdict="contradicted", reason="the place that it cites does not read so")

    def _cell(self, claim: Claim) -> Check:
        """A cell that was copied or computed must still hold what it cites; then its labels must fit too."""
        heads, _, value = claim.text.rpartition(CELL_JOINT)
        cited = self._cited(claim, "cell", "config", "computed")
        if heads and len(cited) == len(claim.evidence) == 1 and len(value.split()) <= SHORT_CELL:
            # A calculation's sentence holds several figures; the cell as it was says which one belongs here.
            right = self._cells.get(_address(claim), cited[0])
            printed = find_quantities(right)
            for quantity in find_quantities(value):
                if not any(quantity.admits(other.value) or quantity.restates(other) for other in printed):
                    return Check(verdict="contradicted", reason=f"what it cites gives {excerpt(right, 160)}")
        sentence = claim.model_copy(update={"text": " ".join(claim.text.split())})
        return self._reader.check_paragraph([sentence])[0]
