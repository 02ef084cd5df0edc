"""A paper, read from the first of its forms that has a body."""

from collections.abc import Sequence

from assay.documents.model import Document
from assay.documents.reader import read_document
from assay.errors import AssayError, FetchError, NotFoundError, UnreadableError
from assay.settings import PaperForm
from assay.sources.arxiv import Record
from assay.sources.http import Fetcher
from assay.sources.papers import fetch_paper
from assay.sources.source import Source

# With fewer characters of body than this, a form is probably a failed conversion or a wrapper around a PDF.
THIN = 600


def load_paper(
    fetcher: Fetcher,
    typed: str,
    *,
    forms: Sequence[PaperForm] | None = None,
    record: Record | None = None,
    trusted: bool = True,
) -> tuple[Source, Document]:
    """For an arXiv id or link, another link, or a local file or folder.

    `record` saves asking arXiv's catalogue. Pass `trusted=False` for a link that a source gave, not the user.
    """
    misses: list[AssayError] = []
    thin: list[tuple[Source, Document]] = []
    for source in fetch_paper(fetcher, typed, forms=forms, record=record, trusted=trusted):
        if isinstance(source, AssayError):
            misses.append(source)
            continue
        try:
            document = read_document(fetcher.store, source)
        except UnreadableError as error:
            misses.append(error)
            continue
        named = {"title": source.title or document.title, "authors": source.authors or tuple(document.authors)}
        paper = source.model_copy(update=named), document
        if _body(document) >= THIN:
            return paper
        if _body(document):
            thin.append(paper)
        else:
            misses.append(UnreadableError(f"Its {source.form} form has no text in its body."))
    if thin and not any(isinstance(miss, FetchError) for miss in misses):
        return max(thin, key=lambda paper: _body(paper[1]))
    raise _most_telling(typed, misses)


def _body(document: Document) -> int:
    prose = sum(len(passage.text) for passage in document.passages if passage.kind != "abstract")
    return prose + sum(len(cell) for table in document.tables for row in table.rows for cell in row)


def _most_telling(typed: str, misses: list[AssayError]) -> AssayError:
    """A form that could not be asked for may well exist, so a fault outranks an absence."""
    if faults := [miss for miss in misses if isinstance(miss, FetchError)]:
        return FetchError(f"Could not fetch the paper {typed}: {faults[0]}")
    if unreadable := [miss for miss in misses if isinstance(miss, UnreadableError)]:
        return UnreadableError(f"Cannot read {typed}. {unreadable[-1]}")
    return NotFoundError(f"arXiv has no files for {typed}. Check the id, or give the paper as a file.")
