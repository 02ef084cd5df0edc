"""Facts that the makers give only in words. A model may point at them; code cuts what is shown from the source."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import zip_longest

from pydantic import BaseModel

from assay.documents.sentences import sentence_spans, split_sentences
from assay.errors import ModelError
from assay.evidence.dossier import Role
from assay.evidence.lookup import listing, selected
from assay.evidence.model import Evidence
from assay.evidence.report import Entry
from assay.fallback import raise_unless_last_try
from assay.llm.prompts import Prompt
from assay.release.anatomy.wording import slug
from assay.release.kinds.study import Study
from assay.release.relatives import is_on_a_relative

HARDWARE, WARNING = "Card on hardware", "Card's warning"
LONGEST_QUOTE = 320
PASSAGE_TOKENS = 5_000
_PROMPT = Prompt("assay.release", "card_facts", "release", "questions", "passages")
# A model's name or size, such as `Finch-7B-Chat` or `7B`.
_SIZED_NAME = re.compile(r"(?<![\w.-])(?:[\w.]+-)*[AaEe]?\d+(?:\.\d+)?[BbMm]\b(?:-[A-Z0-9][\w.]*\w)*")


class Topic(BaseModel):
    label: str
    question: str
    cue: str
    headings: list[str] = []
    quote: str = ""
    in_papers: bool = False

    def cued_by(self, text: str) -> bool:
        return re.search(self.cue, text, re.I) is not None


class CardAnswer(BaseModel):
    label: str
    evidence: str
    quote: str


class CardAnswers(BaseModel):
    answers: list[CardAnswer]


@cache
def topics() -> dict[str, Topic]:
    data = tomllib.loads((files(__package__) / "topics.toml").read_text("utf-8"))
    return {label: Topic(label=label, **fields) for label, fields in data.items()}


def names(text: str, name: str) -> bool:
    """Whether a text holds this very name, and not only a longer one such as `NAME-FP8`."""
    return re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text, re.I) is not None


def quote_card(study: Study, labels: Sequence[str]) -> None:
    """Adds a row for each topic that the card answers, after whatever the configs gave for it."""
    asked = [topics()[label] for label in dict.fromkeys(labels)]
    places = _places(study, "card")
    papers = [item for item in _places(study, "paper") if item.kind == "passage"]
    pointed = _pointed_at(study, asked, places + papers)
    for topic in asked:
        found = (pointed or {}).get(topic.label) or _under_heading(study, topic, places)
        if found is None and topic.quote and pointed is None:
            found = next(_cued_sentences(study, topic, places), None)
        if found is None:
            continue
        sentence = f"From the makers of {study.repo.name}: {found.text}"
        study.state(f"kind-card-{slug(topic.label)}", sentence, found.evidence)
        if known := study.profile.rows.get(topic.label):
            found = Entry(text=f"{known.text}. The makers: {found.text}", evidence=known.evidence + found.evidence)
        study.profile.rows[topic.label] = found


def _places(study: Study, *roles: Role) -> list[Evidence]:
    aliases = {holding.alias for holding in study.dossier.about(study.repo.id, *roles)}
    return [
        item for item in study.dossier.evidence.values() if item.source in aliases and item.kind in ("passage", "cell")
    ]


def _pointed_at(study: Study, asked: list[Topic], places: list[Evidence]) -> dict[str, Entry] | None:
    """By label. None when no model answered."""
    gateway = study.context.gateway
    answering = [
        [item for item in places if (topic.in_papers or item.source == "card") and topic.cued_by(item.text)]
        for topic in asked
    ]
    # In turns, so that one topic with a common cue does not take all the room.
    cued = {item.id: item for turn in zip_longest(*answering) for item in turn if item}
    if gateway is None or not cued:
        return None
    room = min(PASSAGE_TOKENS, gateway.room("fast") - _PROMPT.tokens - 600)
    messages = _PROMPT(
        release=study.repo.id,
        questions="\n".join(f"{topic.label}: {topic.question}" for topic in asked),
        passages=listing(selected(study.dossier, cued, room)),
    )
    try:
        reply = gateway.ask("fast", messages, CardAnswers, purpose="find the card's facts")
    except ModelError as error:
        raise_unless_last_try(error)
        return None
    found: dict[str, Entry] = {}
    for answer in reply.answers:
        topic = next((topic for topic in asked if topic.label == answer.label), None)
        item = cued.get(answer.evidence)
        if not (topic and item and item in answering[asked.index(topic)]):
            continue
        text = _whole(item, answer.quote)
        if topic.cued_by(text) and (entry := _quoted(study, topic, item, text)):
            found.setdefault(topic.label, entry)
    return found


def _whole(item: Evidence, quote: str) -> str:
    """The sentences that hold the quote, so that no "not" or condition is cut off. A cell keeps its headers."""
    quote = " ".join(quote.split())
    start = item.text.find(quote) if quote else -1
    if start < 0 or item.kind == "cell":
        return item.text if start >= 0 else ""
    spans = [(first, last) for first, last in sentence_spans(item.text) if first < start + len(quote) and last > start]
    return item.text[spans[0][0] : spans[-1][1]] if spans else ""


def _under_heading(study: Study, topic: Topic, places: list[Evidence]) -> Entry | None:
    """`Languages: ...` in a list, or a column of that name in this release's row. Two answers are none."""
    found = [
        _quoted(study, topic, item, item.text)
        for item in places
        if item.kind == "passage" and item.text.partition(": ")[0].lower() in topic.headings and ": " in item.text
    ]
    if not any(found):
        found = [
            _quoted(study, topic, study.dossier.evidence[name], study.dossier.evidence[name].text)
            for table in study.card.tables
            for cell in table.cells()
            if (name := f"card.{cell.id}") in study.dossier.evidence
            if any(header.lower() in topic.headings for header in cell.column_headers)
        ]
    distinct = {entry.text: entry for entry in found if entry}
    return next(iter(distinct.values())) if len(distinct) == 1 else None


