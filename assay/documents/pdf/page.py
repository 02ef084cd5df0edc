"""What stands on a page. Lengths are in points, and y grows downwards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, Protocol

CELL_GAP = 0.9
"""In ems. Justified text seldom stretches a space this far."""


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.y0 + self.y1) / 2

    def shared_width(self, other: "Box") -> float:
        """Negative for a gap."""
        return min(self.x1, other.x1) - max(self.x0, other.x0)

    def shared_height(self, other: "Box") -> float:
        """Negative for a gap."""
        return min(self.y1, other.y1) - max(self.y0, other.y0)

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre is inside."""
        return self.x0 <= other.x <= self.x1 and self.y0 <= other.y <= self.y1

    def padded(self, by: float) -> "Box":
        return Box(self.x0 - by, self.y0 - by, self.x1 + by, self.y1 + by)

    def turned(self, quarters: int) -> "Box":
        """Turned clockwise about the origin."""
        box = self
        for _ in range(quarters % 4):
            box = Box(-box.y1, box.x0, -box.y0, box.x1)
        return box


class Boxed(Protocol):
    @property
    def box(self) -> Box: ...


def union(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def around(things: Iterable[Boxed]) -> Box:
    return union(thing.box for thing in things)


class Style(NamedTuple):
    family: str
    size: float
    bold: bool
    italic: bool
    mono: bool
    math: bool
    tall: bool
    """A large bracket or operator."""


@dataclass(slots=True, eq=False)
class Word:
    text: str
    box: Box
    baseline: float
    style: Style
    index: int = 0
    """Its place in the order the page was drawn, which keeps a table cell's words together."""
    upright: bool = True
    small_capitals: bool = False


class Line:
    """Words drawn one after another along a baseline: a line of prose, or a whole table row."""

    __slots__ = ("baseline", "box", "page", "prose", "style", "text", "words")

    def __init__(self, words: list[Word], page: int) -> None:
        self.words, self.page = words, page
        self.text = " ".join(word.text for word in words)
        self.box = around(words)
        self.style = commonest_style(words)
        self.baseline = next(word.baseline for word in words if word.style == self.style)
        self.prose = False
        """Whether it belongs to a paragraph of the main text."""

    @property
    def size(self) -> float:
        return self.style.size

    @property
    def in_capitals(self) -> bool:
        return self.text.isupper() or self.words[-1].small_capitals or any(w.small_capitals for w in self.words[:2])

    def pieces(self, gap: float = CELL_GAP) -> list[list[Word]]:
        """Its words, parted wherever a space is wider than `gap` ems."""
        pieces = [[self.words[0]]]
        for left, right in pairwise(self.words):
            if right.box.x0 - left.box.x1 > gap * self.size:
                pieces.append([])
            pieces[-1].append(right)
        return pieces

    def follows(self, above: "Line", leading: float) -> bool:
        """Whether it is the next line down, at most `leading` ems away."""
        drop = self.baseline - above.baseline
        return 0.5 * self.size < drop <= leading * self.size and self.box.shared_width(above.box) > 0


def commonest_style(words: Iterable[Word]) -> Style:
    weights: Counter[Style] = Counter()
    for word in words:
        weights[word.style] += len(word.text)
    return max(weights, key=weights.__getitem__)


class Anchor(NamedTuple):
    """A link to the web."""

    url: str
    box: Box


@dataclass(slots=True, eq=False)
class Page:
    number: int
    box: Box
    lines: list[Line]
    sideways: list[Word] = field(default_factory=list)
    """Text at an angle: axis titles, margin stamps, turned table labels."""
    rules: list[Box] = field(default_factory=list)
    """Horizontal strokes."""
    bars: list[Box] = field(default_factory=list)
    """Vertical strokes."""
    artwork: list[Box] = field(default_factory=list)
    """Everything visible that is not text."""
    images: list[Box] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    turns: int = 0
    """Quarter turns that were applied to bring the text upright."""
    shown_turns: int = 0
    """Quarter turns that a viewer applies."""
    heads: list[Box] = field(default_factory=list)
    """Where running heads stood, which a crop must leave out."""
    unmapped: int = 0
    """How many glyphs stand for no known letter."""
    gutter: float | None = None
    """Where a page of two columns divides."""

    def as_shown(self, box: Box) -> tuple[float, float, float, float]:
        """A box in the coordinates that viewers and `crop` use."""
        back = self.shown_turns - self.turns
        sheet, (x0, y0, x1, y1) = self.box.turned(back), box.turned(back)
        return round(x0 - sheet.x0, 1), round(y0 - sheet.y0, 1), round(x1 - sheet.x0, 1), round(y1 - sheet.y0, 1)

    def take(self, area: Box) -> list[Word]:
        """Lifts everything in the area off the page, and returns the words."""
        taken = [word for word in self.sideways if area.holds(word.box)]
        self.sideways = [word for word in self.sideways if not area.holds(word.box)]
        kept = []
        for line in self.lines:
            outside = line.words
            if area.shared_height(line.box) > 0:
                taken += [word for word in line.words if area.holds(word.box)]
                outside = [word for word in line.words if not area.holds(word.box)]
            if outside:
                kept.append(line if len(outside) == len(line.words) else Line(outside, self.number))
        self.lines = kept
        self.rules = [box for box in self.rules if not area.holds(box)]
        self.artwork = [box for box in self.artwork if not area.holds(box)]
        self.images = [box for box in self.images if not area.holds(box)]
        return sorted(taken, key=lambda word: word.index)


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int
