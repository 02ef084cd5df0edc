"""Authors' names out of a title block, which also holds affiliations, marks and addresses."""

import re
from collections.abc import Iterator, Sequence

from assay.documents.latex.inline import FOOTNOTES, Printer
from assay.documents.latex.tokens import is_mark
from assay.documents.latex.tree import Node

_NEXT_AUTHOR = frozenset({"\\and", "\\And", "\\AND"})
_GAPS = frozenset({"\\quad", "\\qquad", "\\hspace", "\\hfill", "\\enspace", "\\textsuperscript", *FOOTNOTES})
_BETWEEN = re.compile(r"[,;]|\band\b")
_NOT_A_NAME = re.compile(r"[@/:\d]|universit|institut|college|school|department|contribut|correspond|laborator", re.I)


def read_authors(blocks: Sequence[Node]) -> list[str]:
    names: list[str] = []
    for block in blocks:
        for author in "".join(_marked(block.children)).split("\f"):
            lines = [_names(line) for line in author.split("\n") if line.strip(" ,")]
            # Under the first line come affiliations, unless the line is itself a list of people.
            more = [line for line in lines[1:] if len(line) > 1 and all(" " in name for name in line)]
            names += [name for line in lines[:1] + more for name in line]
    return list(dict.fromkeys(names))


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


def _names(line: str) -> list[str]:
    parts = (" ".join(part.strip(" *†‡").split()) for part in _BETWEEN.split(line))
    return [part for part in parts if 1 < len(part) < 50 and not _NOT_A_NAME.search(part)]
