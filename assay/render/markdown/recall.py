"""Finds edited text again in the report as it was written, to keep what Markdown does not show: its evidence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import cast

from assay.documents.sentences import sentence_spans
from assay.evidence.gates.draft import blocks, statements
from assay.evidence.ids import parse_id
from assay.evidence.inline import with_styles
from assay.evidence.model import Claim, Grade
from assay.evidence.report import Entry, Grid, Report, Style
from assay.render.bibliography import GRADE_MARKS
from assay.render.citations import Citations, GridMarks, Place, table_of
from assay.render.markdown.escaping import inline
from assay.render.markdown.syntax import Inline
from assay.render.marks import label_of
from assay.render.marks import marks as marks_of

MOST_SENTENCES = 6


def key(text: str) -> str:
    """The same for a text and for what is read back from its Markdown."""
    return "".join(inline(text, cell=True).split())


class Recall:
    def __init__(self, earlier: Report, *, styled: bool) -> None:
        self.styles: list[Style] = []
        self._styled = styled
        self.citations = Citations(earlier)
        self._places = self.citations.every_place
        self._texts = {key(claim.text): claim.text for part in statements(earlier) for claim in part.claims}
        self._claims: dict[str, list[Claim]] = defaultdict(list)
        for claim in earlier.claims():
            self._claims[key(claim.text)].append(claim)
        self._grids = [block for _, block in blocks(earlier) if isinstance(block, Grid)]

    def text(self, text: str) -> str:
        return self._texts.get(key(text), text)

    def shown(self, read: Inline, text: str | None = None) -> str:
        """What was read, with its italics and links if those are wanted. Else `text`, or the text as it was written."""
        read = read.cut(0)
        if not (self._styled and read.styles):
            return self.text(read.text) if text is None else text
        stretches = [(start, end, len(self.styles) + n) for n, (start, end, _) in enumerate(read.styles)]
        self.styles += [style for _, _, style in read.styles]
        return with_styles(read.text, stretches)

    def evidence(self, labels: Iterable[str], had: Sequence[str] = ()) -> list[str]:
        """A label may stand for several places, so one that was there before keeps to those it `had`.

        One that leads nowhere is kept in its brackets, for the gates to find.
        """
        ids: list[str] = []
        for label in labels:
            if kept := [name for name in had if label in _labels(self.citations.places([name]))]:
                ids += kept
            elif label.isdecimal():  # a bare source number names no place, but is no fault
                ids += [] if any(place.source == int(label) > 0 for place in self._places) else [f"[{label}]"]
            elif places := [p for p in self._places if label_of(p) == label] or self.citations.labelled(label):
                ids += [table_of(place.evidence) or place.evidence.id for place in places]
            else:
                ids.append(label if "." in label and " " not in label else f"[{label}]")
        return list(dict.fromkeys(ids))

    def quoted(self, text: str, labels: list[str]) -> str | None:
        """What a quotation cites: of the places under its one label, that which has most of its words."""
        if len(labels) != 1:
            return None
        passages = {p.evidence.id: set(p.evidence.text.split()) for p in self._places if not p.whole}
        cited = self.evidence(labels, had=list(passages))
        return max(cited, key=lambda name: len(passages.get(name, set()) & set(text.split())), default=None)

    def claims(self, read: Inline) -> list[Claim]:
        cuts = {end for _, end in sentence_spans(read.text)}
        cuts |= {at for at, _ in [*read.markers, *read.grades] if read.text[:at].endswith((".", "!", "?"))}
        ends, claims, start = sorted(cuts), [], 0
        while ends:
            # One claim may hold what the splitter takes for several sentences.
            end = next((e for e in ends[:MOST_SENTENCES] if key(read.text[start:e]) in self._claims), ends[0])
            ends = [later for later in ends if later > end]
            labels = [label for at, label in read.markers if start < at and (at <= end or not ends)]
            grade = next((grade for at, grade in read.grades if start < at <= end), "")
            claims.append(claim := self._claim(read.text[start:end].strip(), labels, grade))
            if (shown := self.shown(read.cut(start, end), claim.text)) != claim.text:
                claim.text, claim.figures = shown, []
            start = end
        return claims

    def grid(self, rows: list[list[Inline]], caption: Inline) -> Grid:
        header = [self.text(cell.text) for cell in rows[0]]
        body = [row[:1] if _is_group(row) else row for row in rows[1:]]
        twin = self._twin(header, body)
        marks = self.citations.grid(twin)
        above = [*caption.labels, *(label for cell in rows[0] for label in cell.labels)]
        shown = _labels([*marks.caption]) + [label for places in marks.columns.values() for label in _labels(places)]
        grid = Grid(caption=self.shown(caption), header=list(map(self.shown, rows[0])), rows=[], layout=twin.layout)
        grid.evidence = [*twin.evidence, *self.evidence(label for label in above if label not in shown)]
        if twin.layout == "facts" and not any(header):
            grid.header = twin.header
        unused = list(range(len(twin.rows)))
        for row in body:
            number = _twin_row(twin, unused, row)
            lent = [[*(head.labels or caption.labels)] for head in rows[0]] + [caption.labels] * len(row)
            columns = [_twin_column(twin, header, column) for column in range(len(row))]
            titled = twin.layout == "facts" or len(row) == 1 < len(header)
            grid.rows.append(
                [
                    self._entry(cell, twin, marks, (number, columns[c]), lent[c] if c else [], titled and not c)
                    for c, cell in enumerate(row)
                ]
            )
            for cell, entry in zip(row, grid.rows[-1], strict=True):
                entry.text = self.shown(cell, entry.text)
        return grid

    def _entry(
        self, cell: Inline, twin: Grid, marks: GridMarks, at: tuple[int, int], lent: list[str], titled: bool
    ) -> Entry:
        """`at` is the cell's place in `twin`, or holds -1. A new cell rests on the markers `lent` from above it."""
        text = _unbolded(cell.text)
        bold = text != cell.text
        if min(at) < 0 or at[1] >= len(twin.rows[at[0]]):
            inherited = [name for name in self.evidence(lent) if parse_id(name).alias != "calc"]
            return Entry(text=text, bold=bold and not titled, evidence=self.evidence(cell.labels) or inherited)
        entry = twin.rows[at[0]][at[1]].model_copy(deep=True)
        if key(cell.text) != key(entry.text):
            entry.bold = entry.bold if titled else bold
            entry.text = entry.text if key(text) == key(entry.text.replace("**", "")) else text
        if cell.labels and cell.labels != _labels(marks.cells.get(at, [])):
            entry.evidence = self.evidence(cell.labels, entry.evidence)
        return entry

    def _twin(self, header: list[str], body: list[list[Inline]]) -> Grid:
        """The table that this one was, or an empty one."""
        cells = {_cell_key(text) for text in [*header, *(cell.text for row in body for cell in row)]} - {""}

        def likeness(grid: Grid) -> float:
            its = {_cell_key(text) for text in [*grid.header, *(e.text for row in grid.rows for e in row)]} - {""}
            shared = len(cells & its)
            return (shared / (len(cells) or 1) + shared / (len(its) or 1)) / 2

        best = max(self._grids, key=likeness, default=None)
        return best if best and likeness(best) >= 0.5 else Grid(header=[], rows=[])

    def _claim(self, text: str, labels: list[str], mark: str) -> Claim:
        same = self._claims.get(key(text), [])
        close = get_close_matches(key(text), self._claims, n=1, cutoff=0.7) if not same else []
        kin = same or [claim for near in close for claim in self._claims[near]]
        cited = [claim for claim in kin if _labels(self.citations.places(claim.evidence)) == labels]
        claim = next(iter(cited or kin), Claim(text=text)).model_copy(deep=True)
        if not same:
            claim.text, claim.figures = text, []  # they are bound by their offsets in the old text
        if labels and not cited:
            claim.evidence = self.evidence(labels, claim.evidence)
        if mark or claim.grade in GRADE_MARKS:
            claim.grade = cast(Grade, mark or "stated")
        return claim


