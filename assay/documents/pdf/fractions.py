"""A small fraction within a line of text, as one word with a slash."""

import re
from itertools import takewhile

from assay.documents.pdf.page import Box, Word, around

ONE_TERM = re.compile(r"√?[\w.^′]+|\|[^|]+\||\([^()]+\)")
NUMBER_THEN_SYMBOL = re.compile(r"[\d.]+[^\d.^]")
SMALLER = 0.9

# In points.
THICKEST_BAR = 1.2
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
    above, below = (" ".join(word.text for word in half) for half in (upper, lower))
    above = above if ONE_TERM.fullmatch(above) else f"({above})"
    below = below if ONE_TERM.fullmatch(below) and not NUMBER_THEN_SYMBOL.match(below) else f"({below})"
    span = around([*upper, *lower])
    box = Box(span.x0, before.baseline - 0.75 * size, span.x1, before.baseline + 0.2 * size)
    word = Word(f"{above}/{below}", box, before.baseline, upper[0].style._replace(size=size), upper[0].index)
    return word, len(upper) + len(lower)
