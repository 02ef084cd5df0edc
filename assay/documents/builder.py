"""Collects a Document's parts in reading order, giving each its id, its section and its place."""

import re
from typing import Any

from assay.documents.model import Document, Equation, Figure, Link, Passage, PassageKind, Section, Table
from assay.documents.text import squeeze

_WORDLIKE = re.compile(r"[^\W_]")


class DocumentBuilder:
    def __init__(self) -> None:
        self.document = Document()
        self.line: int | None = None
        self.file: str | None = None
        self._open: list[Section] = []
        self._order = 0
        self._linked: set[tuple[str, str]] = set()

    @property
    def current(self) -> Section | None:
        return self._open[-1] if self._open else None

    def section(self, title: str, level: int, *, number: str = "", appendix: bool = False) -> None:
        self.close_sections(level)
        section = Section(
            id=f"s{len(self.document.sections) + 1}",
            title=squeeze(title),
            number=number,
            level=level,
            parent=self.current and self.current.id,
            appendix=appendix or any(above.appendix for above in self._open),
        )
        self.document.sections.append(section)
        self._open.append(section)

    def close_sections(self, level: int = 0) -> None:
        while self._open and self._open[-1].level >= level:
            self._open.pop()

    def passage(self, text: str, kind: PassageKind = "text", cites: list[str] | None = None) -> None:
        """Text without a letter or a digit is left out."""
        if _WORDLIKE.search(text):
            text = text.strip("\n").rstrip() if kind == "code" else squeeze(text)
            place = self._place(str(len(self.document.passages) + 1))
            self.document.passages.append(
                Passage(text=text, kind=kind, cites=list(dict.fromkeys(cites or [])), **place)
            )

    def table(self, table: Table) -> Table | None:
        """Returns the table as the document holds it, or None if it is empty."""
        if not table.rows:
            return None
        self.document.tables.append(table.model_copy(update=self._place(f"t{len(self.document.tables) + 1}")))
        return self.document.tables[-1]

    def equation(self, latex: str, number: str = "") -> None:
        if latex := squeeze(latex):
            place = self._place(f"e{len(self.document.equations) + 1}")
            self.document.equations.append(Equation(latex=latex, number=number, **place))

    def figure(self, caption: str, images: list[str], label: str = "", alt: str = "") -> None:
        place = self._place(f"f{len(self.document.figures) + 1}")
        figure = Figure(label=label, caption=squeeze(caption), images=images, alt=squeeze(alt), **place)
        self.document.figures.append(figure)

    def link(self, url: str, text: str = "") -> None:
        url, text = url.strip(), squeeze(text)
        if url and not url.lower().startswith(("#", "javascript:", "data:")) and (url, text) not in self._linked:
            self._linked.add((url, text))
            self.document.links.append(Link(url=url, text=text, section=self.current and self.current.id))

    def warn(self, warning: str) -> None:
        if warning not in self.document.warnings:
            self.document.warnings.append(warning)

    def _place(self, name: str) -> dict[str, Any]:
        self._order += 1
        section = self.current and self.current.id
        return {"id": name, "section": section, "order": self._order, "line": self.line, "file": self.file}
