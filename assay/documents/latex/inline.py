"""Nodes as the text that they print: symbols, accents, math, citations and cross-references."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from assay.documents.formulas import inline_math
from assay.documents.latex.tokens import Token, source_of, tokenize
from assay.documents.latex.tree import Node, parse
from assay.documents.latex.vocabulary import ACCENTS, DINGBATS, symbols
from assay.documents.markup import superscript
from assay.documents.model import Reference
from assay.documents.references import citation, cited_authors, cited_year
from assay.documents.text import squeeze

FOOTNOTES = frozenset({"\\footnote", "\\footnotetext", "\\thanks", "\\tablefootnote"})
CITATION = re.compile(r"\\(?:[Cc]ite(?:[pt]|al[pt]|author|year(?:par)?)?|(?:paren|text|auto|foot|new|short)cite)")
_NARRATIVE = frozenset({"\\citet", "\\Citet", "\\textcite", "\\newcite"})
_NAMED_REFERENCES = frozenset({"\\autoref", "\\Autoref", "\\cref", "\\Cref", "\\vref", "\\nameref"})
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_SPACE_BEFORE_STOP = re.compile(r" (?=[,.;](?: |$))")


@dataclass(frozen=True)
class Label:
    kind: str
    """`Section`, `Table` and so on."""
    number: str


@dataclass
class Printer:
    """Gathers the citations, footnotes and links that it passes, for the caller to take."""

    references: dict[str, Reference] = field(default_factory=dict)
    labels: dict[str, Label] = field(default_factory=dict)
    cites: list[str] = field(default_factory=list)
    footnotes: list[Node] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)

    def text(self, nodes: Sequence[Node]) -> str:
        return unicodedata.normalize("NFC", _SPACE_BEFORE_STOP.sub("", squeeze(self._join(nodes))))

    def text_of_tokens(self, tokens: Sequence[Token]) -> str:
        return self.text(parse(tokens))

    def text_of_source(self, source: str) -> str:
        return self.text_of_tokens(tokenize(source))

    def _join(self, nodes: Sequence[Node]) -> str:
        return "".join(map(self._print, nodes))

    def _print(self, node: Node) -> str:
        match node.kind:
            case "leaf" if node.token.kind == "text":
                return _LIGATURE.sub(lambda ligature: _LIGATURES[ligature[0]], node.token.text)
            case "leaf":
                return " " if node.token.kind == "mark" and node.token.text in "~&" else node.token.text
            case "math" | "display":
                return inline_math(source_of(t for t in node.tokens if t.text != "$" or t.kind != "mark"))
            case "command":
                return self._command(node)
            case "environment":
                return f" {self._join(node.children)} "
        return self._join(node.children)

    def _command(self, node: Node) -> str:
        name = node.name
        if name in FOOTNOTES:
            self.footnotes.append(node)
            return ""
        if CITATION.fullmatch(name):
            return self._citation(node)
        if name in ("\\ref", "\\eqref", "\\subref") or name in _NAMED_REFERENCES:
            return ", ".join(self._cross_reference(name, key.strip()) for key in node.word().split(","))
        if name in ("\\diagbox", "\\backslashbox", "\\SI", "\\qty"):
            return (" / " if name.endswith("box") else " ").join(map(self._print, node.children))
        inner = self._join(node.children)
        if name in ACCENTS:
            letter = inner.replace("ı", "i")
            return letter[:1] + ACCENTS[name] + letter[1:] if letter else name[1:].strip("uvrHck")
        if name in ("\\url", "\\href"):
            self.links.append((node.word() or inner, inner))
        elif name in ("\\textsuperscript", "\\tnote"):
            return superscript(inner)
        elif name == "\\textsubscript":
            return inner if inner.strip().startswith(("±", "(")) else f"_{inner}"
        elif name == "\\ding":
            return DINGBATS.get(node.word(), "")
        elif name == "\\item" and node.options:
            return f" {self.text_of_tokens(node.options[0])} "
        return inner if node.children else symbols().get(name, "")

    def _citation(self, node: Node) -> str:
        keys = [key.strip() for key in node.word().split(",") if key.strip()]
        known = [self.references[key] for key in keys if key in self.references]
        self.cites += [reference.key for reference in known]
        pairs = [(cited_authors(reference), cited_year(reference) or "n.d.") for reference in known]
        if not pairs:
            return ""
        if node.name in _NARRATIVE:
            return ", ".join(f"{names} ({year})" for names, year in pairs)
        if node.name in ("\\citeauthor", "\\citeyear"):
            return ", ".join(names if node.name == "\\citeauthor" else year for names, year in pairs)
        if node.name in ("\\citeyearpar", "\\shortcite"):
            return f"({', '.join(year for _, year in pairs)})"
        before, after = ["", "", *map(self.text_of_tokens, node.options)][-2:]
        listed = f"{before} {'; '.join(map(citation, known))}{', ' * bool(after)}{after}".strip()
        return listed if node.name.startswith("\\citeal") else f" ({listed})"

    def _cross_reference(self, command: str, key: str) -> str:
        label = self.labels.get(key)
        if label is None:
            return "??"
        if command == "\\eqref":
            return f"({label.number})"
        return f"{label.kind} {label.number}" if command in _NAMED_REFERENCES else label.number
