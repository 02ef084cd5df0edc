"""Fractions, each as one word with a slash."""

import re
from dataclasses import replace
from itertools import takewhile

from assay.documents.pdf.page import Box, Word, around

ONE_TERM = re.compile(r"√?[\w.^′]+|\|[^|]+\||\([^()]+\)")
NUMBER_THEN_SYMBOL = re.compile(r"[\d.]+[^\d.^]")
SMALLER = 0.9

# In points.
THICKEST_BAR, THICKEST_DISPLAYED = 1.2, 2
SLACK = 1.5


def join_fractions(words: list[Word], shapes: list[Box]) -> list[Word]:
    """`words` are in the order they were drawn: the text before, the upper half, then the lower."""
    bars: dict[int, list[Box]] = {}
    for shape in shapes:
        if shape.height < THICKEST_BAR < shape.width:
            bars.setdefault(round(shape.y), []).append(shape)
    joined: list[Word] = []
    index = 0
    while index < len(words):
        word, count = words[index], 1
        if bars and word.upright:
            heights = range(round(word.baseline), round(word.baseline + 0.6 * word.style.size) + 1)
            found = (_fraction(joined[-1:], words[index : index + 16], bar) for y in heights for bar in bars.get(y, ()))
            word, count = next(filter(None, found), (word, 1))
        joined.append(word)
        index += count
    return joined


def _fraction(before: list[Word], words: list[Word], bar: Box) -> tuple[Word, int] | None:
    """With how many words it takes. An underline differs in that a fraction's bar stands above its line's baseline."""

    def spanned(word: Word) -> bool:
        within = bar.x0 - SLACK < word.box.x0 and word.box.x1 < bar.x1 + SLACK
        return within and abs(word.baseline - bar.y) < 1.5 * word.style.size

    def is_beside(word: Word) -> bool:
        size, gap = word.style.size, max(bar.x0 - word.box.x1, word.box.x0 - bar.x1)
        return 0.1 * size < word.baseline - bar.y < 0.45 * size and -SLACK < gap < size

    upper = list(takewhile(lambda word: spanned(word) and word.baseline < bar.y, words))
    lower = list(takewhile(lambda word: spanned(word) and word.baseline > bar.y, words[len(upper) :]))
    halves = [*upper, *lower]
    beside = next(filter(is_beside, [*before, *words[len(halves) :][:1]]), None) if upper and lower else None
    if beside is None:
        return None
    size = beside.style.size
    if any(word.style.size >= SMALLER * size for word in halves):
        # A full-size one may be part of a displayed equation, whose crop and brackets need its halves.
        is_in_prose = beside.text.isalpha() and len(beside.text) > 1 and not beside.style.math
        if not (is_in_prose and all(word.text.isdigit() for word in halves)):
            return None
    span = around(halves)
    box = Box(span.x0, beside.baseline - 0.75 * size, span.x1, beside.baseline + 0.2 * size)
    word = Word(_slashed(upper, lower), box, beside.baseline, upper[0].style._replace(size=size), upper[0].index)
    return word, len(halves)


def displayed_text(words: list[Word], shapes: list[Box]) -> str:
    """A displayed equation on one line, with what stands over and under each bar, or under a root, in brackets."""
    words, area = sorted(words, key=lambda word: word.index), around(words).padded(2 * SLACK)
    bars = (shape for shape in shapes if shape.height < THICKEST_DISPLAYED < shape.width and area.holds(shape))
    for bar in sorted(bars, key=lambda bar: bar.width):  # the innermost first
        within = [bar.x0 - SLACK < word.box.x0 and word.box.x1 < bar.x1 + SLACK for word in words]
        over = [inside and word.box.y < bar.y for inside, word in zip(within, words, strict=True)]
        under = [inside and word.box.y > bar.y for inside, word in zip(within, words, strict=True)]
        for middle in (n for n in range(1, len(words)) if under[n] and not under[n - 1]):
            start = middle - len(list(takewhile(bool, over[middle - 1 :: -1])))
            end = middle + len(list(takewhile(bool, under[middle:])))
            upper, lower = words[start:middle], words[middle:end]
            if words[middle - 1].text.endswith("√") and abs(words[middle - 1].box.x1 - bar.x0) < SLACK:
                start, text = middle - 1, f"{words[middle - 1].text}({' '.join(word.text for word in lower)})"
            elif upper and all(abs(around(half).x - bar.x) < 3 * SLACK for half in (upper, lower)):
                text = f"({_slashed(upper, lower)})"
            else:
                continue
            words[start:end] = [replace(words[start], text=text, box=around(words[start:end]))]
            break
    return " ".join(word.text for word in words)


def _slashed(upper: list[Word], lower: list[Word]) -> str:
    above, below = (" ".join(word.text for word in half) for half in (upper, lower))
    above = above if ONE_TERM.fullmatch(above) else f"({above})"
    below = below if ONE_TERM.fullmatch(below) and not NUMBER_THEN_SYMBOL.match(below) else f"({below})"
    return f"{above}/{below}"
