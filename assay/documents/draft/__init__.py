"""Someone's draft, in any of the forms that people write in, as sentences with their places."""

from pathlib import Path

from assay.documents.draft import formats
from assay.documents.draft.markdown import read_markdown
from assay.documents.draft.model import DraftSentence, DraftText, Paragraph
from assay.documents.text import decode
from assay.errors import UnreadableError
from assay.sources.local import sniff_form

__all__ = ["DraftSentence", "DraftText", "Paragraph", "read_draft"]

LONGEST_DRAFT = 2 * 2**20
OTHER_OFFICE_FILES = (".doc", ".odt", ".pptx", ".odp", ".xlsx", ".pages", ".key")


def read_draft(content: bytes, name: str) -> DraftText:
    """A table gives one statement a cell. Code blocks, comments, struck text and front matter make no claims."""
    suffix, form = Path(name).suffix.lower(), sniff_form(content, name)
    if suffix in OTHER_OFFICE_FILES or content.startswith(b"{\\rtf"):
        kind = suffix if suffix in OTHER_OFFICE_FILES else "rich text (RTF)"
        raise UnreadableError(f"{name} is a {kind} file, which cannot be read. Save it as .docx, PDF or text.")
    readers = {
        ".docx": formats.read_word,
        ".ipynb": formats.read_notebook,
        "pdf": formats.read_pdf_draft,
        "latex": formats.read_latex_draft,
        "html": formats.read_html,
        "arxiv-html": formats.read_html,
    }
    if reader := readers.get(suffix) or readers.get(form):
        return reader(content)
    if len(content) > LONGEST_DRAFT:
        raise UnreadableError(f"The draft is larger than the limit of {LONGEST_DRAFT // 2**20} MB. Split it.")
    return read_markdown(decode(content), is_plain=form != "markdown")
