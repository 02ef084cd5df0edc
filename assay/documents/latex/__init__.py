"""LaTeX source to a Document: unpack, expand, parse, then walk the body."""

from assay.documents.latex.archive import open_archive
from assay.documents.latex.authors import read_authors
from assay.documents.latex.bibliography import read_references
from assay.documents.latex.body import Body
from assay.documents.latex.expansion import Expander, find_environment
from assay.documents.latex.inline import Label, Printer
from assay.documents.latex.tree import descendants, parse
from assay.documents.latex.visibility import without_unseen
from assay.documents.model import Document
from assay.errors import UnreadableError

__all__ = ["archive_files", "read_latex"]


def read_latex(content: bytes, *, may_be_fragment: bool = False) -> Document:
    """A fragment, such as one section's file, has no preamble."""
    archive = open_archive(content)
    expander = Expander(archive)
    tokens = without_unseen(expander.expand_file(archive.main))
    start = find_environment(tokens, "\\begin", "document")
    if start is None and not may_be_fragment:
        raise UnreadableError("The source has no \\begin{document}, so it is not a LaTeX paper.")
    tokens = tokens[: find_environment(tokens, "\\end", "document")]
    preamble, nodes = ([], parse(tokens)) if start is None else (parse(tokens[:start]), parse(tokens[start + 4 :]))
    everything = list(descendants([*preamble, *nodes]))
    references = {reference.key: reference for reference in read_references(expander, tokens, nodes)}
    abstracts = [node for node in preamble if node.name in ("abstract", "\\abstract")]

    labels: dict[str, Label] = {}
    for _ in range(2):  # as in LaTeX, the first pass finds what the labels point to
        body = Body(archive, Printer(references, labels), everything)
        body.read([*abstracts, *nodes])
        labels = body.numbering.labels

    document = body.builder.document
    if not document.parts():
        raise UnreadableError("The LaTeX source has no text. It may only wrap a PDF.")
    titles = [node for node in everything if node.name in ("\\title", "\\icmltitle")]
    document.title = Printer().text(titles[-1].children) if titles else ""
    document.authors = read_authors([node for node in everything if node.name in ("\\author", "\\icmlauthor")])
    document.references = list(references.values())
    document.warnings = list(dict.fromkeys(expander.warnings))
    return document


def archive_files(content: bytes) -> dict[str, bytes]:
    """An archive's files, under the names that `Figure.images` and each part's `file` give."""
    return open_archive(content).files
