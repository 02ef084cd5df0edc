"""Markdown as a person or their editor left it, cut into blocks and read back into a report's inline marks."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from assay.render.bibliography import GRADE_MARKS

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
PARSER.use(dollarmath_plugin, allow_space=False, allow_labels=False)

# `3b`, `c4`, `2a–d`, a bare source number, or an evidence id such as `card.12`.
LABEL = r"(?:\d{1,3}[a-z]{0,3}|c\d+)(?:[–-](?:[a-z]{1,3}|\d+))?|(?:[a-z][\w-]*|\d{4}\.\d{4,5})\.[\w.-]+"
MARKER = re.compile(rf" ?\[((?:{LABEL})(?:, ?(?:{LABEL}))*)\]")
GRADES = {f"({mark})": grade for grade, mark in GRADE_MARKS.items()}
COLUMN_RULE = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True)
class Chunk:
    """A top-level block."""

    node: SyntaxTreeNode
    source: str
    lines: tuple[int, int]


@dataclass
class Inline:
    """Markers and grades are kept beside the text, by the offset at which each stood."""

    text: str = ""
    markers: list[tuple[int, str]] = field(default_factory=list)
    grades: list[tuple[int, str]] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        return [label for _, label in self.markers]


def chunks(markdown: str) -> list[Chunk]:
    lines = markdown.split("\n")
    nodes = SyntaxTreeNode(PARSER.parse(markdown)).children
    return [Chunk(node, "\n".join(lines[slice(*node.map)]).strip(), node.map) for node in nodes if node.map]


def inlines(node: SyntaxTreeNode) -> list[Inline]:
    """Each paragraph, heading or item in a block, however deeply nested."""
    return [read_inline(inner.content) for inner in node.walk() if inner.type == "inline"]


def image_paths(markdown: str) -> list[str]:
    """What the images point to, as file names are spelled."""
    nodes = SyntaxTreeNode(PARSER.parse(markdown)).walk()
    return [unquote(str(node.attrs["src"])) for node in nodes if node.type == "image"]


def table_rows(source: str) -> list[list[Inline]]:
    """The header and the body. They are read from the lines, as the parser pads and cuts rows that are ragged."""
    header, _, *body = source.split("\n")
    rows = (COLUMN_RULE.split(re.sub(r"^\||(?<!\\)\|$", "", line.strip())) for line in [header, *body])
    return [[read_inline(cell.strip().replace(r"\|", "|")) for cell in row] for row in rows]


def read_inline(source: str) -> Inline:
    """Italics, tags and links give their text alone, and struck words go."""
    read = Inline()
    for node in SyntaxTreeNode(PARSER.parseInline(source)).children[0].children:
        _read(node, read)
    read.text = read.text.rstrip()
    return read


def _read(node: SyntaxTreeNode, read: Inline) -> None:
    match node.type:
        case "text":
            for index, part in enumerate(MARKER.split(node.content)):
                if index % 2:
                    read.markers += [(len(read.text), label.strip()) for label in part.split(",")]
                else:
                    read.text += part
        case "text_special":
            read.text += node.content
        case "softbreak" | "hardbreak":
            read.text += " "
        case "code_inline":
            pad = " " if "`" in node.content else ""
            read.text += f"{node.markup}{pad}{node.content}{pad}{node.markup}"
        case "math_inline":
            read.text += f"${node.content}$"
        case "image":
            read.images.append(str(node.attrs["src"]))
        case "html_inline" if node.content.startswith("<br"):
            read.text += " "
        case "em" if (said := "".join(child.content for child in node.children if child.token)) in GRADES:
            read.text = read.text.rstrip()
            read.grades.append((len(read.text), GRADES[said]))
        case "em" | "strong" | "link":
            mark = "**" if node.type == "strong" else ""
            read.links += [str(node.attrs["href"])] if node.type == "link" else []
            read.text += mark
            for child in node.children:
                _read(child, read)
            read.text += mark
