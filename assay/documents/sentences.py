"""Sentence boundaries in technical prose."""

import re
from functools import lru_cache

# Never the last word of a sentence.
_LEADING = frozenset(
    "eq eqs eqn eqns fig figs tab tabs tbl sec secs sect app appx alg thm lem prop def ch ref refs vol pp "  # noqa: SIM905
    "e.g i.e cf vs v.s viz approx resp incl w.r.t a.k.a i.i.d dr mr mrs ms prof st".split()
)
_ALSO_WORDS = frozenset({"ms", "app", "tab", "tabs", "prop"})  # in lower case
# The last word of a sentence only if a capital letter follows.
_AMBIGUOUS = frozenset(
    "al etc no nos p inc ltd co corp avg acc max min std dev est ca u.s ph.d "  # noqa: SIM905
    "jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
_PROTECTED = r"`[^`\n]+`|\$\$.{1,2000}?\$\$|(?<![\\\w])\$(?=\S)[^$\n]{1,600}(?<=\S)\$(?!\d)"
_CLOSERS = r"[\"'”’)\]*_」』）]*"
_BOUNDARY = re.compile(
    rf"(?P<protected>{_PROTECTED})|(?P<wide>[。！？]+[”’」』）)]*)|(?<![.!?])(?P<stop>[.!?]+){_CLOSERS}(?=\s)|\n\s*\n",
    re.S,
)
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"\s*(\S*)")
_LOWER_CASE_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*[,;:.]?$")
_INITIAL = re.compile(r"[A-Z]\.$")
_LABELLED = re.compile(r"\b(?:appendix|section|table|figure|model|option|stage|phase|of|in|and|to) [A-Z]$", re.I)
_ITEM_NUMBER = re.compile(r"\W*(?:\d{1,2}(?:\.\d+)*|[a-z])")


def split_sentences(text: str) -> list[str]:
    """Each sentence as written, without the space around it."""
    return [text[start:end] for start, end in sentence_spans(text)]


@lru_cache(maxsize=4096)
def sentence_spans(text: str) -> tuple[tuple[int, int], ...]:
    """Where each sentence starts and ends. Code spans and math are never split; a blank line always splits."""
    cuts = [0]
    for match in _BOUNDARY.finditer(text):
        if not match["protected"] and (not match["stop"] or _ends_sentence(text, cuts[-1], match)):
            cuts.append(match.end())
    spans = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return tuple(spans)


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following = _group(_NEXT_WORD.match(text, stop.end()), 1)
    if stop["stop"] != ".":
        return not following[:1].islower()
    before = text[max(start, stop.start() - 40) : stop.start()]
    word = _group(_LAST_WORD.search(before), 0)
    closed = stop.end() > stop.end("stop")
    if word.lower() in _LEADING and word not in _ALSO_WORDS and not closed:
        return False
    if word.lower() in _AMBIGUOUS:
        return following[:1].isupper()
    if _ITEM_NUMBER.fullmatch(before.strip()):
        return False
    if len(word) == 1 and word.isupper() and before[-2:-1] in ("", " ") and not _LABELLED.search(before):
        return not (_INITIAL.match(following) or _INITIAL.search(before[:-2]) or before.strip() == word)
    # A name such as `vLLM` may open a sentence; a plain lower-case word does not.
    return not _LOWER_CASE_WORD.match(following)


def _group(match: re.Match[str] | None, group: int) -> str:
    return match[group] if match else ""
