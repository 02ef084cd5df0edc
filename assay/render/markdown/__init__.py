"""The report as Markdown. `assay.render.markdown.reader` reads it back."""

from assay.render.markdown.writer import to_markdown
from assay.render.pictures import picture_files

__all__ = ["picture_files", "to_markdown"]
