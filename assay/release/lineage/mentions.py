"""What a release's own card or paper says about other models."""

import re
from functools import cached_property
from typing import Literal

from assay.documents.model import Document
from assay.sources.model_names import parse_name

Mention = Literal["succeeds", "derives", "compares", "names"]

_SUCCEEDS = (
    r"predecessors?|successor (?:to|of)|our (?:previous|prior|earlier|last)"
    r"|previous (?:version|generation|release|model)"
    r"|(?:updated?|upgraded?|improved|new|next) (?:version|iteration|generation) (?:of|to)|upgrade (?:of|to|over|from)"
    r"|follow-up to|builds? (?:up)?on|replaces|上一代|前代"
)
_DERIVES = (
    r"based on|buil(?:t|ding) (?:up)?on|atop|on top of|(?:fine-?tuned|initiali[sz]ed|derived|distilled|trained) from"
    r"|fine-?tuned? (?:version )?of|基于"
)
# The name must follow its cue closely, within one sentence.
_GAP = r"(?:(?![.;] )[^\n]){0,40}?"
_MODEL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-_.][A-Za-z0-9]+)+|[A-Za-z]+\d+")
_NAMED_PREDECESSOR = re.compile(rf"(?:{_SUCCEEDS}){_GAP}\b({_MODEL_NAME.pattern})", re.I)
_BUILD_WORDS = re.compile(r"(?:\d+x)?[ae]?[\d.]+[bmt]\d?")
_DASHES = str.maketrans("‐‑‒–", "----")


class Mentions:
    def __init__(self, *documents: Document) -> None:
        passages = (p.text for document in documents for p in document.passages if p.kind != "code")
        self._prose = "\n".join(passages).translate(_DASHES)
        self._labels = list(dict.fromkeys(label.translate(_DASHES) for d in documents for label in _table_labels(d)))
        self._said: dict[str, Mention | None] = {}

    def of(self, model_id: str) -> Mention | None:
        """The strongest thing said of this model's generation, in any size or variant."""
        stem = _stem(model_id)
        if stem not in self._said:
            self._said[stem] = self._strongest(stem)
        return self._said[stem]

    def sentences(self, model_id: str, most: int = 2) -> list[str]:
        pattern = re.compile(_stem(model_id), re.I)
        return [text[:400] for text in re.split(r"(?<=\.) |\n", self._prose) if pattern.search(text)][:most]

    @cached_property
    def compared(self) -> list[str]:
        """The names in its tables that could be a repo's."""
        names = (re.sub(r"\s*\(.*|[*†‡]", "", label).strip().replace(" ", "-") for label in self._labels)
        return list(dict.fromkeys(name for name in names if _MODEL_NAME.fullmatch(name)))

    def calls_predecessor(self, name: str) -> bool:
        """Also when the prose names only the series that this model belongs to."""
        words = parse_name(name).words
        named = (parse_name(found).words for found in _NAMED_PREDECESSOR.findall(self._prose))
        return any(len(series) > 1 and words[: len(series)] == series for series in named)

    def _strongest(self, stem: str) -> Mention | None:
        if not re.search(stem, self._prose, re.I):
            return "compares" if self._in_tables(stem) else None
        if re.search(rf"(?:{_SUCCEEDS}){_GAP}{stem}", self._prose, re.I):
            return "succeeds"
        if re.search(rf"(?:{_DERIVES}){_GAP}{stem}", self._prose, re.I):
            return "derives"
        return "compares" if self._in_tables(stem) else "names"

    def _in_tables(self, stem: str) -> bool:
        return re.search(stem, "\n".join(self._labels), re.I) is not None


def _table_labels(document: Document) -> list[str]:
    rows = (row for table in document.tables for row in [*table.header, *(row[:2] for row in table.rows)])
    return [label for row in rows for label in row if label]


def _stem(model_id: str) -> str:
    """A pattern for the name without its size and variant. `V2.1` may stand without its family."""
    name = parse_name(model_id)
    words = [w for w in name.words if not _BUILD_WORDS.fullmatch(w) and not parse_name(f"x-{w}").variant] or [
        name.family
    ]
    between = r"[-_ ]?(?:(?:[\d.]+[bm]|a[\d.]+b|instruct|chat|it)[-_ ])*"
    pattern = between.join(map(re.escape, words))
    if len(words) > 1 and re.fullmatch(r"[a-z]\d[\d.]*", words[1]):
        pattern = rf"(?:{re.escape(words[0])}[-_ ]?|(?<![a-z]-)){between.join(map(re.escape, words[1:]))}"
    ending = r"(?![a-z0-9]|\.\d)" if name.version else r"(?![a-z0-9]|[-_ ]?v?\d(?![\d.]*[bm]))"
    return rf"(?<![a-z0-9]){pattern}{ending}"
