"""Expanded tokens as a tree. It never fails on unbalanced input: what is left open closes with its parent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from assay.documents.latex.tokens import Stream, Token, is_mark, source_of
from assay.documents.latex.vocabulary import ENVIRONMENTS, ROLES, SIGNATURES
from assay.errors import UnreadableError

MAX_NESTING = 80

_MATH_ENDS = {"\\(": "\\)", "\\[": "\\]"}
_LENGTH = re.compile(r"=?[-+]?[\d.]*(?:pt|em|ex|in|cm|mm|mu|bp)?")
_GLUE = re.compile(r"(?:plus|minus|=)$")
_UNIT = re.compile(r"(?:pt|em|ex|in|cm|mm)$")


@dataclass(slots=True)
class Node:
    kind: Literal["leaf", "group", "command", "environment", "math", "display"]
    token: Token
    """The token that it starts with."""
    name: str = ""
    children: list["Node"] = field(default_factory=list)
    """A group's or an environment's contents, or a command's printed arguments."""
    arguments: list[list[Token]] = field(default_factory=list)
    """Those that are not printed."""
    options: list[list[Token]] = field(default_factory=list)
    star: bool = False
    tokens: list[Token] = field(default_factory=list)
    """The source of math."""

    @property
    def role(self) -> str:
        return ROLES.get(self.name, "") if self.kind == "environment" else ""

    def word(self, index: int = 0) -> str:
        """An argument that is a name or a number."""
        return source_of(self.arguments[index]) if index < len(self.arguments) else ""


def descendants(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.children:
            yield from descendants(node.children)


def parse(tokens: Sequence[Token], depth: int = 0) -> list[Node]:
    if depth > MAX_NESTING:
        raise UnreadableError(f"The LaTeX nests groups over {MAX_NESTING} deep, the limit.")
    stream, nodes = Stream(tokens), []
    while stream:
        token = stream.take()
        if token.kind == "command":
            nodes.append(_command(token, stream, depth + 1))
        elif is_mark(token, "{"):
            nodes.append(Node("group", token, children=parse(stream.group(), depth + 1)))
        elif is_mark(token, "$"):
            nodes.append(_dollars(token, stream))
        elif not is_mark(token, "}"):
            nodes.append(Node("leaf", token))
    return nodes


def _dollars(token: Token, stream: Stream) -> Node:
    display = is_mark(stream.peek(), "$")
    if display:
        stream.take()
    tokens = stream.until("$")
    if tokens is None:
        return Node("leaf", token)
    if display:
        stream.accept("$")
    return Node("display" if display else "math", token, tokens=tokens)


def _command(token: Token, stream: Stream, depth: int) -> Node:
    name = token.text
    if name == "\\begin":
        return _environment(token, stream, depth)
    if name in _MATH_ENDS:
        return Node("math" if name == "\\(" else "display", token, tokens=stream.until(_MATH_ENDS[name]) or [])
    if name == "\\ensuremath":
        return Node("math", token, tokens=stream.argument())
    if name == "\\twocolumn":
        return Node("group", token, children=parse(stream.option() or [], depth))
    node = Node("command", token, name)
    if name == "\\\\" and not (is_mark(stream.peek(), "[") or is_mark(stream.peek(), "*")):
        return node  # a row may start with a bracket
    _read_arguments(node, "m" if name == "\\end" else SIGNATURES.get(name, ""), stream, depth)
    return node


def _read_arguments(node: Node, signature: str, stream: Stream, depth: int) -> None:
    for letter in signature:
        if letter == "s":
            node.star = stream.accept("*")
        elif letter == "o" and (option := stream.option()) is not None:
            node.options.append(option)
        elif letter == "m":
            node.arguments.append(stream.argument())
        elif letter == "t":
            node.children.append(Node("group", node.token, children=parse(stream.argument(), depth)))
        elif letter == "d":
            _skip_length(stream)
        elif letter == "p" and (opening := stream.peek()) and opening.text.startswith("("):
            while stream and ")" not in stream.take().text:
                pass


def _skip_length(stream: Stream) -> None:
    while True:
        stream.skip_spaces()
        if stream.drop(_GLUE):
            continue
        if not stream.drop(_LENGTH):
            return
        stream.skip_spaces()
        stream.drop(_UNIT)
        if not stream.drop(_GLUE):
            return


def _environment(token: Token, stream: Stream, depth: int) -> Node:
    node = Node("environment", token, stream.word())
    _read_arguments(node, ENVIRONMENTS.get(node.name, "" if node.role == "math" else "o"), stream, depth)
    body: list[Token] = []
    open_count = 1
    while stream:
        inner = stream.take()
        if inner.kind == "command" and inner.text in ("\\begin", "\\end"):
            name = stream.argument()
            if source_of(name) == node.name:
                open_count += 1 if inner.text == "\\begin" else -1
                if open_count == 0:
                    break
            body += [inner, inner._replace(kind="mark", text="{"), *name, inner._replace(kind="mark", text="}")]
        else:
            body.append(inner)
    if node.role == "math":
        node.kind, node.tokens = "display", body
    elif node.role != "drawing":
        node.children = parse(body, depth)
    return node
