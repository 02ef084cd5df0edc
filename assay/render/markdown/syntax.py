"""Markdown as a person or their editor left it, cut into blocks and read back into a report's inline marks."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from assay.evidence.report import Style
from assay.render.bibliography import GRADE_MARKS
from assay.render.marks import LOCATOR

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
PARSER.use(dollarmath_plugin, allow_space=False, allow_labels=False)

# A source's number with or without a place, `c4`, `c3–9`, or an evidence id such as `card.12`.
LABEL = (
    rf"\d{{1,3}} (?:{LOCATOR})|(?:\d{{1,3}}[a-z]{{0,3}}|c\d+)(?:[–-](?:[a-z]{{1,3}}|\d+))?"
    r"|(?:[a-z][\w-]*|\d{4}\.\d{4,5})\.[\w.-]+"
)
MARKER = re.compile(rf" ?\[((?:{LABEL})(?:[,;] ?(?:{LABEL}|{LOCATOR}))*)\]")
GRADES = {f"({mark})": grade for grade, mark in GRADE_MARKS.items()}
COLUMN_RULE = re.compile(r"(?<!\\)\|")
LINK_SCHEMES = ("", "http", "https", "mailto")


@dataclass(frozen=True)
class Chunk:
    """A top-level block."""

    node: SyntaxTreeNode
    source: str
    lines: tuple[int, int]


@dataclass
class Inline:
    """Markers, grades and styles are kept beside the text, by the offset at which each stood."""

    text: str = ""
    markers: list[tuple[int, str]] = field(default_factory=list)
    grades: list[tuple[int, str]] = field(default_factory=list)
    styles: list[tuple[int, int, Style]] = field(default_factory=list)
    """With their start and end, the outer before the inner."""
    images: list[tuple[str, str]] = field(default_factory=list)
    """Each one's address and description."""
    links: list[str] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        return [label for _, label in self.markers]

    def cut(self, start: int, end: int | None = None) -> "Inline":
        """That part of the text, without spaces at its ends, and with the styles that reach into it."""
        part = self.text[start:end]
        start, text = start + len(part) - len(part.lstrip()), part.strip()
        moved = ((max(first - start, 0), min(last - start, len(text)), style) for first, last, style in self.styles)
        return replace(self, text=text, styles=[(first, last, style) for first, last, style in moved if first < last])


def joined(parts: list[Inline]) -> Inline:
    """The text and styles of several paragraphs as one."""
    whole = Inline()
    for part in parts:
        whole.text += " " if whole.text else ""
        whole.styles += [(len(whole.text) + first, len(whole.text) + last, style) for first, last, style in part.styles]
        whole.text += part.text
    return whole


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
    """Tags give their text alone, and struck words go."""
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
                    read.markers += [(len(read.text), label) for label in _labels(part)]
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
            read.images.append((str(node.attrs["src"]), read_inline(node.content).text if node.content else ""))
        case "html_inline" if node.content.startswith("<br"):
            read.text += " "
        case "em" if (said := "".join(child.content for child in node.children if child.token)) in GRADES:
            read.text = read.text.rstrip()
            read.grades.append((len(read.text), GRADES[said]))
        case "em" | "strong" | "link":
            mark = "**" if node.type == "strong" else ""
            read.links += [str(node.attrs["href"])] if node.type == "link" else []
            start, place = len(read.text), len(read.styles)
            read.text += mark
            for child in node.children:
                _read(child, read)
            read.text += mark
            if style := _style_of(node):
                read.styles.insert(place, (start, len(read.text), style))


def _labels(marker: str) -> list[str]:
    """A place without a number is in the source named before it."""
    labels: list[str] = []
    for part in map(str.strip, marker.replace(";", ",").split(",")):
        labels.append(f"{labels[-1].split()[0]} {part}" if labels and re.fullmatch(LOCATOR, part) else part)
    return labels


def _style_of(node: SyntaxTreeNode) -> Style | None:
    if node.type == "link":
        address = str(node.attrs["href"])
        scheme = urlsplit(address.partition("/")[0]).scheme  # a malformed host would make `urlsplit` raise
        return Style(kind="link", address=address) if scheme in LINK_SCHEMES else None
    return Style(kind="italics") if node.type == "em" else None
