"""Pseudocode from the `algorithmic`, `algpseudocode` and `algorithm2e` packages, as indented lines."""

from collections.abc import Sequence

from assay.documents.latex.inline import Printer
from assay.documents.latex.tree import Node

# What each command starts its line with, by its name in lower case.
_STATEMENTS = {
    "state": "", "statex": "", ";": "", "\\": "", "item": "", "require": "Require: ", "ensure": "Ensure: ",
    "input": "Input: ", "output": "Output: ", "kwin": "Input: ", "kwout": "Output: ", "kwdata": "Data: ",
    "kwresult": "Result: ", "return": "return ", "kwret": "return ",
}  # fmt: skip
_OPENERS = {
    "for": "for {} do", "forall": "for all {} do", "foreach": "for each {} do", "while": "while {} do",
    "if": "if {} then", "uif": "if {} then", "eif": "if {} then", "elsif": "else if {} then",
    "elseif": "else if {} then", "else": "else", "repeat": "repeat", "loop": "loop", "function": "function {}({})",
    "procedure": "procedure {}({})",
}  # fmt: skip
_COMMENTS = frozenset({"comment", "tcp", "tcc"})


def pseudocode(nodes: Sequence[Node], printer: Printer) -> str:
    lines: list[str] = []
    _write(list(nodes), printer, 0, lines)
    return "\n".join(line.rstrip() for line in lines if line.strip())


def _write(nodes: list[Node], printer: Printer, indent: int, lines: list[str]) -> None:
    waiting, prefix = nodes[::-1], ""
    run: list[Node] = []

    def end_line() -> None:
        lines.append("  " * indent + prefix + printer.text(run))
        run.clear()

    while waiting:
        node = waiting.pop()
        word = node.name[1:].lower() if node.kind == "command" else ""
        if node.kind == "environment":
            waiting += node.children[::-1]
        elif word in _COMMENTS:
            run.append(Node("leaf", node.token._replace(kind="raw", text=" // ")))
        elif word in _STATEMENTS or word in _OPENERS or word.startswith("end") or word == "until":
            end_line()
            prefix = _STATEMENTS.get(word, "until " if word == "until" else "")
            if word in _OPENERS:
                indent = _open(word, waiting, printer, indent, lines)
            elif word not in _STATEMENTS:
                indent = max(0, indent - 1)
        else:
            run.append(node)
    end_line()


def _open(word: str, waiting: list[Node], printer: Printer, indent: int, lines: list[str]) -> int:
    """Writes a block's first line and returns the indent of what follows."""
    template, groups = _OPENERS[word], []
    while waiting and (waiting[-1].kind == "group" or waiting[-1].token.kind == "space"):
        if (node := waiting.pop()).kind == "group":
            groups.append(node.children)
    count = template.count("{}")
    heads, bodies = [*map(printer.text, groups[:count]), "", ""], groups[count:]
    if word.startswith("els") and not bodies:
        indent = max(0, indent - 1)
    lines.append("  " * indent + template.format(*heads))
    for index, body in enumerate(bodies):  # algorithm2e passes the block as an argument
        lines += ["  " * indent + "else"] * bool(index)
        _write(body, printer, indent + 1, lines)
    return indent if bodies else indent + 1
