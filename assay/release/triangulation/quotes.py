"""Scores that a release gives in sentences. A model or a rule points at the words, and code checks the binding."""

import re
from collections.abc import Iterator

from pydantic import BaseModel

from assay.documents.marks import split_marks
from assay.documents.sentences import split_sentences
from assay.errors import ModelError
from assay.evidence.dossier import Dossier
from assay.evidence.model import Evidence, Score
from assay.evidence.scores import Owners, canonical_benchmark, direction_of, find_benchmarks, parse_model, take_phrases
from assay.evidence.scores.conditions import METRIC, setting_from, sole_phrases
from assay.fallback import raise_unless_last_try
from assay.llm.gateway import Gateway
from assay.llm.messages import fitting
from assay.llm.prompts import Prompt

PROMPT = Prompt("assay.release", "prose_scores", "model", "passages")
MOST_TOKENS = 8_000
NUMBER = re.compile(r"(?<![\w.,+±^@-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w×]|[.,-]\w)")
# Numbers in a row go with benchmarks or models in a row, and nearness does not tell which with which.
LISTED = re.compile(r"(?<![\w.@-])\d[\d.]*%?(?:,? and |, | ?/ ?)\d|respectively")
WORD = re.compile(r"\w[\w.+-]*\w|\w")
# Around a number, these make it a bound or a change, and so not the score itself.
FLOORS = ("over", "above", "more than", "exceed", "exceeds", "exceeding", "surpass", "surpasses", "surpassing")
BEFORE_NO_SCORE = ("by", "from", "than", "to", "nearly", "about", "around", "approximately", "under", "below", "~")
# After a score and its metric the clause ends, or one of these follows. Any other word says what else is counted.
AFTER_SCORE = ("on", "in", "and", "with", "without", "while", "against", "at")
# All that may stand before a model's name, and between it and its score, in a sentence that is plain beyond doubt.
PLAIN_WORDS = frozenset(
    "achieves achieved scores scored reaches reached attains obtains gets a an the score of on and benchmark "  # noqa: SIM905
    "notably specifically also".split()
)


class Pointer(BaseModel):
    passage: str
    words: str
    model: str
    benchmark: str
    value: str
    metric: str
    setting: str


class Pointers(BaseModel):
    scores: list[Pointer]


class Quote(BaseModel):
    score: Score
    is_floor: bool
    """The sentence says only that the score is higher than this."""
    settled: bool
    """It is known to be the released model's score. Any other is only set against the tables."""


class Quotes(BaseModel):
    found: list[Quote]


def find_quotes(dossier: Dossier, gateway: Gateway | None = None) -> Quotes:
    """This model's scores in the sentences of its own card and papers. If the model fails, those found by rule."""
    owners, passages = Owners(dossier, _tabled_names(dossier)), _passages(dossier)
    pointers: list[Pointer] = []
    if gateway and passages:
        room = min(MOST_TOKENS, gateway.room("fast") - PROMPT.tokens)
        asked = PROMPT(model=dossier.model_id, passages="\n\n".join(fitting(map(_shown, passages.values()), room)))
        try:
            pointers = gateway.ask("fast", asked, Pointers, purpose="read scores in sentences").scores
        except ModelError as error:
            raise_unless_last_try(error)
    quotes: list[Quote | None] = []
    for pointer in (pointer for pointer in pointers if pointer.passage in passages):
        beside = [other.benchmark for other in pointers if other.passage == pointer.passage]
        quotes.append(_bound(pointer, passages[pointer.passage], owners, beside, settled=True))
    for passage in passages.values():
        quotes += [_bound(p, passage, owners, [], settled=_is_plain(p, passage)) for p in _by_rule(passage, owners)]
    return Quotes(found=[quote for quote in quotes if quote])


def _passages(dossier: Dossier) -> dict[str, Evidence]:
    """Those with a number and the family's name, the card's first."""
    brand = "".join(parse_model(dossier.model_id or "").words[:1])
    aliases = [holding.alias for role in ("card", "paper") for holding in dossier.about(dossier.model_id, role)]
    items = (item for alias in aliases for item in dossier.evidence.values() if item.source == alias)
    return {i.id: i for i in items if i.kind == "passage" and brand in i.text.lower() and NUMBER.search(i.text)}


def _tabled_names(dossier: Dossier) -> set[str]:
    """With these, a family's bare name is not taken for one of its sizes."""
    return {score.model for score in dossier.scores}


def _shown(passage: Evidence) -> str:
    return f"[{passage.id}] ({passage.context}) {passage.text}"


def _by_rule(passage: Evidence, owners: Owners) -> Iterator[Pointer]:
    """Every pairing of a number with a known benchmark, in a sentence that names the model. Few survive the checks."""
    for sentence in split_sentences(passage.text):
        names = [sentence[mention.start : mention.end] for mention in find_benchmarks(sentence)]
        models = [word for word in WORD.findall(sentence) if names and owners.whose(word) == "own"]
        metrics = METRIC.findall(sentence)
        metric = metrics[0] if len(set(metrics)) == len(names) == 1 and metrics[0] not in ("score", "%") else ""
        for model in models[:1]:
            for name in names:
                for value in NUMBER.findall(sentence):
                    yield Pointer(
                        passage=passage.id,
                        words=sentence,
                        model=model,
                        benchmark=name,
                        value=value,
                        metric=metric,
                        setting="",
                    )


