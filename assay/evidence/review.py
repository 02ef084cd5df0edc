"""The numeric and citation reviewer: a model, in a fresh context, with the powers of the verdict table.

It can reject what code passed. It can rescue an unsupported sentence only with a quotation or formula that
code confirms, and a contradicted one never. It also completes the citations of what it accepts.
"""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from operator import is_not
from typing import Literal

from pydantic import BaseModel

from assay.errors import ReplyError, TooLongError
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.lookup import Lookup, listing, selected, shown
from assay.evidence.model import Check, Claim
from assay.evidence.prose import Line, known_ids, subject_line
from assay.llm.gateway import Gateway
from assay.llm.messages import batches, estimate_tokens
from assay.llm.parallel import in_parallel
from assay.llm.prompts import Prompt

PROMPT = Prompt("assay.evidence", "review", "subject", "evidence", "draft")
BATCH_TOKENS = 24_000
BATCH_SENTENCES = 70
LEADS = 3  # passages looked up for a sentence that code could not place
MOST_ADDED = 3  # citations that the reviewer may add to a sentence


class Opinion(BaseModel):
    sentence: int
    verdict: Literal["accept", "reject", "confirm"]
    reason: str = ""
    evidence: list[str] = []
    quotation: str = ""
    formula: str = ""


class Review(BaseModel):
    opinions: list[Opinion]


class Reviewer:
    """With `place_all`, sentences with nothing for code to check are also offered for confirmation."""

    def __init__(
        self, gateway: Gateway, dossier: Dossier, checker: Checker, lookup: Lookup, *, place_all: bool = False
    ) -> None:
        self._gateway, self._dossier, self._checker, self._lookup = gateway, dossier, checker, lookup
        self._unplaced = {"unsupported", "unchecked"} if place_all else {"unsupported"}

    def review(self, paragraphs: Sequence[Sequence[Line]], purpose: str) -> None:
        """Settles the pending lines, in place. A line that the model does not answer for stays pending."""
        waiting = [paragraph for paragraph in paragraphs if any(map(_reviewable, paragraph))]
        groups: list[list[Sequence[Line]]] = []
        for paragraph in waiting:
            if groups and self._fits([*groups[-1], paragraph]):
                groups[-1].append(paragraph)
            else:
                groups.append([paragraph])
        in_parallel(lambda group: self._review_group(group, purpose), groups)

    def relevant(self, lines: Sequence[Line]) -> list[str]:
        """What the lines cite and what decided them, then leads for those that are not borne out."""
        names = [name for line in lines for name in [*line.check.evidence, *line.claim.evidence]]
        own = [holding.alias for holding in self._dossier.about(self._dossier.model_id)]
        within = None if "unchecked" in self._unplaced else own or None
        for line in lines:
            if line.check.verdict in self._unplaced:
                names += [item.id for item in self._lookup.search(line.claim.text, limit=LEADS, within=within)]
        # A table that is shown whole makes its cells needless.
        return [name for name in dict.fromkeys(names) if not self._in_listed_table(name, names)]

    def _in_listed_table(self, name: str, names: list[str]) -> bool:
        item = self._dossier.evidence.get(name)
        return item is None or (item.kind == "cell" and name.rpartition(".")[0] in names)

    def _room(self) -> int:
        return min(BATCH_TOKENS, self._gateway.room("strong") - PROMPT.tokens - 100)

    def _fits(self, group: Sequence[Sequence[Line]]) -> bool:
        lines = [line for paragraph in group for line in paragraph if _reviewable(line)]
        evidence = [shown(self._dossier.evidence[name]) for name in self.relevant(lines)]
        return len(lines) <= BATCH_SENTENCES and len(batches([*evidence, self._draft(group)], self._room())) == 1

    def _draft(self, group: Sequence[Sequence[Line]]) -> str:
        rows, number = [], 0
        for paragraph in group:
            for line in paragraph:
                if not _reviewable(line):
                    rows.append(f"(context) {line.claim.text}")
                    continue
                number += 1
                cited = ", ".join(line.published().evidence[:6])
                notes = [line.claim.grade, cited and f"cites {cited}", line.claim.formula]
                if line.check.verdict in self._unplaced:
                    notes.append(f"NOT CONFIRMED: {line.check.reason}")
                rows.append(f"{number}. {line.claim.text} {{{'; '.join(filter(None, notes))}}}")
            rows.append("")
        return "\n".join(rows).strip()

    def _review_group(self, group: Sequence[Sequence[Line]], purpose: str) -> None:
        lines = [line for paragraph in group for line in paragraph if _reviewable(line)]
        draft = self._draft(group)
        evidence = selected(self._dossier, self.relevant(lines), self._room() - estimate_tokens(draft))
        messages = PROMPT(subject=subject_line(self._dossier), evidence=listing(evidence), draft=draft)
        try:
            review = self._gateway.ask("strong", messages, Review, purpose=purpose)
        except TooLongError:
            if (half := len(group) // 2) > 0:
                in_parallel(lambda part: self._review_group(part, purpose), [group[:half], group[half:]])
            return
        except ReplyError:
            return
        for opinion in review.opinions:
            if 1 <= opinion.sentence <= len(lines) and lines[opinion.sentence - 1].review != "rejected":
                line = lines[opinion.sentence - 1]
                paragraph = next(p for p in group if any(other is line for other in p))
                earlier = [other.claim for other in takewhile(partial(is_not, line), paragraph)]
                self._apply(opinion, line, earlier)

    def _apply(self, opinion: Opinion, line: Line, earlier: list[Claim]) -> None:
        if opinion.verdict == "reject":
            reason = f"The reviewer rejected it: {' '.join(opinion.reason.split()) or 'no reason given'}"
            line.check, line.review = (
                Check(verdict="unsupported", reason=reason, evidence=line.check.evidence),
                "rejected",
            )
            return
        line.review = "accepted"
        if line.check.verdict in self._unplaced and (opinion.quotation or opinion.formula):
            evidence = known_ids(self._dossier, opinion.evidence) or line.claim.evidence
            check = self._checker.confirm(
                line.claim, quotation=opinion.quotation, evidence=evidence, formula=opinion.formula, earlier=earlier
            )
            if check.verdict == "supported":
                line.check, line.review = check, "confirmed"
        self._cite_also(opinion.evidence, line, earlier)

    def _cite_also(self, names: list[str], line: Line, earlier: list[Claim]) -> None:
        """Completes a sound sentence's citations, unless code would then judge it worse."""
        added = [name for name in known_ids(self._dossier, names) if name not in line.published().evidence]
        if not added or not line.sound:
            return
        claim = line.claim.model_copy(update={"evidence": [*line.claim.evidence, *added[:MOST_ADDED]]})
        check = self._checker.check_paragraph([*earlier, claim])[-1]
        if check.publishable or (line.review == "confirmed" and check.verdict != "contradicted"):
            line.claim = claim


def review_claims(
    gateway: Gateway, dossier: Dossier, checker: Checker, paragraphs: Sequence[Sequence[tuple[Claim, Check]]]
) -> list[list[Check]]:
    """The verdicts on someone's draft, once the reviewer has read it."""
    lines = [[Line(claim=claim, check=check) for claim, check in paragraph] for paragraph in paragraphs]
    Reviewer(gateway, dossier, checker, Lookup(dossier), place_all=True).review(lines, "review draft")
    return [[line.check for line in paragraph] for paragraph in lines]


def _reviewable(line: Line) -> bool:
    return line.review == "pending" and line.check.verdict != "contradicted"
