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
        if joined and word.upright and word.style.size < SMALLER * joined[-1].style.size:
            heights = range(round(word.baseline), round(word.baseline + 0.6 * word.style.size) + 1)
            found = (_fraction(joined[-1], words[index : index + 16], bar) for y in heights for bar in bars.get(y, ()))
            word, count = next(filter(None, found), (word, 1))
        joined.append(word)
        index += count
    return joined


def _fraction(before: Word, words: list[Word], bar: Box) -> tuple[Word, int] | None:
    """With how many words it takes. An underline differs in that a fraction's bar stands above its line's baseline."""
    size = before.style.size
    if not (0.1 * size < before.baseline - bar.y < 0.45 * size and -SLACK < bar.x0 - before.box.x1 < size):
        return None

    def spanned(word: Word) -> bool:
        within = bar.x0 - SLACK < word.box.x0 and word.box.x1 < bar.x1 + SLACK
        return within and abs(word.baseline - bar.y) < size and word.style.size < SMALLER * size

    upper = list(takewhile(lambda word: spanned(word) and word.baseline < bar.y, words))
    lower = list(takewhile(lambda word: spanned(word) and word.baseline > bar.y, words[len(upper) :]))
    if not upper or not lower:
        return None
    span = around([*upper, *lower])
    box = Box(span.x0, before.baseline - 0.75 * size, span.x1, before.baseline + 0.2 * size)
    word = Word(_slashed(upper, lower), box, before.baseline, upper[0].style._replace(size=size), upper[0].index)
    return word, len(upper) + len(lower)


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
