"""What a reader sees on pointing at a figure or citation: the passage, the cell in its table, or the formula."""

from collections.abc import Iterable
from itertools import groupby

from assay.documents.model import Table
from assay.evidence.ids import parse_id
from assay.evidence.model import Evidence
from assay.evidence.report import Report
from assay.render.bibliography import safe_link, source_title
from assay.render.citations import table_of
from assay.render.html.body import data_url, tag
from assay.render.html.text import Typesetter, literal
from assay.render.pictures import crop_width, picture_bytes, pictures_in
from assay.sources.source import TIER_NAMES

MOST_INPUTS, LONGEST_INPUT = 14, 320
COPIED = "As a model copied it from the PDF. Its symbols were checked, and their places were not."
FLATTENED = "The PDF's text on one line, which may have lost limits and grouping."


class Cards:
    """Any element whose `data-cards` holds keys from here gets the pop-up. `templates` goes at the page's end."""

    def __init__(self, report: Report, typesetter: Typesetter) -> None:
        self._report, self._typesetter = report, typesetter
        self._keys: dict[str, int] = {}
        self._cards: list[str] = []

    @property
    def templates(self) -> str:
        return "\n".join(f'<template id="card{key}">{card}</template>' for key, card in enumerate(self._cards))

    def add(self, html: str) -> str:
        """The key of a card of the caller's own making, whose HTML is trusted."""
        self._cards.append(html)
        return str(len(self._cards) - 1)

    def keys(self, ids: Iterable[str]) -> str:
        """`7` for a card, and `7:3:2` for row 3, column 2 of the table on it."""
        found = (self._report.evidence.get(name) for name in ids)
        return " ".join(dict.fromkeys(self._key(evidence) for evidence in found if evidence))

    def _key(self, evidence: Evidence) -> str:
        name = table_of(evidence) or evidence.id
        table = self._report.tables.get(name)
        name = name if table else evidence.id
        if name not in self._keys:
            content = self._table(table) if table else self._content(evidence)
            figure = f"{evidence.source}.{table.figure}" if table else name
            self._keys[name] = int(self.add(self._origin(evidence) + self._picture(figure) + content))
        cell = parse_id(evidence.id).cell if table else None
        return f"{self._keys[name]}:{cell[0]}:{cell[1]}" if cell else str(self._keys[name])

    def _origin(self, evidence: Evidence) -> str:
        if not (source := self._report.sources.get(evidence.source or "")):
            return tag("p", "<b>Computed</b>", "origin")
        title, link = literal(source_title(source)), literal(safe_link(source.link))
        name = f'<a href="{link}">{title}</a>' if link else tag("b", title)
        return tag("p", " · ".join(filter(None, [name, literal(evidence.place), TIER_NAMES[source.tier]])), "origin")

    def _picture(self, figure: str) -> str:
        """A source's picture, where the report holds it, so that what was read from it can be checked."""
        picture = next((one for one in pictures_in(self._report) if one.png and figure in one.evidence), None)
        if picture is None:
            return ""
        source = data_url("image/png", picture_bytes(picture))
        return tag(
            "div", f'<img src="{source}" width="{crop_width(picture)}" alt="{literal(picture.caption)}">', "crop"
        )

    def _content(self, evidence: Evidence) -> str:
        if evidence.kind in ("config", "code", "table"):
            return tag("pre", literal(evidence.text))
        if evidence.kind == "equation":
            return self._equation(evidence)
        inputs = [item for name in evidence.inputs if (item := self._report.evidence.get(name))]
        listed = [self._input(item) for item in inputs[:MOST_INPUTS]]
        if len(inputs) > MOST_INPUTS:
            listed.append(f"<li>and {len(inputs) - MOST_INPUTS} more</li>")
        formula = tag("pre", literal(evidence.formula))
        return tag("p", self._typesetter.text(evidence.text)) + formula + tag("ul", "".join(listed))

    def _equation(self, evidence: Evidence) -> str:
        """A PDF's text is not TeX. Where a model copied the equation, its TeX stands between dollars."""
        source, text = self._report.sources.get(evidence.source or ""), evidence.text
        if not source or source.form != "pdf":
            return tag("div", self._typesetter.math(text, display=True), "drawing")
        if text.startswith("$"):
            return tag("p", COPIED, "small") + tag("div", self._typesetter.math(text[1:-1], display=True), "drawing")
        return tag("p", FLATTENED, "small") + tag("pre", literal(text))

    def _input(self, evidence: Evidence) -> str:
        source = self._report.sources.get(evidence.source or "")
        place = evidence.place if evidence.kind != "config" else ""
        origin = ", ".join(filter(None, [source_title(source) if source else "", place]))
        text = evidence.text[:LONGEST_INPUT] + "…" * (len(evidence.text) > LONGEST_INPUT)
        return tag("li", f"{literal(text)} {tag('span', literal(origin), 'origin')}")

    def _table(self, table: Table) -> str:
        text = self._typesetter.text
        head = "".join(
            tag("tr", "".join(f"<th colspan={len(list(run))}>{text(title)}</th>" for title, run in groupby(row)))
            for row in table.header
        )
        rows = [
            f"<td class=group colspan={len(row)}>{text(row[0])}</td>"
            if index in table.groups
            else "".join(f"<td>{text(cell)}</td>" for cell in row)
            for index, row in enumerate(table.rows)
        ]
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        caption = tag("p", text(table.caption), "small")
        notes = "".join(tag("p", text(note), "small") for note in table.notes)
        return f'{caption}<div class="scroll"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>{notes}'
