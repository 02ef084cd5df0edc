"""Walks a paper's body in reading order, and gives the builder its sections, passages, floats and equations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from assay.documents.builder import DocumentBuilder
from assay.documents.latex.algorithms import pseudocode
from assay.documents.latex.archive import Archive
from assay.documents.latex.equations import formulas
from assay.documents.latex.floats import CAPTIONS, Float, split_floats
from assay.documents.latex.inline import FOOTNOTES, Label, Printer
from assay.documents.latex.numbering import Numbering
from assay.documents.latex.tabular import read_tabular
from assay.documents.latex.tokens import Token, source_of
from assay.documents.latex.tree import Node, descendants
from assay.documents.model import PassageKind, Table

_SECTIONS = {"\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
_RUN_IN_HEADINGS = frozenset({"\\paragraph", "\\subparagraph"})
_BLOCK_COMMANDS = frozenset(
    {
        *_SECTIONS,
        *_RUN_IN_HEADINGS,
        *CAPTIONS,
        "\\par",
        "\\item",
        "\\abstract",
        "\\appendix",
        "\\beginappendix",
        "\\setcounter",
        "\\numberprefix",
    }
)
_FRONT_MATTER = frozenset({"\\title", "\\icmltitle", "\\author", "\\icmlauthor", "\\newtheorem", "\\part"})
_BOX_TITLE = re.compile(r"(?:^|,)\s*title\s*=\s*(\{.*?\}(?=\s*(?:,|$))|[^,]*)", re.S)
_FOLDER = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class Theorem:
    title: str
    counter: str


class Body:
    def __init__(self, archive: Archive, printer: Printer, everything: Sequence[Node]) -> None:
        self.builder = DocumentBuilder()
        self.numbering = Numbering()
        self._archive = archive
        self._printer = printer
        self._run: list[Node] = []
        self._kind: PassageKind = "text"
        self._lead = ""
        """A run-in heading or an item's mark, which starts the next passage."""
        self._subequation: tuple[Label, int] | None = None
        self._theorems: dict[str, Theorem] = {}
        self._image_folders: list[str] = []
        self._level_shift = 0
        for node in everything:
            self._note_declaration(node)

    def _note_declaration(self, node: Node) -> None:
        if node.name == "\\newtheorem":
            option = source_of(node.options[0]) if node.options else ""
            counter = option if option in self._theorems else node.word()
            self._theorems[node.word()] = Theorem(self._printer.text_of_source(node.word(1)), counter)
            if option == "section":
                self.numbering.within_sections.add(counter)
        elif node.name in ("\\numberwithin", "\\counterwithin") and node.word(1) == "section":
            self.numbering.within_sections.add(node.word().capitalize())
        elif node.name == "\\graphicspath":
            self._image_folders += _FOLDER.findall(node.word())
        elif node.name == "\\chapter":
            self._level_shift = 1

    def read(self, nodes: Sequence[Node], kind: PassageKind | None = None) -> None:
        """Reads nodes as passages of their own."""
        self._flush()
        outer, self._kind = self._kind, kind or self._kind
        self._walk(nodes)
        self._flush()
        self._kind = outer

    def _walk(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if node.name == "\\label":
                self.numbering.name([node.word()], self.numbering.current)
            elif node.name in _FRONT_MATTER:
                continue
            elif _is_block(node):
                self._flush()
                self._block(node)
            elif node.name not in FOOTNOTES and any(map(_is_block, descendants(node.children))):
                self._walk(node.children)
            else:
                self._run.append(node)

    def _block(self, node: Node) -> None:
        self._place(node.token)
        if node.kind == "environment":
            self._environment(node)
        elif node.kind == "display":
            self._equations(node)
        elif node.token.kind == "verbatim":
            self.builder.passage(node.token.text, "code")
        elif node.name in _SECTIONS:
            self._section(node)
        elif node.name in _RUN_IN_HEADINGS:
            self._flush(lead_alone=True)
            title = self._printer.text(node.children)
            self._lead = title if title.endswith((".", ":", "?", "!")) else f"{title}."
        elif node.name == "\\item":
            self._lead += " " + self._printer.text_of_tokens(node.options[0]) if node.options else ""
        elif node.name == "\\abstract":
            self._abstract(node)
        elif node.name in ("\\appendix", "\\beginappendix"):
            self.numbering.start_appendix()
            self.builder.close_sections()
        elif node.name == "\\setcounter" and node.word(1).isdecimal():
            self.numbering.set(node.word().capitalize(), int(node.word(1)[:6]))
        elif node.name == "\\numberprefix":
            self.numbering.prefixes[node.word().capitalize()] = node.word(1)
        elif node.name in CAPTIONS:
            self._floats([node], "Figure")

    def _section(self, node: Node) -> None:
        self._flush(lead_alone=True)
        level = _SECTIONS[node.name] + self._level_shift
        number = "" if node.star else self.numbering.section(level)
        self.builder.section(
            self._printer.text(node.children), level, number=number, appendix=self.numbering.in_appendix
        )
        labels = [inner.word() for inner in descendants(node.children) if inner.name == "\\label"]
        self.numbering.name(labels, self.numbering.current)

    def _abstract(self, node: Node) -> None:
        self.builder.section("Abstract", 1)
        self.read(node.children, "abstract")
        self.builder.close_sections()

    def _environment(self, node: Node) -> None:
        outer = self.numbering.current
        if node.name == "abstract":
            self._abstract(node)
        elif node.role in ("table", "figure"):
            self._floats(node.children, node.role.capitalize())
        elif node.role == "tabular":
            self._floats([node], "Table")
        elif node.role == "algorithm" or node.name == "algorithmic":
            self._algorithm(node)
        elif node.role == "list":
            self.read(node.children, "item")
        elif node.name == "subequations":
            self.numbering.current = self.numbering.step("Equation")
            self._subequation = (self.numbering.current, 0)
            self.read(node.children)
            self._subequation, self.numbering.current = None, outer
        elif theorem := self._theorems.get(node.name):
            self.numbering.current = label = self.numbering.step(theorem.title, theorem.counter)
            named = f" ({self._printer.text_of_tokens(node.options[0])})" if node.options else ""
            self._lead += f" {label.kind} {label.number}{named}."
            self.read(node.children)
            self.numbering.current = outer
        elif node.name in ("minipage", "center") and any(n.name in CAPTIONS for n in descendants(node.children)):
            self._floats(node.children, "Figure")
        else:
            if node.name in ("appendix", "appendices"):
                self.numbering.start_appendix()
            if node.options and (title := _BOX_TITLE.search(source_of(node.options[0]))):
                self._lead += f" {self._printer.text_of_source(title[1]).rstrip('.:')}:"
            self.read(node.children)

    def _equations(self, node: Node) -> None:
        for formula in formulas(node):
            label = self._next_equation() if formula.counted else Label("Equation", formula.tag)
            self.numbering.name(formula.labels, label)
            self._place(formula.start)
            self.builder.equation(formula.latex, label.number)

    def _next_equation(self) -> Label:
        if self._subequation is None:
            return self.numbering.step("Equation")
        parent, count = self._subequation
        self._subequation = (parent, count + 1)
        return Label("Equation", parent.number + ascii_lowercase[count % 26])

    def _algorithm(self, node: Node) -> None:
        inside = list(descendants(node.children))
        title = ""
        if caption := next((inner for inner in inside if inner.name == "\\caption"), None):
            label = self.numbering.step("Algorithm")
            self.numbering.name([inner.word() for inner in inside if inner.name == "\\label"], label)
            title = f"Algorithm {label.number}: {self._printer.text(caption.children)}\n"
        listings = [inner.token.text for inner in inside if inner.token.kind == "verbatim" and inner.kind == "leaf"]
        steps = "\n".join(listings) or pseudocode([n for n in node.children if n is not caption], self._printer)
        self._emit(title + steps, "code")

    def _floats(self, nodes: Sequence[Node], kind: str) -> None:
        lead, self._lead = self._lead, ""  # a float drifts away from the text around it
        if any(node.name == "\\ContinuedFloat" for node in nodes):
            self.numbering.step_back(kind)
        for item in split_floats(nodes):
            label, caption = None, ""
            if item.caption:
                caption = self._printer.text(item.caption.children)
                if not item.caption.star:
                    label = self.numbering.step(item.caption.word().capitalize() or kind)
            self._float(item, label, caption)
        self._lead = lead

    def _float(self, item: Float, label: Label | None, caption: str) -> None:
        printed = f"{label.kind} {label.number}" if label else ""
        tables = self._tables(item, label, caption)
        captions = [caption]
        images = list(item.images)
        for letter, panel in zip(ascii_lowercase * 10, item.panels, strict=False):
            own = self._printer.text(panel.caption.children) if panel.caption else ""
            lettered = Label(label.kind, label.number + letter) if label and panel.caption else label
            found = self._tables(panel, lettered, f"{caption} ({letter}) {own}" if own else caption)
            tables += found
            captions += [f"({letter}) {own}"] if own and not found else []
            images += panel.images
        if item.caption and (images or not tables):
            self._place(item.caption.token)
            files = [self._archive.find_image(name, self._image_folders) or name for name in images]
            self.builder.figure(" ".join(captions), files, printed)
        first = len(self.builder.document.passages)
        self._emit("", "text")
        self.read(
            [*item.rest, *(node for panel in item.panels for node in panel.rest)], "footnote" if tables else "text"
        )
        for table in tables:
            table.notes = [passage.text for passage in self.builder.document.passages[first:]]

    def _tables(self, item: Float, label: Label | None, caption: str) -> list[Table]:
        if label:
            self.numbering.name(item.labels, label)
        tables = []
        for tabular in item.tabulars:
            self._place(tabular.token)
            table = read_tabular(tabular, self._printer)
            table.label, table.caption = f"{label.kind} {label.number}" if label else "", caption
            tables.append(self.builder.table(table))
        return [table for table in tables if table]

    def _flush(self, *, lead_alone: bool = False) -> None:
        run, self._run = self._run, []
        text = self._printer.text(run)
        if text or (lead_alone and self._lead):
            self._place(next((node.token for node in run if self._is_printed(node)), None))
            text, self._lead = f"{self._lead} {text}", ""
        if text or self._printer.footnotes:
            self._emit(text, self._kind)

    @staticmethod
    def _is_printed(node: Node) -> bool:
        return node.token.kind != "space" and (node.kind != "command" or bool(node.children))

    def _emit(self, text: str, kind: PassageKind) -> None:
        """Adds a passage with what the printer gathered since the last one: citations, links, then footnotes."""
        printer = self._printer
        cites, links, footnotes = printer.cites, printer.links, printer.footnotes
        printer.cites, printer.links, printer.footnotes = [], [], []
        self.builder.passage(text, kind, cites)
        for url, label in links:
            self.builder.link(url, label)
        for footnote in footnotes:
            self._place(footnote.token)
            self._emit(printer.text(footnote.children), "footnote")

    def _place(self, token: Token | None) -> None:
        if token:
            self.builder.file, self.builder.line = token.file, token.line


def _is_block(node: Node) -> bool:
    if node.kind == "command":
        return node.name in _BLOCK_COMMANDS
    return node.kind in ("environment", "display") or node.token.kind in ("par", "verbatim")
