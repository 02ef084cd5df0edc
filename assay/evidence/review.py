"""The claims reviewer: a model, in a fresh context, that judges what each sentence means against its places.

It fails closed: a sentence that it does not answer for stays pending, and is never published. It may rebind a
sentence or change its citations, and code then checks that again. It may not change the words.
"""

from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from assay.errors import ReplyError, TooLongError
from assay.evidence.bindings import read_marks, with_marks
from assay.evidence.checker import Checker
from assay.evidence.checker.scores import described
from assay.evidence.dossier import Dossier
from assay.evidence.exhibits import exhibit
from assay.evidence.lookup import Lookup, listing, selected, shown
from assay.evidence.model import Check
from assay.evidence.prose import BINDING, Line, ids_in, known_ids, subject_line
from assay.evidence.report import Picture
from assay.llm.gateway import Gateway
from assay.llm.messages import IMAGE_TOKENS, Message, batches, estimate_tokens, with_image, with_text
from assay.llm.prompts import Prompt
from assay.store.database import Store
from assay.threads import in_parallel

PROMPT = Prompt("assay.evidence", "review", "binding", "subject", "evidence", "draft")
BATCH_TOKENS = 30_000
BATCH_SENTENCES = 90
MOST_PICTURES = 4
LEADS = 3  # passages looked up for a sentence that code objects to
SEARCH_HITS = 5  # for a sentence that says what the sources leave out


class Amendment(BaseModel):
    sentence: int
    text: str = Field(description="The same words, with the right bindings. Empty if they are right.")
    evidence: list[str] = Field(description="All that it should cite besides its bindings.")


class Rejection(BaseModel):
    sentence: int
    reason: str


class Search(BaseModel):
    sentence: int
    words: str


class Review(BaseModel):
    rejected: list[Rejection] = []
    amended: list[Amendment] = []
    searches: list[Search] = []
    accepted: list[int] = []
    stranded: list[int] = []


@dataclass
class _Round:
    """One request: some paragraphs, and the lines in them that wait for a verdict."""

    paragraphs: Sequence[Sequence[Line]]
    found: dict[int, list[str]] = field(default_factory=dict)
    """By the `id` of a line: what the search that the reviewer asked for has found."""
    is_last: bool = False

    @property
    def lines(self) -> list[Line]:
        return [line for paragraph in self.paragraphs for line in paragraph if line.review == "pending"]


