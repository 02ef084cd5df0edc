"""The sources as the strict reader sees them: statements, and each figure that they print with the words around it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from assay.documents.sentences import split_sentences
from assay.evidence.checker.engine import LONGEST_SENTENCE
from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.models import OWN, ModelMention, Models
from assay.evidence.dossier import Dossier
from assay.evidence.model import Evidence
from assay.evidence.quantities import Quantity
from assay.evidence.scores import is_proper_name
from assay.evidence.strict.wording import IMPLIED, Wording, read_wording, terms_of

# What a term is worth to a figure: far off in its sentence, in a heading over it, or elsewhere in its passage.
IN_SENTENCE, IN_HEADING, IN_PASSAGE = 0.55, 0.5, 0.35
IN_LABEL = 0.9
LONGEST_LABELLED_VALUE = 40  # characters
LONGEST_TITLE = 6  # words


@dataclass(frozen=True)
class Statement:
    """A source's sentence, or a cell or config key with its labels."""

    place: str
    wording: Wording
    subject: Models
    """The model that its passage or section is about, or else the one whose makers published it."""
    around: dict[str, float]
    """The terms of its headings and of the rest of its passage."""
    value_start: int = 0
    """Where a cell's or key's value starts. 0 in prose."""
    is_a_key: bool = False

    @property
    def labelled(self) -> Models:
        """The releases that a cell's labels name."""
        mentions = [each for each in self.wording.sentence.models if each.release and each.start < self.value_start]
        return frozenset().union(*(each.models for each in mentions))


@dataclass(frozen=True)
class Spot:
    """A figure that a source prints."""

    figure: Quantity
    statement: Statement

    @cached_property
    def near(self) -> dict[str, float]:
        """What each term of its own statement is worth to it."""
        statement, nearness = self.statement, self.statement.wording.nearness(self.figure)
        near = {term: IN_SENTENCE + (1 - IN_SENTENCE) * share for term, share in nearness.items()}
        near |= {word.term: IN_LABEL for word in statement.wording.words if word.start < statement.value_start}
        return {term: near[first] for first in IMPLIED if first in near for term in IMPLIED[first]} | near

    @cached_property
    def owner(self) -> Models:
        """The model that it is given `for`, or else the last one named before it, or else the makers' own."""
        wording, start = self.statement.wording, self.figure.start
        releases = [mention for mention in wording.sentence.models if mention.release]
        for mention in releases:
            between = wording.sentence.text[self.figure.end : mention.start].split()
            if mention.start > start and len(between) <= 3 and between[-1:] == ["for"]:
                return mention.models
        earlier = [mention for mention in releases if mention.start < start]
        if not earlier or "we" in wording.sentence.text[earlier[-1].end : start].lower().split():
            return self.statement.subject
        return earlier[-1].models if self.statement.value_start else _meant(earlier[-1])

    def worth(self, term: str) -> float:
        return self.near.get(term) or self.statement.around.get(term, 0)


class Sources:
    def __init__(self, dossier: Dossier, lexicon: Lexicon) -> None:
        self._dossier, self._lexicon = dossier, lexicon
        # Scores are read by their typed labels, and never by the words around them.
        self._scores = {score.evidence for score in dossier.scores if is_proper_name(score.benchmark)}
        # A table with one column of values reads as a config does.
        self._key_lists = {
            f"{holding.alias}.{table.id}"
            for holding in dossier.holdings
            for table in holding.document.tables
            if all(len(row) <= table.header_columns + 1 for row in table.rows)
        }
        self._titles: dict[tuple[str | None, str], frozenset[str]] = {}
        self.statements = [statement for item in dossier.evidence.values() for statement in self._read(item)]
        with_ours = {dossier.whole(each.place) for each in self.statements if OWN in each.labelled}
        # Where a table names the release, a cell that names no release is of some model that code does not know.
        self.strangers = {score.evidence for score in dossier.scores if score.whose == "baseline"} | {
            each.place for each in self.statements if not each.labelled and dossier.whole(each.place) in with_ours
        }
        self.terms = frozenset().union(*(statement.wording.terms for statement in self.statements))
        self.spots = [
            Spot(figure, statement)
            for statement in self.statements
            for figure in statement.wording.figures
            if figure.start >= statement.value_start
        ]
        counts = {spot.statement.place: spot for spot in reversed(self.spots) if spot.figure.scale > 1}
        if (part := counts.get("calc.active-parameters")) and (whole := counts.get("calc.parameters")):
            share = 100 * part.figure.value / whole.figure.value
            wording = read_wording(f"{share:.2f}% active parameters for each token", lexicon)
            statement = Statement(part.statement.place, wording, part.owner, {"total": IN_HEADING})
            self.spots += [Spot(figure, statement) for figure in wording.figures]

    def _read(self, item: Evidence) -> Iterator[Statement]:
        if item.kind in ("table", "equation") or self._scores & {item.id, *item.inputs}:
            return
        headings = dict.fromkeys(terms_of(item.context, self._lexicon), IN_HEADING)
        if item.kind in ("cell", "config"):
            label, _, value = item.text.rpartition(": ")
            if len(value) <= LONGEST_LABELLED_VALUE:
                wording = read_wording(f"{label.replace('_', ' ')}: {value}", self._lexicon)
                if sum(figure.start > len(label) for figure in wording.figures) <= 1:  # not `48/39/9`
                    is_a_key = item.kind == "config" or self._dossier.whole(item.id) in self._key_lists
                    yield Statement(item.id, wording, self._subject(item), headings, len(label) + 1, is_a_key)
            return
        texts = item.text.splitlines() if item.kind == "code" else split_sentences(item.text)
        wordings = [read_wording(text, self._lexicon) for text in texts if len(text) <= LONGEST_SENTENCE]
        around = {term: IN_PASSAGE for wording in wordings for term in wording.terms} | headings
        # A paragraph often opens with a title of its own, which holds until the next or the section's end.
        if len(wordings) > 1 and len(texts[0].split()) <= LONGEST_TITLE:
            self._titles[item.source, item.context] = wordings[0].terms
        around |= dict.fromkeys(self._titles.get((item.source, item.context), ()), IN_HEADING)
        subject = self._subject(item)
        for wording in wordings:
            if wording.models and wording.models[0][1] == 0:  # the sentences after it go on about the same model
                subject = _meant(wording.sentence.models[0])
            is_a_key = len(wording.words) < LONGEST_TITLE and len(wordings) == 1 and "=" in item.text
            yield Statement(item.id, wording, subject, around, is_a_key=is_a_key)

    def _subject(self, item: Evidence) -> Models:
        holding = self._dossier.holding(item.source)
        if holding is None:
            return frozenset()  # a computed value names its model
        roster = self._lexicon.roster
        titled = roster.find(f"{holding.source.title}; {holding.document.title}")
        own = frozenset([OWN]).union(*(mention.models for mention in titled))
        makers = frozenset([roster.key(holding.subject)]) if holding.subject else own
        is_own_prose = holding.subject == self._dossier.model_id and item.kind != "cell"
        headed = [mention for mention in roster.find(item.context) if mention.release and is_own_prose]
        return _meant(headed[-1]) if headed and not headed[-1].models & makers else makers


def _meant(mention: ModelMention) -> Models:
    """In prose, the name of the series covers the release."""
    return mention.models | {OWN} if mention.is_series else mention.models
