"""Every figure that the dossier prints, with the words that say what it measures."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from assay.documents.model import Cell, Table
from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier
from assay.evidence.model import Evidence
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.models import Models
from assay.evidence.parser.sentence import Sentence, Weights, figure_term, weigh
from assay.evidence.parser.stages import Stage, stage_at, stage_of, stage_of_section
from assay.evidence.parser.words import CONFIG_MEANINGS, COUNTED, term_set
from assay.evidence.quantities import Quantity, find_quantities

# How much a word says about a figure, by where it stands.
HEADING, CAPTION, SENTENCE_BEFORE, PASSAGE, OUTER_HEADING = 0.55, 0.45, 0.35, 0.2, 0.3
LONGEST_SENTENCE = 1500
RUN_IN_HEADING = re.compile(r"(?:\(?\d[.)] )?[A-Z](?:[^\s.:]+ ){0,5}[^\s.:]+[.:](?= [A-Z])")
HEADER_UNIT = re.compile(
    r"\((?:in )?([KMBT%]|[KMGT]i?B|ms)\)|\b((?:hour|day|second|minute)s)\b|\b(USD)\b|\bin (\w+illion)s\b", re.IGNORECASE
)
KEY_FILLER = frozenset({"num", "n"})
INTERVAL_KEY = re.compile(r"_(?:freq|interval|period)$")
UNIT_IN_KEY = re.compile(r"_([kmgt]b): (\d+(?:\.\d+)?)")
CAPTION_UNIT = re.compile(r"(?:\bin |\()((?:millisecond|second|minute|hour|day)s|ms|[KMGT]i?B)\b")
IN_SECONDS = re.compile(r"s|.*\(s\)")
PAIRED = re.compile(r"\s?/\s?")


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    figure: Quantity
    evidence: Evidence
    place: str
    """The id of the passage or table, or a config's alias: figures in one place can be told apart by their words."""
    words: Weights
    counted: str = ""
    owner: Models = frozenset()
    """Whose figure it is. Empty if nothing says."""
    also_named: Models = frozenset()
    sentence: Sentence | None = None
    is_score: bool = False
    stage: Stage = field(default_factory=Stage)


