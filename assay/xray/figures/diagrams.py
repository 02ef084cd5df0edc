"""Boxes in rows, joined by right-angled arrows: the block diagram with its zooms, and the step-through."""

from collections.abc import Collection
from dataclasses import dataclass

from assay.render.charts import Canvas, wrap
from assay.render.charts.canvas import Point
from assay.xray.figures.specs import FILLS, FOCUS, TONES, WIDTH, Box, Diagram, Drawing, Frame, Layout, StepThrough
from assay.xray.labels import Labels, SpecError

MOST_ROWS, MOST_IN_A_ROW, MOST_ARROWS, MOST_FRAMES = 8, 8, 32, 9
SIZE, LINE, TRACK, LANE, EDGE = 13.0, 16, 7, 9, 8
WIDEST_BOX = 170


@dataclass(frozen=True, eq=False)
class _Placed:
    box: Box
    row: int
    column: int
    middle: float
    width: float
    lines: tuple[str, ...]


Link = tuple[_Placed, _Placed]


def draw_diagram(spec: Diagram, labels: Labels, _: object) -> Drawing:
    whole = _Sketch(spec, labels)
    frames = [Frame(svg=whole.svg())]
    for zoom in spec.zooms[: MOST_FRAMES - 1]:
        frames.append(Frame(label=whole.named(zoom.box).box.name, svg=_Sketch(zoom, labels).svg()))
    return Drawing(frames=frames, control="zoom" if spec.zooms else "none")


def draw_steps(spec: StepThrough, labels: Labels, _: object) -> Drawing:
    if not 2 <= len(spec.steps) <= MOST_FRAMES:
        raise SpecError(f"A step-through has 2 to {MOST_FRAMES} steps.")
    sketch = _Sketch(spec, labels)
    frames = [
        Frame(label=labels.checked(step.label), svg=sketch.svg([sketch.named(name) for name in step.boxes]))
        for step in spec.steps
    ]
    told = "; ".join(frame.label.rstrip(".。") for frame in frames)
    return Drawing(frames=frames, control="steps", statement=f"A figure steps through this: {told}.")


