"""Authors' names out of a title block, which also holds affiliations, marks and addresses."""

from collections.abc import Iterator, Sequence

from assay.documents.latex.inline import FOOTNOTES, Printer
from assay.documents.latex.tokens import is_mark
from assay.documents.latex.tree import Node
from assay.documents.references import people_in

_NEXT_AUTHOR = frozenset({"\\and", "\\And", "\\AND"})
_GAPS = frozenset({"\\quad", "\\qquad", "\\hspace", "\\hfill", "\\enspace", "\\textsuperscript", *FOOTNOTES})


def read_authors(blocks: Sequence[Node]) -> list[str]:
    authors = [author for block in blocks for author in "".join(_marked(block.children)).split("\f")]
    return list(dict.fromkeys(name for author in authors for name in people_in(author.split("\n"))))


def _marked(nodes: Sequence[Node]) -> Iterator[str]:
    """Text with a form feed between authors, a newline between lines and a comma for each gap."""
    run: list[Node] = []
    for node in nodes:
        gap = node.name in _GAPS or node.kind == "math" or is_mark(node.token, "&")
        mark = "\f" if node.name in _NEXT_AUTHOR else "\n" if node.name == "\\\\" else "," if gap else ""
        if mark or (node.children and len(Printer().text([node])) > 1):
            yield f" {Printer().text(run)} "
            run = []
            yield from [mark] if mark else _marked(node.children)
        else:
            run.append(node)
    yield f" {Printer().text(run)} "
