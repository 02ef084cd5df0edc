"""Finding the picture that belongs to a caption."""

import re
from itertools import pairwise

from assay.documents.pdf.captions import Caption
from assay.documents.pdf.headings import NUMBERED, USUAL
from assay.documents.pdf.layout import Body, is_wordy, lane
from assay.documents.pdf.page import Box, Line, Page, union

CAPTION_REACH, PANEL_GAP = 70, 40
LABEL_REACH = 14
PADDING = 3
SMALLEST_PICTURE = 24
LARGE_IMAGE = 100
SUBCAPTION = re.compile(r"\([a-z]\) ")


def lift_figure(page: Page, caption: Caption, others: list[Box], body: Body) -> Box | None:
    """Takes the picture and its labels off the page. `others` are the page's other captions and floats."""
    strip = lane(page, caption.box, others)
    for upwards in (True, False):
        room = _room(page, caption.box, strip, others, upwards, body)
        if picture := _picture(page, room, upwards, body):
            page.take(picture.padded(1))
            x0, y0, x1, y1 = picture.padded(PADDING)
            return Box(max(x0, room.x0), max(y0, room.y0), min(x1, room.x1), min(y1, room.y1))
    return None


def lift_bare_images(page: Page) -> list[Box]:
    """Pictures without a caption, as in blog posts and slides. One with text over it is a background."""
    return [
        image
        for image in page.images
        if min(image.width, image.height) >= LARGE_IMAGE and not any(image.holds(line.box) for line in page.lines)
    ]


def drop_chart_labels(page: Page, body: Body) -> None:
    """Removes the scattered words of drawings that have no caption."""
    for drawing, shapes in _clusters(page.artwork):
        area = drawing.padded(LABEL_REACH)
        inside = [line for line in page.lines if area.holds(line.box)]
        if shapes >= 20 and drawing.height > SMALLEST_PICTURE and sum(map(is_wordy, inside)) <= len(inside) / 5:
            labels = {line for line in inside if not line.prose and line.size < 0.9 * body.style.size}
            page.lines = [line for line in page.lines if line not in labels]


def _room(page: Page, caption: Box, strip: Box, others: list[Box], upwards: bool, body: Body) -> Box:
    """The space between the caption and the nearest text or float on one side of it."""
    panels = [box for box in page.artwork if box.height > 1.5 * body.style.size and box.width > 60]
    prose = [line.box for line in _main_text(page, strip, body) if not _is_framed(line, panels, page.bars, caption)]
    walls = [box for box in prose + others + page.heads if box.shared_width(strip) > 10]
    if upwards:
        top = max((box.y1 + 1 for box in walls if box.y < caption.y0), default=strip.y0)
        return Box(strip.x0, max(top, _top_of_wrap(page, caption, body)), strip.x1, caption.y0 - 1)
    bottom = min((box.y0 - 1 for box in walls if box.y > caption.y1), default=strip.y1)
    return Box(strip.x0, caption.y1 + 1, strip.x1, bottom)


def _top_of_wrap(page: Page, caption: Box, body: Body) -> float:
    """A figure that text flows around reaches little higher than that text."""
    beside = [line.box for line in page.lines if line.prose and line.box.shared_width(caption) < 0]
    if page.gutter or not any(box.shared_height(caption) > 0 for box in beside):
        return page.box.y0
    top = caption.y0
    for box in sorted(beside, key=lambda box: -box.y0):
        if 0 < top - box.y0 < 5 * body.style.size:
            top = box.y0
    return top - 3 * body.style.size


def _main_text(page: Page, strip: Box, body: Body) -> set[Line]:
    """Prose, headings, long lines in other type such as an abstract's, and whatever crosses the strip's edge."""
    text = {line for line in page.lines if line.prose or line.box.x0 < strip.x0 - 20 or line.box.x1 > strip.x1 + 20}
    for above, line in pairwise(page.lines):
        filled = above.box.width > 0.5 * strip.width and abs(above.box.x0 - line.box.x0) < 2 * line.size
        own_type = above.style.family == body.style.family and above.size >= 0.85 * body.style.size
        if filled and own_type and is_wordy(above) and line.follows(above, 1.6) and not SUBCAPTION.match(above.text):
            text.update((above, line))
    for line in page.lines:
        own_type = line.style.family == body.style.family and line.size >= body.style.size
        if own_type and line.style.bold and (NUMBERED.fullmatch(line.text) or USUAL.fullmatch(line.text)):
            text.add(line)
    return text


def _is_framed(line: Line, panels: list[Box], bars: list[Box], caption: Box) -> bool:
    """Sentences inside a drawn box, such as a prompt shown as a figure."""
    beside = [bar for bar in bars if bar.y0 < line.box.y < bar.y1]
    walled = any(bar.x < line.box.x0 for bar in beside) and any(bar.x > line.box.x1 for bar in beside)
    return walled or any(panel.holds(line.box) and not panel.holds(caption) for panel in panels)


def _picture(page: Page, room: Box, upwards: bool, body: Body) -> Box | None:
    shapes = [_within(box, room) for box in page.artwork if room.holds(box)]
    lines = [line for line in page.lines if room.holds(line.box)]
    labels = [line.box for line in lines] + [word.box for word in page.sideways if room.holds(word.box)]

    def span(box: Box) -> tuple[float, float]:
        """Its near and far distance from the caption."""
        return (room.y1 - box.y1, room.y1 - box.y0) if upwards else (box.y0 - room.y0, box.y1 - room.y0)

    reach = 0.0
    for near, far in sorted(map(span, shapes + labels)):
        if near > (reach + PANEL_GAP if reach else CAPTION_REACH):
            break
        reach = max(reach, far)
    shapes = [box for box in shapes if span(box)[0] <= reach]
    if not shapes or union(shapes).height < SMALLEST_PICTURE / 2:
        return None
    picture = union(shapes)
    depth = span(picture)[1]
    # Past the drawing, only small type is part of it: anything else is a heading or an equation.
    text = {
        line.box for line in lines if line.size >= 0.97 * body.style.size and line.style.family == body.style.family
    }
    for label in sorted(labels, key=span):
        near, far = span(label)
        close = near < depth or (near < depth + LABEL_REACH and label not in text)
        stamp = label.height > 150 and label.shared_width(picture) < -LABEL_REACH
        if close and not stamp:
            picture, depth = union([picture, label]), max(depth, far)
    return picture


def _within(box: Box, room: Box) -> Box:
    return Box(max(box.x0, room.x0), max(box.y0, room.y0), min(box.x1, room.x1), min(box.y1, room.y1))


def _clusters(shapes: list[Box]) -> list[tuple[Box, int]]:
    """Shapes that overlap vertically, and how many each cluster has."""
    clusters: list[tuple[Box, int]] = []
    for shape in sorted(shapes, key=lambda box: box.y0):
        if clusters and shape.y0 <= clusters[-1][0].y1 + 2:
            clusters[-1] = (union([clusters[-1][0], shape]), clusters[-1][1] + 1)
        else:
            clusters.append((shape, 1))
    return clusters