class Reviewer:
    def __init__(
        self, gateway: Gateway, dossier: Dossier, checker: Checker, lookup: Lookup, store: Store | None = None
    ) -> None:
        self._store = store
        self._gateway, self._dossier, self._checker, self._lookup = gateway, dossier, checker, lookup

    def review(self, paragraphs: Sequence[Sequence[Line]], purpose: str, *, in_one_round: bool = False) -> None:
        """Settles the pending lines, in place. Only a second round lets the reviewer search."""
        groups: list[list[Sequence[Line]]] = []
        for paragraph in filter(_waits, paragraphs):
            if groups and self._fits(_Round([*groups[-1], paragraph])):
                groups[-1].append(paragraph)
            else:
                groups.append([paragraph])
        in_parallel(lambda group: self._ask(_Round(group, is_last=in_one_round), purpose), groups)

    def relevant(self, lines: Sequence[Line]) -> list[str]:
        """What the lines cite, what code or the reviewer pointed at, then what a search finds for those in need."""
        names = [name for line in lines for name in [*line.claim.cited, *line.check.evidence]]
        names += [name for line in lines if line.review == "rejected" for name in ids_in(line.check.reason)]
        for line in lines:
            if line.is_absence or not line.check.publishable:
                names += self._search(line.claim.text, SEARCH_HITS if line.is_absence else LEADS)
        # A cell means little without its table's other rows, caption and notes.
        return list(dict.fromkeys(map(self._dossier.whole, known_ids(self._dossier, names))))

    def _search(self, words: str, limit: int) -> list[str]:
        own = [holding.alias for holding in self._dossier.about(self._dossier.model_id)]
        return [item.id for item in self._lookup.search(words, limit=limit, within=own or None)]

    def _room(self) -> int:
        return min(BATCH_TOKENS, self._gateway.room("strong") - PROMPT.tokens - estimate_tokens(BINDING) - 100)

    def _fits(self, round_: _Round) -> bool:
        evidence = [shown(self._dossier.evidence[name]) for name in self.relevant(round_.lines)]
        return (
            len(round_.lines) <= BATCH_SENTENCES and len(batches([*evidence, self._draft(round_)], self._room())) == 1
        )

    def _draft(self, round_: _Round) -> str:
        rows, number = [], 0
        for paragraph in round_.paragraphs:
            for line in paragraph:
                if line.review != "pending":
                    rows.append(f"(context) {line.claim.text}")
                    continue
                number += 1
                cited = ", ".join(line.claim.evidence)
                notes = filter(None, ["absent" if line.is_absence else line.claim.grade, cited and f"cites {cited}"])
                rows += [f"{number}. {with_marks(line.claim)} {{{'; '.join(notes)}}}", *self._remarks(line, round_)]
            rows.append("")
        return "\n".join(rows).strip()

    def _remarks(self, line: Line, round_: _Round) -> list[str]:
        """Each cell with its labels, and all that code objects to or doubts."""
        remarks = []
        for name in dict.fromkeys(name for figure in line.claim.figures for name in figure.places):
            if (item := self._dossier.evidence.get(name)) and item.kind == "cell":
                read = "; ".join(dict.fromkeys(map(described, self._checker.scores.at(name))))
                remarks.append(f"{name} is {item.text}{f', read as {read}' if read else ''}")
        remarks += [f"OBJECTION: {line.check.reason}"] * (not line.check.publishable)
        remarks += [f"DOUBT: {doubt}" for doubt in line.check.doubts]
        if id(line) in round_.found:
            remarks.append(f"Your search found: {', '.join(round_.found[id(line)]) or 'nothing'}")
        return [f"   - {remark}" for remark in remarks]

    def _with_pictures(self, messages: list[Message], lines: Sequence[Line]) -> list[Message]:
        """A caption cannot bear out what a sentence says that a chart shows."""
        if self._store is None or not self._gateway.sees_images("strong"):
            return messages
        cited = known_ids(self._dossier, [name for line in lines for name in line.claim.cited])
        figures = [name for name in dict.fromkeys(cited) if self._dossier.evidence[name].kind == "figure"]
        for name in figures[:MOST_PICTURES]:
            has_room = estimate_tokens(messages) + 2 * IMAGE_TOKENS < self._gateway.room("strong")
            if has_room and isinstance(picture := exhibit(self._store, self._dossier, name), Picture):
                messages = with_image(with_text(messages, f"The picture of [{name}]:"), b64decode(picture.png))
        return messages

    def _ask(self, round_: _Round, purpose: str) -> None:
        lines, draft = round_.lines, self._draft(round_)
        wanted = [*(name for names in round_.found.values() for name in names), *self.relevant(lines)]
        evidence = listing(selected(self._dossier, wanted, self._room() - estimate_tokens(draft)))
        if round_.is_last:
            draft += "\n\nThis is the last round: give each numbered sentence a verdict, and ask for no search."
        messages = PROMPT(binding=BINDING, subject=subject_line(self._dossier), evidence=evidence, draft=draft)
        try:
            review = self._gateway.ask("strong", self._with_pictures(messages, lines), Review, purpose=purpose)
        except TooLongError:
            if (half := len(round_.paragraphs) // 2) > 0:
                halves = [round_.paragraphs[:half], round_.paragraphs[half:]]
                in_parallel(lambda part: self._ask(_Round(part, round_.found, round_.is_last), purpose), halves)
            return
        except ReplyError:
            return
        numbered = dict(enumerate(lines, 1))
        searched = {search.sentence: search.words for search in review.searches if search.sentence in numbered}
        self._apply(review, {n: line for n, line in numbered.items() if round_.is_last or n not in searched}, round_)
        if round_.lines and not round_.is_last:
            found = {id(numbered[number]): self._search(words, SEARCH_HITS) for number, words in searched.items()}
            self._ask(_Round(list(filter(_waits, round_.paragraphs)), found, is_last=True), purpose)

    def _apply(self, review: Review, lines: dict[int, Line], round_: _Round) -> None:
        for number in {*review.accepted, *(amendment.sentence for amendment in review.amended)} & lines.keys():
            lines[number].review = "accepted"
        for amendment in review.amended:
            if line := lines.get(amendment.sentence):
                self._amend(line, amendment, next(p for p in round_.paragraphs if any(other is line for other in p)))
        for rejection in review.rejected:
            if line := lines.get(rejection.sentence):
                _reject(line, rejection.reason)
        for number in lines.keys() & review.stranded:
            lines[number].needs_neighbours = True

    def _amend(self, line: Line, amendment: Amendment, paragraph: Sequence[Line]) -> None:
        text, figures = read_marks(" ".join(amendment.text.split())) if amendment.text else ("", line.claim.figures)
        if text and text != line.claim.text:
            _reject(line, f"It should read: {amendment.text}")
            return
        line.claim = line.claim.model_copy(
            update={"figures": figures, "evidence": known_ids(self._dossier, amendment.evidence)}
        )
        # Later sentences may compute from this one's figures.
        for other, (claim, check) in zip(paragraph, self._checker.settle([o.claim for o in paragraph]), strict=True):
            if other is line or (other.review != "rejected" and check.publishable):
                other.claim, other.check = claim, check


def _waits(paragraph: Sequence[Line]) -> bool:
    return any(line.review == "pending" for line in paragraph)


def _reject(line: Line, reason: str) -> None:
    """Code's objection stays beside the reviewer's, with the right value if it has one."""
    reason = f"The reviewer rejected it: {' '.join(reason.split()) or 'no reason given'}"
    if line.check.publishable:
        line.check = Check(verdict="unsupported", reason=reason, evidence=line.check.evidence)
    else:
        line.check = line.check.model_copy(update={"reason": f"{line.check.reason} {reason}"})
    line.review = "rejected"