class Facts:
    def __init__(self, dossier: Dossier, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._scored = {score.evidence: lexicon.roster.key(score.model) for score in dossier.scores}
        self._subjects = {
            holding.alias: frozenset({lexicon.roster.key(holding.subject)})
            for holding in dossier.holdings
            if holding.subject
        }
        self.all: list[Fact] = []
        self._units: dict[str, str] = {}
        for item, lead_in in with_lead_ins(dossier):
            if item.kind == "config":
                self.all += self._of_config(item)
            elif not item.text.startswith("@"):  # BibTeX measures nothing
                self.all += self._of_text(item, item.text, lead_in)
        for holding in dossier.holdings:
            for table in holding.document.tables:
                self.all += self._of_table(dossier, holding.alias, table)
        self._cited: dict[str, list[Fact]] = defaultdict(list)
        self._by_word: dict[str, list[Fact]] = defaultdict(list)
        self._by_section: dict[tuple[str | None, str], list[Fact]] = defaultdict(list)
        for fact in self.all:
            self._by_section[fact.evidence.source, fact.evidence.context].append(fact)
            for name in {fact.evidence.id, fact.place}:
                self._cited[name].append(fact)
            for word, weight in fact.words.items():
                if weight >= 0.6 and not fact.is_score:
                    self._by_word[word].append(fact)
        self.all.sort(key=lambda fact: abs(fact.figure.value))
        self._sizes = [abs(fact.figure.value) for fact in self.all]

    def cited(self, ids: Iterable[str]) -> list[Fact]:
        """A table stands for its cells."""
        return list(dict.fromkeys(fact for name in ids for fact in self._cited.get(name, ())))

    def in_implied_units(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        """Bare cells in the unit that their table gives elsewhere, and a margin of `±0.5%` in points."""
        for fact in facts:
            figure = fact.figure
            if figure.unit == "percent" and f"±{figure.text}" in fact.evidence.text.replace("± ", "±"):
                yield replace(fact, figure=replace(figure, unit="points"))
            elif (unit := self._units.get(fact.evidence.id)) and not figure.unit and not figure.start:
                for measured in find_quantities(f"{figure.text} {unit}")[:1]:
                    yield replace(fact, figure=replace(measured, text=figure.text), counted="")

    def beside(self, fact: Fact) -> list[Fact]:
        """Those of the same section, table or config."""
        return self._by_section[fact.evidence.source, fact.evidence.context]

    def described_by(self, words: Iterable[str]) -> list[Fact]:
        """The facts, scores aside, that have one of these words close by."""
        return list(dict.fromkeys(fact for word in words for fact in self._by_word.get(word, ())))

    def restated_by(self, figure: Quantity) -> list[Fact]:
        found: list[Fact] = []
        reach = 0.3 if figure.hedge else 0.11
        for factor in (1, 100, 0.01) if figure.unit in ("", "percent") else (1,):
            size = abs(figure.value) * factor
            found += self.all[
                bisect_left(self._sizes, size * (1 - reach)) : bisect_right(self._sizes, size * (1 + reach))
            ]
        return [fact for fact in dict.fromkeys(found) if figure.restates(fact.figure)]

    def _of_config(self, item: Evidence) -> Iterator[Fact]:
        parents, _, key = item.locator.rpartition(".")
        is_an_interval = INTERVAL_KEY.search(key)  # `moe_layer_freq` counts no layers
        words = weigh(
            (term_set(key) - KEY_FILLER, HEADING if is_an_interval else 1),
            (term_set(CONFIG_MEANINGS.get(key, "")), 1),
            (term_set(f"{parents} config"), 0.7),
        )
        owner = self._subjects.get(item.source or "", frozenset())
        for figure in find_quantities(item.text.partition(": ")[2].replace("[", " "))[:64]:
            yield Fact(figure, item, item.source or "", words, owner=owner)

    def _of_text(self, item: Evidence, text: str, lead_in: str = "") -> Iterator[Fact]:
        if not find_quantities(text):
            return
        text = UNIT_IN_KEY.sub(lambda match: f": {match[2]} {match[1].upper()}", text)
        pieces = text.splitlines() if item.kind == "code" else split_sentences(text)
        sentences = [self._lexicon.read(piece[:LONGEST_SENTENCE]) for piece in pieces]
        outer, _, heading = item.context.rpartition(" > ")
        setting = weigh(
            (term_set(text), PASSAGE),
            (term_set(outer), OUTER_HEADING),
            (term_set(heading) | term_set(lead_in), HEADING),
        )
        subject = self._subjects.get(item.source or "", frozenset())
        topic = self._topic(heading) or self._topic(outer.rpartition(" > ")[2]) or subject
        before = frame = antecedent = frozenset[str]()
        for sentence, stage in zip(sentences, staged(pieces, item, lead_in), strict=True):
            named = frozenset(key for mention in sentence.releases for key in mention.models)
            frame = sentence.frame or frame
            wider = _greatest(setting, weigh((before, SENTENCE_BEFORE), (frame, HEADING)))
            for figure in sentence.figures:
                said = sentence.owner(figure)
                owner = said.models or (antecedent if sentence.text.startswith(("It ", "Its ")) else None) or topic
                # With two models named, the grammar decides, unless a relative clause or a comparison blurs it.
                is_blurred = ", which " in sentence.text[: figure.start] or (said.baseline and not said.attached)
                is_plain = not is_blurred and (said.attached or len(named) > 1)
                also = frozenset() if is_plain else named | subject
                words = _greatest(wider, sentence.around(figure))
                if ends := sentence.span(figure):
                    words["start" if figure == ends[0] else "end"] = HEADING + 0.2
                here = stage_at(sentence.text, figure.start).within(stage)
                yield Fact(figure, item, item.id, words, sentence.counted(figure), owner, also, sentence, stage=here)
            before = sentence.words
            antecedent = next((m.models for m in sentence.releases if not m.governed), antecedent)

    def _topic(self, heading: str) -> Models:
        return frozenset(
            key for mention in self._lexicon.roster.find(heading) if mention.release for key in mention.models
        )

    def _of_table(self, dossier: Dossier, alias: str, table: Table) -> Iterator[Fact]:
        whole = dossier.evidence[f"{alias}.{table.id}"]
        labels = dict.fromkeys(
            [*(c for row in table.header for c in row), *(c for row in table.rows for c in row[: table.header_columns])]
        )
        yield from self._of_text(whole, " ".join([table.caption, *table.notes]))
        corner = " ".join(row[0] for row in table.header)
        setting = weigh((term_set(whole.context), OUTER_HEADING), (term_set(f"{table.caption} {corner}"), CAPTION))
        read = {label: self._lexicon.read(label) for label in labels}
        for label in read.values():
            for figure in label.figures:
                yield Fact(figure, whole, whole.id, setting | label.around(figure), label.counted(figure))
        subject = self._topic(table.caption) | self._subjects.get(alias, frozenset())
        columns = self._columns(whole.id, table)
        heads = [*table.header, *table.rows[:1]]
        timed = {column for row in heads for column, text in enumerate(row, 1) if IN_SECONDS.fullmatch(text)}
        units = set(CAPTION_UNIT.findall(table.caption))
        for cell in table.cells():
            headers = [read.get(text) or self._lexicon.read(text) for text in cell.row_headers + cell.column_headers]
            item = dossier.evidence[f"{alias}.{cell.id}"]
            owner = frozenset(key for header in headers for mention in header.releases for key in mention.models)
            owner = owner or columns.get(cell.column, frozenset())
            stage = stage_of(" | ".join(cell.row_headers + cell.column_headers))
            if cell.column in timed:
                self._units[item.id] = "seconds"
            elif len(units) == 1 and not HEADER_UNIT.search(" ".join(cell.row_headers + cell.column_headers)):
                self._units[item.id] = next(iter(units))
            for figure, words, counted in self._of_cell(cell, headers):
                yield Fact(
                    figure,
                    item,
                    whole.id,
                    setting | words,
                    counted,
                    owner or subject,
                    is_score=item.id in self._scored,
                    stage=stage,
                )

    def _columns(self, name: str, table: Table) -> dict[int, Models]:
        """Where each column scores one model, its other rows describe that model too."""
        models = defaultdict(set)
        for cell in table.cells():
            if model := self._scored.get(f"{name.rpartition('.')[0]}.{cell.id}"):
                models[cell.column].add(model)
        return {column: frozenset(keys) for column, keys in models.items() if len(keys) == 1}

    def _of_cell(self, cell: Cell, headers: list[Sentence]) -> Iterator[tuple[Quantity, Weights, str]]:
        labels = {word for header in headers for word in header.words}
        labels |= {figure_term(figure) for header in headers for figure in header.figures}
        unit = HEADER_UNIT.search(" ".join(cell.row_headers + cell.column_headers))
        content = self._lexicon.read(cell.text)
        halves = _halves(cell, len(content.figures))
        for index, figure in enumerate(content.figures):
            words = content.around(figure) | dict.fromkeys(labels, 1.0)
            for other in halves[:index] + halves[index + 1 :]:
                words |= dict.fromkeys(other - halves[index], PASSAGE)
            counted = content.counted(figure) or next(
                iter(labels & COUNTED) if len(labels & COUNTED) == 1 else iter(""), ""
            )
            yield figure, words, counted
            if unit and not figure.unit:
                name = next(filter(None, unit.groups()))
                for measured in find_quantities(f"{figure.text} {name.lower() if len(name) > 3 else name}")[:1]:
                    yield replace(measured, text=figure.text), words, counted


def with_lead_ins(dossier: Dossier) -> Iterator[tuple[Evidence, str]]:
    """All but tables, each with its run-in heading, which holds until the next one or the end of the section."""
    lead_in, section = "", ("", "")
    for item in dossier.evidence.values():
        if item.kind not in ("table", "cell"):
            carried = lead_in if section == (item.source, item.context) and item.source else ""
            heading = RUN_IN_HEADING.match(item.text)
            lead_in, section = heading[0] if heading else carried, (item.source or "", item.context)
            yield item, lead_in


def staged(sentences: Iterable[str], item: Evidence, lead_in: str) -> Iterator[Stage]:
    """The stage that each of a passage's sentences is about, unless it says otherwise."""
    headed = stage_of_section(f"{item.context} > {lead_in}")
    running = Stage()
    for sentence in sentences:
        # Under a heading that names one stage exactly, a mention of another is in passing.
        is_exact = any("/" in kind for kind in headed.kinds)
        stage = running.within(headed) | Stage(headed.kinds)
        yield replace(stage, kinds=headed.kinds) if is_exact else stage
        running = stage_at(sentence, len(sentence)).within(running)


def _greatest(first: Weights, second: Weights) -> Weights:
    return first | {word: max(weight, first.get(word, 0)) for word, weight in second.items()}


def _halves(cell: Cell, figures: int) -> list[frozenset[str]]:
    """For `32 / 8` under `Heads (Q / KV)`, the words of each part of the header."""
    for header in cell.column_headers + cell.row_headers:
        parts = PAIRED.split(header.rpartition("(")[2])
        if len(parts) == figures > 1:
            return [term_set(part) for part in parts]
    return []
