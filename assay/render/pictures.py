"""A report's pictures as files."""

import base64

from assay.evidence.report import Code, Picture, Report
from assay.render.folder import safe_name

CSS_PIXELS_A_DOT = 0.52  # crops are made at 200 DPI


def picture_bytes(picture: Picture) -> bytes:
    return picture.svg.encode() or base64.b64decode(picture.png)


def crop_width(picture: Picture) -> int:
    """In CSS pixels, about as large as it stood in its paper. A PNG's header gives its width."""
    return round(int.from_bytes(picture_bytes(picture)[16:20]) * CSS_PIXELS_A_DOT)


def picture_path(picture: Picture) -> str:
    return f"figures/{safe_name(picture.name)}.{'svg' if picture.svg else 'png'}"


def picture_files(report: Report) -> dict[str, bytes]:
    """The files that the Markdown's images point to."""
    return {picture_path(picture): picture_bytes(picture) for picture in pictures_in(report)}


def pictures_in(report: Report) -> list[Picture]:
    blocks = (block for section in report.sections for block in section.blocks)
    parts = (part for block in blocks for part in (block.beside if isinstance(block, Code) else [block]))
    return [part for part in parts if isinstance(part, Picture)]
