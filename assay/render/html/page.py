"""The report for a screen, where every figure and citation opens what stands behind it."""

import re
from collections.abc import Sequence

from assay.evidence.inline import plain
from assay.evidence.model import BoundFigure, Claim
from assay.evidence.report import Entry, Report
from assay.render import annotations
from assay.render.citations import Citations, Place, table_of
from assay.render.html.body import Body, anchor_of, tag
from assay.render.html.cards import Cards
from assay.render.html.shell import asset, shell
from assay.render.html.text import Typesetter, literal
from assay.render.marks import by_source

# A number that stands alone: not the 3 of "V3", "GPT-3" or "3.1-Base".
FIGURE = re.compile(
    r"(?<![\w.,])(?<![A-Za-z]-)(\d+(?:,\d{3})*(?:\.\d+)?(?:[KMBT%×x]|\s?[KMGT]i?B)?)(?![\w]|[.,]\d|-[A-Z])"
)
INDEX = {"en": "All reports", "zh": "全部报告"}
ADAPTS = '<template id="adapts"></template>'
YEAR = re.compile(r"20[0-3]\d")
DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def to_html(report: Report, citations: Citations | None = None, *, index: str = "", adapts: bool = False) -> str:
    """`index` is the address of the list of reports. With `adapts` it offers the marks that a later writer heeds."""
    return ScreenBody(citations or Citations(report)).page(index=index, adapts=adapts)


class ScreenBody(Body):
    """For a page with more kinds of block, override `block`, and give `page` their styles and script."""

    key = "Point at a figure or a marker to see its passage, cell or calculation."

    def __init__(self, citations: Citations) -> None:
        super().__init__(citations, Typesetter())
        self.cards = Cards(self.report, self.typesetter)

    def page(
        self, styles: Sequence[str] = (), scripts: Sequence[str] = (), *, index: str = "", adapts: bool = False
    ) -> str:
        header, contents, main = self.title_block(), self.contents(), "\n".join(self.sections())
        if index:
            header = (
                f'<a id="index" href="{literal(index)}">← {INDEX.get(self.report.language, INDEX["en"])}</a>{header}'
            )
        return shell(
            title=plain(self.report.title),
            language=self.report.language,
            header=header,
            contents=contents,
            main=main,
            end=f"{self.cards.templates}\n{annotations.EMPTY}" + ADAPTS * adapts,
            styles=[self.typesetter.css, asset("annotations.css"), *styles],
            scripts=[asset("annotations.js"), *scripts],
        )

    def sentence(self, claim: Claim) -> str:
        """The typesetter hands over the text a stretch at a time, so each number is found again in the sentence."""
        position = 0

        def words(text: str) -> str:
            nonlocal position
            start = max(0, claim.text.find(text, position))
            position = start + len(text)
            html, at = [], start
            for index, part in enumerate(FIGURE.split(text)):
                bound = next((f for f in claim.figures if f.start <= at < f.end), None)
                html.append(self._figure(part, claim, bound) if index % 2 else literal(part))
                at += len(part)
            return "".join(html)

        return self.text(claim.text, words)

    def entry(self, entry: Entry, facts: bool) -> str:
        if facts or len(entry.text) > 40:
            return self.sentence(Claim(text=entry.text, evidence=entry.evidence))
        return _opener(self.text(entry.text), self.cards.keys(entry.evidence))

    def aside(self, heading: str, content: str) -> str:
        return tag("details", tag("summary", heading) + content, "aside")

    def marker(self, places: Sequence[Place], ids: Sequence[str] = ()) -> str:
        """The source's number is enough, as the pop-up shows the place."""
        links = (self.link(str(group[0].source or "calc"), group, ids) for _, group in by_source(places))
        return tag("sup", ",".join(links), "cite")

    def link(self, label: str, places: list[Place], ids: Sequence[str]) -> str:
        cited = [name for name in ids if any(place in places for place in self.citations.places([name], whole=True))]
        keys = self.cards.keys(cited) or " ".join(filter(None, map(self._key, places)))
        opens = f' data-cards="{keys}"' if keys else ""
        return f'<a href="#{anchor_of(places[0])}"{opens}>{literal(label)}</a>'

    def _key(self, place: Place) -> str:
        """A whole table opens with no cell highlighted, and a whole config has no card."""
        if place.whole and not table_of(place.evidence):
            return ""
        key = self.cards.keys([place.evidence.id])
        return key.partition(":")[0] if place.whole else key

    def _figure(self, figure: str, claim: Claim, bound: BoundFigure | None) -> str:
        """Opens its own place or formula. In what code wrote, that is the cited evidence which prints it."""
        if bound and bound.formula:
            card = self.cards.add(f'<p class="origin"><b>Computed</b></p><pre>{literal(bound.formula)}</pre>')
            return _opener(literal(figure), f"{card} {self.cards.keys(bound.inputs)}".strip())
        if bound or claim.figures:
            return _opener(literal(figure), self.cards.keys(bound.places if bound else ()))
        cited = [self.report.evidence[name] for name in claim.evidence if name in self.report.evidence]
        printing = [evidence.id for evidence in cited if _numbers(figure) <= _numbers(evidence.text)]
        if YEAR.fullmatch(figure) or (len(figure) == 1 and len(printing) != 1):
            return figure  # a date, or a small count that would lead to chance matches
        return _opener(literal(figure), self.cards.keys(printing or claim.evidence))


def _opener(html: str, keys: str) -> str:
    return f'<span class="figure-of" tabindex="0" data-cards="{keys}">{html}</span>' if keys and html else html


def _numbers(text: str) -> set[float]:
    return {float(digits.replace(",", "")) for digits in DIGITS.findall(text)}
