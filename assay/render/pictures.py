"""A report's pictures as files."""

import base64

from assay.evidence.report import Picture, Report
from assay.render.folder import safe_name


def picture_bytes(picture: Picture) -> bytes:
    return picture.svg.encode() or base64.b64decode(picture.png)


def picture_path(picture: Picture) -> str:
    return f"figures/{safe_name(picture.name)}.{'svg' if picture.svg else 'png'}"


def picture_files(report: Report) -> dict[str, bytes]:
    """The files that the Markdown's images point to."""
    pictures = (block for section in report.sections for block in section.blocks if isinstance(block, Picture))
    return {picture_path(picture): picture_bytes(picture) for picture in pictures}
