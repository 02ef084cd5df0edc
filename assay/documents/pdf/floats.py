"""Lifting tables and figures off the pages, so that only running text is left."""

from dataclasses import dataclass, field

from assay.documents.pdf.captions import CONTINUED, Caption, lift_captions
from assay.documents.pdf.figures import drop_chart_labels, lift_bare_images, lift_figure
from assay.documents.pdf.layout import Body
from assay.documents.pdf.page import Box, Page, union
from assay.documents.pdf.spelling import Speller
from assay.documents.pdf.tables.grid import Grid, read_grid
from assay.documents.pdf.tables.regions import Region, lift_captioned, lift_uncaptioned


@dataclass(eq=False)
class Float:
    """A table if it has a grid. Otherwise a figure, or a table that is only a picture."""

    page: Page
    box: Box
    label: str = ""
    caption: str = ""
    grid: Grid | None = None
    notes: list[str] = field(default_factory=list)
    picture: Box | None = None
    unread_table: bool = False


def lift_floats(pages: list[Page], body: Body, speller: Speller) -> list[list[Float]]:
    """Each page's floats, top to bottom. A table that runs over several pages stands on its first."""
    lifted: list[list[Float]] = []
    unfinished = None
    for page in pages:
        floats = sorted(_lift(page, body, speller), key=lambda one: (round(one.box.y0 / 20), one.box.x0))
        last = floats[-1] if floats else None
        if unfinished and floats and _carry_over(unfinished, floats[0]):
            floats.pop(0)
        reaches_foot = last and last.grid and not any(line.prose and line.box.y > last.box.y1 for line in page.lines)
        unfinished = (floats[-1] if floats else unfinished) if reaches_foot else None
        lifted.append(floats)
    return lifted


def _lift(page: Page, body: Body, speller: Speller) -> list[Float]:
    captions = lift_captions(page, body.leading)
    regions = lift_captioned(page, captions, body)
    floats = [_table(page, region, speller) for region in regions]
    for caption in captions:
        if all(region.caption is not caption for region in regions):
            others = [other.box for other in captions if other is not caption] + [one.box for one in floats]
            floats.append(_figure(page, caption, lift_figure(page, caption, others, body), speller))
    floats += [_table(page, region, speller) for region in lift_uncaptioned(page, body)]
    floats += [Float(page, image, picture=image) for image in lift_bare_images(page)]
    drop_chart_labels(page, body)
    return floats


def _table(page: Page, region: Region, speller: Speller) -> Float:
    caption, grid = region.caption, read_grid(region, speller)
    return Float(
        page,
        union([region.box, caption.box]) if caption else region.box,
        label=caption.label if caption else "",
        caption=speller.join(caption.texts) if caption else "",
        grid=grid,
        notes=[speller.join(line.text for line in note) for note in region.notes],
        picture=region.box,
        unread_table=grid is None,
    )


def _figure(page: Page, caption: Caption, picture: Box | None, speller: Speller) -> Float:
    box = union([picture, caption.box]) if picture else caption.box
    return Float(page, box, caption.label, speller.join(caption.texts), picture=picture, unread_table=caption.is_table)


def _carry_over(table: Float, rest: Float) -> bool:
    """Adds `rest` to the table at the foot of the page before, if it is the remainder of it."""
    if not table.grid or not rest.grid or table.grid.width != rest.grid.width:
        return False
    if any(line.box.y < rest.box.y0 and not CONTINUED.search(line.text) for line in rest.page.lines):
        return False
    if table.label and rest.label and table.label != rest.label:
        return False
    table.grid.extend(rest.grid)
    table.label, table.caption = table.label or rest.label, table.caption or rest.caption
    table.notes += rest.notes
    return True
