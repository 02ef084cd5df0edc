"""Model names as tables and sentences print them, and whether two of them mean one model."""

import re
from dataclasses import dataclass
from functools import lru_cache

from assay.evidence.scores.conditions import take_phrases
from assay.evidence.scores.labels import BRACKET, clean_label

TOKEN = re.compile(r"(?:\d+x|(?<![a-z])[ae])?\d+(?:\.\d+)?[bmt](?![a-z])|\d+(?:\.\d+)*|[^\W\d_]+|\+")
SIZE = re.compile(r"(?:\d+x|[ae])?\d+(?:\.\d+)?[bmt]")
STAMP = re.compile(r"\d{4}|\d{6}|\d{8}")
STAGES = {
    **dict.fromkeys(["base", "pt", "pretrained"], "base"),
    **dict.fromkeys(["instruct", "inst", "ins", "it", "chat"], "chat"),
}
# Words that tell how weights are packed or describe the model, and so do not tell models apart.
PACKING = re.compile(r"(?<![a-z\d])(?:bf16|fp16|hf|dense|moe|ours|this (?:work|model))(?![a-z\d])")
# "Max" and "Medium" are also sizes in product names, so they count only when set apart from a hyphenated name.
EFFORT = re.compile(r"[ (-](x?high|low)\)?\s*$|(?:(?<=\S)\s*\(|(?<=-)([^\s-]+) )(max|medium)\)?\s*$")
HUB_ID = re.compile(r"^[\w.-]+/(?=[\w.-]+$)")


@dataclass(frozen=True)
class ModelName:
    words: tuple[str, ...]
    """What identifies the model, apart from its size: `acme`, `v`, `2.5`, `mini`."""
    sizes: tuple[str, ...]
    tags: tuple[str, ...]
    """The setting that the name states: base or chat, thinking, effort."""
    remarks: tuple[str, ...]
    """Whatever else stands in brackets."""

    @property
    def stamp(self) -> str | None:
        """The date that marks a snapshot, as in `Acme-2-0506`."""
        return self.words[-1] if len(self.words) > 1 and STAMP.fullmatch(self.words[-1]) else None


@lru_cache(maxsize=8192)
def parse_model(printed: str) -> ModelName:
    """Reads a Hub id or a printed name."""
    text = HUB_ID.sub("", clean_label(printed)).lower()
    tags, text = take_phrases(re.sub(r"instruction[ -]tuned", "instruct", text))
    if effort := EFFORT.search(text):
        tags.append(f"{effort[1] or effort[3]} effort")
        text = text[: effort.start()] + (effort[2] or "")
    text = PACKING.sub(" ", re.sub(r"(?<![\d.])(\d\d)-(\d\d)(?=\)|$)", r"\1\2", text))
    tokens, remarks = TOKEN.findall(BRACKET.sub(" ", text)), []
    for inside in map(TOKEN.findall, BRACKET.findall(text)):
        if all(STAMP.fullmatch(token) or token in STAGES for token in inside):
            tokens += inside
        elif not all(map(SIZE.fullmatch, inside)):
            remarks.append(" ".join(inside))
    tags += [STAGES[token] for token in tokens if token in STAGES]
    words = [token.removesuffix(".0") for token in tokens if token not in STAGES and not SIZE.fullmatch(token)]
    return ModelName(tuple(words), tuple(filter(SIZE.fullmatch, tokens)), tuple(dict.fromkeys(tags)), tuple(remarks))


def same_model(first: str, second: str) -> bool:
    """Whether two names mean the same model, in whatever setting. The brand may be left out or abbreviated."""
    a, b = parse_model(first), parse_model(second)
    return same_size(a, b) and same_words(a.words, b.words) and bool(a.words or a.sizes)


def same_size(a: ModelName, b: ModelName) -> bool:
    """The count of active parameters is often left out."""
    return a.sizes == b.sizes or (a.sizes[:1] == b.sizes[:1] and 1 in (len(a.sizes), len(b.sizes)))


def same_words(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if sorted(a) == sorted(b) or "".join(a) == "".join(b):
        return True
    short, full = sorted([a, b], key=lambda words: (len(words), len("".join(words))))
    if not _starts_with_series(full[1:]):
        return False
    return short == full[1:] or (short[1:] == full[1:] and abbreviates(short[0], full[0]))


def same_brand(a: ModelName, b: ModelName) -> bool:
    """Whether two models carry one brand, or one series mark when the brand is left out."""
    if not (a.words and b.words):
        return False
    if _starts_with_series(a.words):
        return a.words[:2] == b.words[1:3]
    return a.words[0] == b.words[0] or (abbreviates(a.words[0], b.words[0]) and a.words[1:3] == b.words[1:3])


def _starts_with_series(words: tuple[str, ...]) -> bool:
    """A mark such as `V4` or `o1`, which stands for a model without its brand."""
    return len(words) > 1 and len(words[0]) == 1 and words[0].isalpha() and words[1][0].isdigit()


def abbreviates(short: str, full: str) -> bool:
    return 1 < len(short) <= 3 and bool(re.match(".*".join(map(re.escape, short)), full))