def _is_plain(pointer: Pointer, passage: Evidence) -> bool:
    """Nothing is in the sentence but the model, its scores and their benchmarks. A paper's body may be of a trial."""
    rest = METRIC.sub(" ", NUMBER.sub(" ", _masked(pointer.words, [pointer.model])))
    is_opening = passage.source == "card" or passage.context.casefold() in ("abstract", "introduction")
    return is_opening and {word.lower() for word in WORD.findall(take_phrases(rest)[1])} <= PLAIN_WORDS


def _bound(pointer: Pointer, passage: Evidence, owners: Owners, beside: list[str], *, settled: bool) -> Quote | None:
    """The score, if the passage prints it as this model's, on that benchmark."""
    sentences = [s for s in split_sentences(passage.text) if pointer.words in s or s in pointer.words]
    sentence = next((s for s in sentences if pointer.benchmark in s and pointer.value.rstrip("% ") in s), "")
    benchmark = _whole(pointer.benchmark, sentence)
    if not (benchmark and pointer.words in passage.text and owners.whose(pointer.model) == "own"):
        return None
    if not all(words in sentence for words in (pointer.metric, pointer.setting)):
        return None
    masked = _masked(sentence, beside)
    if LISTED.search(_masked(masked, [pointer.model, pointer.metric])):
        return None
    for number in (found for found in NUMBER.finditer(masked) if found[0] == pointer.value.rstrip("% ")):
        before, after = sentence[: number.start()].lower().rstrip(), sentence[number.end() :]
        following = WORD.match(METRIC.sub("", after.replace(pointer.metric or "%", "", 1)).lstrip("% "))
        floor = before.endswith(tuple(f" {word}" for word in FLOORS))
        if following and following[0] not in AFTER_SCORE:
            continue
        if not floor and before.rpartition(" ")[2] in BEFORE_NO_SCORE:
            continue
        lead = passage.text[: passage.text.index(sentence) + number.start()]
        if _belong_together(masked, number, benchmark) and _is_named_last(pointer, lead, beside):
            return Quote(score=_score(pointer, number[0], sentence), is_floor=floor, settled=settled and not floor)
    return None


def _whole(name: str, text: str) -> re.Match[str] | None:
    """Where the name stands whole, and not as part of a longer one such as `MMLU-Pro` or `AIME 2025`."""
    longer = [(m.start, m.end) for m in find_benchmarks(text) if m.end - m.start > len(name)]
    places = re.finditer(rf"(?<![\w-]){re.escape(name)}(?![\w+]|[-.]\w)", text) if name.strip() else ()
    return next((at for at in places if not any(start <= at.start() < end for start, end in longer)), None)


def _masked(text: str, names: list[str]) -> str:
    """With these names and all known benchmarks blanked, so that their digits are not taken for scores."""
    for mention in find_benchmarks(text):
        text = text[: mention.start] + "§" * (mention.end - mention.start) + text[mention.end :]
    for name in sorted(filter(None, names), key=len, reverse=True):
        text = text.replace(name, "§" * len(name))
    return text


def _belong_together(masked: str, number: re.Match[str], benchmark: re.Match[str]) -> bool:
    """`79.8 on AIME`, `AIME (79.8)`, or a sentence's only benchmark before its first number."""
    number_leads = number.end() <= benchmark.start()
    gap = masked[number.end() : benchmark.start()] if number_leads else masked[benchmark.end() : number.start()]
    if "§" in gap or NUMBER.search(gap) or benchmark.start() <= number.start() < benchmark.end():
        return False
    words = gap.replace("%", " ").split()
    if number_leads:
        return not (set(gap) & set(",;)") or "and" in words) and bool({"on", "in"} & set(words))
    others = masked[: benchmark.start()] + masked[benchmark.end() :]
    return "§" not in others or words in (["("], [":"], ["score", "of"])


def _is_named_last(pointer: Pointer, lead: str, beside: list[str]) -> bool:
    """Whether no other name stands between the model's and its score."""
    start = lead.rfind(pointer.model)
    if start < 0 or not _whole(pointer.model, lead[start:]):
        return False
    between = _masked(lead[start + len(pointer.model) :], [*beside, pointer.metric, pointer.setting])
    between = METRIC.sub(" ", NUMBER.sub(" ", take_phrases(between)[1]))
    # A capital that opens a later sentence is no name.
    first, *later = split_sentences(between) or [""]
    words = WORD.findall(" ".join([first, *(sentence[1:] for sentence in later)]))
    return not any(letter.isupper() or letter.isdigit() for word in words for letter in word)


def _score(pointer: Pointer, printed: str, sentence: str) -> Score:
    name = split_marks(pointer.benchmark)[0]
    benchmark = canonical_benchmark(name) or name
    stated, rest = take_phrases(pointer.setting)
    tags = [*parse_model(pointer.model).tags, *stated, *sole_phrases(sentence), "" if stated else rest.strip()]
    return Score(
        benchmark=benchmark,
        printed_as=name,
        model=pointer.model,
        setting=setting_from(tags),
        metric=pointer.metric,
        value=float(printed.replace(",", "")),
        printed_value=printed,
        whose="own",
        evidence=pointer.passage,
        higher_is_better=direction_of(benchmark, pointer.metric),
        read_from="text",
    )
