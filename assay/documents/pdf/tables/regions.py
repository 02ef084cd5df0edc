"""Where the tables stand on a page, and which caption and notes belong to each."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from assay.documents.pdf.captions import Caption
from assay.documents.pdf.headings import NUMBERED
from assay.documents.pdf.layout import Body, is_wordy, lane
from assay.documents.pdf.page import Box, Line, Page, Word, around, union
from assay.documents.tables import is_number

NARROWEST = 50
CAPTION_REACH = 48
MOST_RULES = 600
"""A page with more is a drawing."""
NOTE = re.compile(r"\([a-z]\) |[*†‡§¶⋆★]|\^\w|(Notes?|Source)\b")
LISTING = re.compile(r"(Algorithm|Listing) \d")
LIST_LABEL = re.compile(r"\[\w+\]|\(?\w{1,3}[.):]|\W")


@dataclass(eq=False)
class Region:
    box: Box
    caption: Caption | None = None
    words: list[Word] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    bars: list[Box] = field(default_factory=list)
    notes: list[list[Line]] = field(default_factory=list)


def lift_captioned(page: Page, captions: list[Caption], body: Body) -> list[Region]:
    """Takes the tables that have captions off the page."""
    wanting = [caption for caption in captions if caption.is_table]
    if not wanting:
        return []
    frames = _frames(page, captions)
    regions = _match(page, wanting, frames, captions)
    regions += _further_parts(page, regions, frames, captions)
    lifted = [_lift(page, region, body) for region in regions]
    for caption in wanting:
        if all(region.caption is not caption for region in lifted):
            strip = lane(page, caption.box, [other.box for other in captions if other is not caption])
            runs = [_run_box(page, run, captions) for run in _runs(page, strip, captions)]
            lifted += [_lift(page, region, body) for region in _match(page, [caption], runs, captions)]
    return lifted


def lift_uncaptioned(page: Page, body: Body) -> list[Region]:
    """With no caption to vouch for it, a table must look the part."""
    lifted = [
        _lift(page, Region(frame), body)
        for frame in _frames(page, [])
        if _is_tabular(_rows(page, frame), ruled=True) and not _is_drawing(page, frame)
    ]
    x0, y0, x1, y1 = page.box
    for strip in [Box(x0, y0, page.gutter, y1), Box(page.gutter, y0, x1, y1)] if page.gutter else [page.box]:
        for run in _runs(page, strip, []):
            box = _run_box(page, run, [])
            if _is_tabular(run, ruled=False) and not _is_drawing(page, box):
                lifted.append(_lift(page, Region(box), body))
    return lifted


def _rows(page: Page, area: Box) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted((line for line in page.lines if area.holds(line.box)), key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.7 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _cells(row: list[Line]) -> list[str]:
    pieces = sorted((piece for line in row for piece in line.pieces(0.7)), key=lambda piece: piece[0].box.x0)
    return [" ".join(word.text for word in piece) for piece in pieces]


def _is_parted(row: list[Line]) -> bool:
    return not all(line.prose for line in row) and len(_cells(row)) > 1


def _has_figures(row: list[Line]) -> bool:
    return _is_parted(row) and any(is_number(cell) and not LIST_LABEL.fullmatch(cell) for cell in _cells(row)[1:])


def _is_tabular(rows: list[list[Line]], *, ruled: bool) -> bool:
    if not rows or LISTING.match(rows[0][0].text):
        return False
    words = [word for row in rows for line in row for word in line.words]
    parted = [row for row in rows if _is_parted(row) and not LIST_LABEL.fullmatch(_cells(row)[0])]
    if ruled:
        return len(parted) >= max(2, 0.4 * len(rows)) and 2 * sum(word.style.mono for word in words) < len(words)
    symbols = sum(word.style.math or word.style.mono or word.text == "=" for word in words)
    figures = sum(map(_has_figures, parted))
    headed = all(line.style.bold for line in rows[0]) and max((len(_cells(row)) for row in parted), default=0) > 2
    enough = figures >= max(1, len(rows) / 4) if headed else len(parted) > 2 and figures >= max(2, len(rows) / 2)
    return enough and symbols < 0.2 * len(words)


def _is_drawing(page: Page, area: Box) -> bool:
    """A chart has rules and numbers too, but most of its shapes have no text on them."""
    boxes = [line.box for line in page.lines if area.holds(line.box)]
    shapes = [shape for shape in page.artwork if area.holds(shape) and min(shape.width, shape.height) > 3.5]
    bare = sum(
        all(shape.shared_height(box) <= 0 or shape.shared_width(box) <= 0 for box in boxes) for shape in shapes[:99]
    )
    return bare > max(4, len(shapes[:99]) / 2)


def _frames(page: Page, captions: list[Caption]) -> list[Box]:
    """Areas marked out by rules of one length, with nothing between them that a table would not hold."""
    rules = [rule for rule in page.rules if rule.width >= NARROWEST]
    families: list[list[Box]] = []
    for rule in sorted(rules, key=lambda box: -box.width)[:MOST_RULES]:
        family = next((f for f in families if abs(f[0].x0 - rule.x0) < 4 and abs(f[0].x1 - rule.x1) < 4), None)
        if family:
            family.append(rule)
        else:
            families.append([rule])
    frames: list[Box] = []
    for family in families:
        family = sorted((r for r in family if not any(f.padded(1).holds(r) for f in frames)), key=lambda box: box.y)
        stacks = [family[:1]] if family else []
        for above, rule in pairwise(family):
            if _ends_table(page, union(stacks[-1]), Box(rule.x0, above.y, rule.x1, rule.y), captions):
                stacks.append([])
            stacks[-1].append(rule)
        grown = (_with_outer_rows(page, union(stack), [c.box for c in captions] + frames) for stack in stacks)
        frames += [frame for frame in grown if len(_rows(page, frame)) >= 1 and frame.height > 8]
    return frames


def _ends_table(page: Page, so_far: Box, band: Box, captions: list[Caption]) -> bool:
    if any(band.shared_width(caption.box) > 0 and band.y0 < caption.box.y < band.y1 for caption in captions):
        return True
    lines = [line for line in page.lines if band.y0 < line.box.y < band.y1 and band.shared_width(line.box) > 4]
    if not lines:
        return band.height > 7
    if any(line.prose and (line.box.x0 < band.x0 - 8 or line.box.x1 > band.x1 + 8) for line in lines):
        return True
    rows = _rows(page, band)
    scored = [row for row in _rows(page, so_far) if _has_figures(row)]
    if len(scored) >= 2 and any(_is_heading(row, scored) for row in rows):
        return True
    paragraph = sum(all(line.prose for line in row) and len(row) == 1 for row in rows)
    blank = max(b - a for a, b in pairwise([band.y0, *(row[0].box.y for row in rows), band.y1]))
    to_come = Box(band.x0, band.y1, band.x1, band.y1 + 2 * CAPTION_REACH)
    among_figures = any(sum(map(_has_figures, _rows(page, area))) >= 2 for area in (so_far, to_come))
    return (paragraph >= 2 and among_figures) or (blank > 60 and not any(map(_is_parted, rows)))


def _with_outer_rows(page: Page, frame: Box, walls: list[Box]) -> Box:
    """Not every table has a rule above its first row and below its last."""
    above = _rows(page, Box(frame.x0, page.box.y0, frame.x1, frame.y0))[::-1]
    below = _rows(page, Box(frame.x0, frame.y1, frame.x1, page.box.y1))
    largest = max((line.size for line in page.lines if frame.holds(line.box)), default=math.inf)
    for rows in (above, below):
        reach = frame
        for row in rows:
            box, size = around(row), row[0].size
            gap, wider = -box.shared_height(reach), union([reach, box])
            if gap > 1.8 * size or wider.width > frame.width + 3 * size or NOTE.match(row[0].text):
                break
            if any(wider.holds(wall) or wall.holds(box) for wall in walls) or _is_text(row, largest):
                break
            if not _is_parted(row) and (box.width > 0.4 * frame.width or gap > 1.2 * size):
                break
            spills = (
                reach == frame
                and gap < 0.45 * size
                and not any(
                    rule.shared_height(frame.padded(1)) > 0 and abs(rule.y - box.y) < 1.2 * size for rule in page.rules
                )
            )
            reach = wider
            if _is_parted(row) or spills:  # a cell's extra line
                frame = reach
    turned = (word.box for word in page.sideways if frame.x0 < word.box.x < frame.x1)
    return union([frame, *(box for box in turned if box.y0 < frame.y0 < box.y1 + 8)])


def _is_text(row: list[Line], table_size: float) -> bool:
    """A sentence or a heading."""
    line = row[0]
    if len(row) > 1 or len(_cells(row)) > 2:
        return False
    return (
        line.prose
        or is_wordy(line)
        or line.size > 1.05 * table_size
        or bool(line.style.bold and NUMBERED.fullmatch(line.text))
    )


def _runs(page: Page, strip: Box, captions: list[Caption]) -> list[list[list[Line]]]:
    """Rows of separate cells, one under another. A row of one cell may stand between two of them."""
    runs: list[list[list[Line]]] = [[]]
    for row in _rows(page, strip):
        run, line = runs[-1], row[0]
        if run:
            top = run[-1][0].baseline
            parted = any(top < c.box.y < line.baseline and strip.holds(c.box) for c in captions)
            if (
                parted
                or line.baseline - top > 3.2 * line.size
                or all(line.prose for line in row)
                or _is_heading(row, run)
            ):
                runs.append(run := [])
        if run or _is_parted(row):
            run.append(row)
    for run in runs:
        while run and not _is_parted(run[-1]):
            run.pop()
    return [run for run in runs if sum(map(_is_parted, run)) >= 2]


def _is_heading(row: list[Line], run: list[list[Line]]) -> bool:
    return not _is_parted(row) and row[0].size > 1.2 * max(line.size for line in run[0])


def _run_box(page: Page, run: list[list[Line]], captions: list[Caption]) -> Box:
    return _with_outer_rows(page, around(line for row in run for line in row), [caption.box for caption in captions])


def _distance(page: Page, box: Box, frame: Box, captions: list[Caption]) -> float | None:
    """None if the two are too far apart to belong together, or something stands between."""
    gap = -box.shared_height(frame)
    aside = max(0, -box.shared_width(frame))  # a short caption under two tables may overlap neither
    if not -4 < gap < CAPTION_REACH or aside > 2 * CAPTION_REACH or (aside and not lane(page, box, []).holds(frame)):
        return None
    between = Box(max(box.x0, frame.x0), min(box.y1, frame.y1), min(box.x1, frame.x1), max(box.y0, frame.y0))
    walls = [line.box for line in page.lines if line.prose and not NOTE.match(line.text)] + [c.box for c in captions]
    blocked = any(between.y0 < wall.y < between.y1 and between.shared_width(wall) > 0 for wall in walls)
    return None if blocked else gap + (CAPTION_REACH if aside else 0)


def _match(page: Page, wanting: list[Caption], frames: list[Box], captions: list[Caption]) -> list[Region]:
    """A caption between two tables waits until its neighbours have chosen."""
    options: dict[Caption, dict[Box, float]] = defaultdict(dict)
    for caption in wanting:
        for frame in frames:
            if (gap := _distance(page, caption.box, frame, captions)) is not None:
                options[caption][frame] = gap + (CAPTION_REACH if _is_drawing(page, frame) else 0)

    def sides(caption: Caption) -> int:
        return len({frame.y < caption.box.y for frame in options[caption]})

    regions = []
    while options := {caption: choices for caption, choices in options.items() if choices}:
        caption = min(options, key=lambda one: (sides(one), min(options[one].values())))
        choices = options.pop(caption)
        frame = min(choices, key=lambda box: (round(choices[box] / 8), -box.shared_width(caption.box)))
        regions.append(Region(frame, caption))
        for others in options.values():
            others.pop(frame, None)
    return regions


def _further_parts(page: Page, regions: list[Region], frames: list[Box], captions: list[Caption]) -> list[Region]:
    """Tables that share a caption with the one beside, above or below them."""
    found = list(regions)
    for region in found:
        for frame in frames:
            if any(other.box.holds(frame) for other in found) or not region.caption:
                continue
            strip = lane(page, region.caption.box, [c.box for c in captions if c is not region.caption])
            beside = frame.shared_height(region.box) > 0 and strip.holds(frame)
            gap = _distance(page, region.box, frame, captions)
            in_figure = any(not c.is_table and _distance(page, c.box, frame, captions) is not None for c in captions)
            joined = beside or (gap is not None and gap < CAPTION_REACH / 2)
            if (
                joined
                and not in_figure
                and _is_tabular(_rows(page, frame), ruled=True)
                and not _is_drawing(page, frame)
            ):
                found.append(Region(frame, region.caption))
    return found[len(regions) :]


def _lift(page: Page, region: Region, body: Body) -> Region:
    area = region.box.padded(1.5)
    region.rules = [rule for rule in page.rules if area.holds(rule)]
    region.bars = [bar for bar in page.bars if area.x0 < bar.x < area.x1 and area.shared_height(bar) > 0]
    region.words = page.take(area)
    region.notes = _lift_notes(page, region, body)
    return region


def _lift_notes(page: Page, region: Region, body: Body) -> list[list[Line]]:
    box = region.box
    notes: list[list[Line]] = []
    bottom = box.y1
    for row in _rows(page, Box(box.x0, box.y1, box.x1, page.box.y1)):
        line = Line([word for part in sorted(row, key=lambda part: part.box.x0) for word in part.words], page.number)
        marked, small = NOTE.match(line.text), line.size < 0.94 * body.style.size
        carries_on = notes and line.size == notes[-1][-1].size and line.box.y0 - bottom < 0.45 * line.size
        if line.box.y0 - bottom > 1.3 * line.size or not (marked or carries_on or (small and is_wordy(line))):
            break
        if marked or not notes:
            notes.append([])
        notes[-1].append(line)
        bottom = line.box.y1
        page.lines = [other for other in page.lines if other not in row]
    return notes