class _Sketch:
    """Arrows run in the gaps between rows, each on a track of its own, and round the side past other rows."""

    def __init__(self, layout: Layout, labels: Labels) -> None:
        rows = layout.rows
        if not 1 <= len(rows) <= MOST_ROWS or not all(1 <= len(row) <= MOST_IN_A_ROW for row in rows):
            raise SpecError(f"A diagram has 1 to {MOST_ROWS} rows of 1 to {MOST_IN_A_ROW} boxes.")
        if len(layout.arrows) > MOST_ARROWS:
            raise SpecError(f"A diagram has {MOST_ARROWS} arrows at most.")
        level = {box.name: number for number, row in enumerate(rows) for box in row}
        drops = [level.get(arrow.end, 0) - level.get(arrow.start, 0) for arrow in layout.arrows]
        self._margin = EDGE + LANE * sum(drop not in (0, 1) for drop in drops)
        self._boxes = [placed for number, row in enumerate(rows) for placed in self._place(row, number, labels)]
        if len(level) < len(self._boxes):
            raise SpecError("Two boxes have the same name.")
        self._links = list(dict.fromkeys((self.named(a.start), self.named(a.end)) for a in layout.arrows))
        self._heights = [14 + LINE * max(len(p.lines) for p in self._boxes if p.row == n) for n in range(len(rows))]
        # Gap n lies above row n.
        self._tracks: list[list[Link]] = [[] for _ in range(len(rows) + 1)]
        self._lanes = [link for link in self._links if self._needs_lane(link)]
        for link in sorted(filter(self._bends, self._links), key=self._track_order):
            for gap in {link[1].row, link[0].row + 1} if link in self._lanes else {link[1].row}:
                self._tracks[gap].append(link)

    def named(self, name: str) -> _Placed:
        if not (found := next((placed for placed in self._boxes if placed.box.name == name), None)):
            raise SpecError(f"There is no box named “{name}”.")
        return found

    def svg(self, focus: Collection[_Placed] = ()) -> str:
        canvas = Canvas(", ".join(placed.box.name for placed in self._boxes), WIDTH)
        for link in sorted(self._links, key=lambda link: link[1] in focus):
            canvas.arrow(*self._route(link), tone=FOCUS if link[1] in focus else "muted")
        for placed in self._boxes:
            top, height, role = self._top(placed.row), self._heights[placed.row], placed.box.role
            left = placed.middle - placed.width / 2
            if placed in focus:
                canvas.rect(
                    left - 3, top - 3, placed.width + 6, height + 6, fill=None, stroke=FOCUS, weight=3, radius=8
                )
            canvas.rect(left, top, placed.width, height, fill=FILLS[role], stroke=TONES[role], radius=5)
            for number, line in enumerate(placed.lines):
                y = top + height / 2 + LINE * (number - (len(placed.lines) - 1) / 2)
                canvas.text(placed.middle, y, line, size=SIZE, anchor="middle", bold=placed in focus)
        return canvas.svg(self._top(len(self._heights)))

    def _place(self, row: list[Box], number: int, labels: Labels) -> list[_Placed]:
        slot = min(WIDEST_BOX + 30, (WIDTH - 2 * self._margin) / len(row))
        width = slot - min(30, slot / 6)
        left = (WIDTH - slot * len(row)) / 2
        placed = []
        for column, box in enumerate(row):
            name = labels.checked(box.name)
            lines = wrap(name, width - 6, SIZE, most=3)
            if name.isascii() and not set(name.replace("-", " ").split()) <= set(
                " ".join(lines).replace("-", " ").split()
            ):
                raise SpecError(f"“{name}” is clipped in its box. Shorten it, or put fewer boxes in its row.")
            placed.append(_Placed(box, number, column, left + slot * (column + 0.5), width, tuple(lines)))
        return placed

    def _top(self, row: int) -> float:
        return sum(self._heights[:row]) + sum(map(self._gap, range(row + 1)))

    def _gap(self, number: int) -> float:
        is_outer = number in (0, len(self._heights))
        return EDGE if is_outer and not self._tracks[number] else 24 + TRACK * len(self._tracks[number])

    def _port(self, link: Link, side: int) -> float:
        """Where the arrow leaves (side 0) or enters (side 1) its box. Arrows keep the order of their far ends."""
        here = link[side]
        sharing = [other for other in self._links if other[side] == here and not _beside(other)]
        sharing.sort(key=lambda other: other[1 - side].middle)
        spacing = min(14, here.width / (len(sharing) + 1))
        return here.middle + spacing * (sharing.index(link) - (len(sharing) - 1) / 2)

    def _needs_lane(self, link: Link) -> bool:
        start, end = link
        if _beside(link) or end.row <= start.row:
            return not _beside(link)
        x = self._port(link, 0)
        return any(start.row < p.row < end.row and abs(p.middle - x) < p.width / 2 + 5 for p in self._boxes)

    def _bends(self, link: Link) -> bool:
        return link in self._lanes or (not _beside(link) and abs(self._port(link, 0) - self._port(link, 1)) > 14)

    def _track_order(self, link: Link) -> tuple[bool, float]:
        """Of the arrows that run the same way, the foremost turns first, so that they do not cross."""
        start, end = self._port(link, 0), self._port(link, 1)
        return end > start, -start if end > start else start

    def _track(self, gap: int, link: Link) -> float:
        return self._top(gap) - self._gap(gap) + 12 + TRACK * self._tracks[gap].index(link)

    def _route(self, link: Link) -> list[Point]:
        start, end = link
        if _beside(link):
            y, way = self._top(start.row) + self._heights[start.row] / 2, end.column - start.column
            return [(start.middle + way * start.width / 2, y), (end.middle - way * end.width / 2, y)]
        x0, y0 = self._port(link, 0), self._top(start.row) + self._heights[start.row]
        x1, y1 = self._port(link, 1), self._top(end.row)
        if not self._bends(link):
            return [(x0, y0), (x0, y1)]
        above = self._track(end.row, link)
        if link not in self._lanes:
            return [(x0, y0), (x0, above), (x1, above), (x1, y1)]
        below = self._track(start.row + 1, link)
        passed = [p for p in self._boxes if min(start.row + 1, end.row) <= p.row <= max(start.row, end.row - 1)]
        reach = max(abs(p.middle - WIDTH / 2) + p.width / 2 for p in passed) + LANE * (self._lanes.index(link) + 1)
        lane = WIDTH / 2 + (reach if x0 + x1 >= WIDTH else -reach)
        return [(x0, y0), (x0, below), (lane, below), (lane, above), (x1, above), (x1, y1)]


def _beside(link: Link) -> bool:
    return link[0].row == link[1].row and abs(link[0].column - link[1].column) == 1