def _labels(places: Sequence[Place]) -> list[str]:
    return [mark.label for mark in marks_of(places)]


def _unbolded(text: str) -> str:
    return text[2:-2] if re.fullmatch(r"\*\*(?:(?!\*\*).)+\*\*", text) else text


def _cell_key(text: str) -> str:
    return key(text).replace("**", "")


def _is_group(row: list[Inline]) -> bool:
    return _unbolded(row[0].text) != row[0].text and not any(cell.text or cell.markers for cell in row[1:])


def _twin_row(twin: Grid, unused: list[int], row: list[Inline]) -> int:
    """Of the rows with this label that are not yet taken, the most alike."""
    cells = [_cell_key(cell.text) for cell in row]
    alike = {n: [_cell_key(e.text) for e in twin.rows[n]] for n in unused if twin.rows[n]}
    labelled = [number for number, its in alike.items() if its[0] == cells[0]]
    number = max(labelled, key=lambda n: len(set(alike[n]) & set(cells)), default=-1)
    if number >= 0:
        unused.remove(number)
    return number


def _twin_column(twin: Grid, header: list[str], column: int) -> int:
    """By title where a column has moved, else by position."""
    title = header[column] if column < len(header) else ""
    if title and title in twin.header and twin.header[column : column + 1] != [title]:
        return twin.header.index(title)
    return column if len(header) == len(twin.header) or not any(twin.header) or title in twin.header else -1