def _cued_sentences(study: Study, topic: Topic, places: list[Evidence]) -> Iterator[Entry]:
    """With no model to judge whom a sentence on hardware is about, it must name the release or its size."""
    base = study.base if topic.label == WARNING else None  # a copy's card repeats the original's warnings
    original = {passage.text for passage in base.read_card(study.context.store).passages} if base else set()
    for item in places:
        if item.kind != "passage" or item.text in original:
            continue
        # Those who quantise often put a warning in a heading, which the first passage under it cites.
        headings = item.context.split(" > ")[-1:] if topic.label == WARNING else []
        for sentence in [*(text for text in headings if len(text.split()) > 5), *split_sentences(item.text)]:
            about_it = topic.label != HARDWARE or names(sentence, study.repo.name) or _SIZED_NAME.search(sentence)
            is_plain = topic.cued_by(sentence) and re.search(topic.quote, sentence, re.I)
            if about_it and is_plain and (entry := _quoted(study, topic, item, sentence)):
                yield entry


def _quoted(study: Study, topic: Topic, item: Evidence, text: str) -> Entry | None:
    """None if the words may be about another model of the family, or about the hardware that trained it."""
    if topic.label == HARDWARE and "training" in item.context.partition(" > ")[2].lower():
        return None
    if not names(text, study.repo.name):
        # A copy's card repeats the original's, whose needs are not the copy's.
        if item.kind == "cell" or (topic.label == HARDWARE and study.profile.is_copy):
            return None
        if is_on_a_relative([text, *reversed(item.context.split(" > ")[1:])], study.repo.name):
            return None
        sized = _SIZED_NAME.findall(text) or _SIZED_NAME.findall(item.context)
        if sized and not any(f"-{name}-".lower() in f"-{study.repo.name}-".lower().replace("_", "-") for name in sized):
            return None
    if len(text) > LONGEST_QUOTE:
        if topic.quote:  # its end may hold the condition
            return None
        text = f"{text[:LONGEST_QUOTE].rpartition(' ')[0]} […]"
    if item.kind == "cell":  # its headers are joined by code, so it is no quotation
        return Entry(text=text.replace(" | ", ", ", 1), evidence=[item.id])
    return Entry(text=f"“{text}”", evidence=[item.id])
