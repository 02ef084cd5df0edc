"""Puts what survived checking and review in its place in the report tree."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from assay.evidence.exhibits import exhibit, quotation
from assay.evidence.model import Claim
from assay.evidence.report import Block, Entry, Formula, Notice, Picture, Report, ReportSection, cited_by
from assay.render.citations import with_evidence
from assay.xray.critique import INSIGHT, Slot
from assay.xray.explanation import Explanation
from assay.xray.labels import Labels, SpecError
from assay.xray.page import measured
from assay.xray.page.blocks import SHOWN, Drawn, Panel, Step, Symbols, Told, Worked
from assay.xray.writing import Advice, Written

MOST_QUOTATIONS = 3
_BETWEEN_SYMBOLS = re.compile(r", (?![^({]*[)}])")


class _About(TypedDict):
    concept: str
    passage: str
    route: str


def build_report(explanation: Explanation) -> Report:
    subject, words = explanation.subject, explanation.words
    if explanation.plan:
        shown: set[str] = set()
        insight = explanation.reviewed.claims.get(INSIGHT)
        central = explanation.plan.central
        about = _About(concept=central.concepts[0], passage="insight", route=central.route)
        opening: list[Block] = [
            *([Told(claims=insight, **about)] if insight else []),
            Notice(text=words["key"]),
        ]
        sections = [ReportSection(title=words["insight"], blocks=opening)]
        sections += [_Section(explanation, written, shown).built() for written in explanation.sections]
        if subject.code_blocks:
            sections.insert(-1, ReportSection(title=words["code"], blocks=subject.code_blocks))
    else:
        sections = measured.reading_sheet(explanation.context.store, subject, words)
    if subject.parts and sections:
        full = "; ".join(paper.source.title for paper in subject.papers) or words["no_papers"]
        others = len(subject.holdings) - len(subject.papers)
        sections[0].blocks.append(Notice(text=words["abstracts"].format(full=full, others=others)))
    authors = subject.papers[0].source.authors if subject.sheet else ()
    unread = [warning for paper in subject.papers for warning in paper.document.warnings]
    if unread and sections:
        sections[-1].blocks.append(Notice(text=" ".join(unread), tone="warning"))
    report = Report(
        title=subject.title[:1].upper() + subject.title[1:] if subject.parts else subject.title,
        subtitle=words["subtitle" if explanation.plan else "sheet"],
        byline=", ".join(authors[:8]) + " …" * (len(authors) > 8),
        language=words.code,
        stamps=[
            *(paper.source.withdrawal for paper in subject.papers if paper.source.withdrawal),
            *map(words["gap"].format, sorted(explanation.gaps)),
            *([] if explanation.plan else [words["sheet_notice"]]),
        ],
        sections=sections,
    )
    return with_evidence(report, subject.dossier)


class _Section:
    def __init__(self, explanation: Explanation, written: Written, shown: set[str]) -> None:
        self._explanation, self._written, self._shown = explanation, written, shown
        self._plan, self._text, self._words = written.plan, written.text, explanation.words
        assert explanation.checker, "a plan comes with one"
        self._subject, self._labels = explanation.subject, Labels(explanation.checker)

    def built(self) -> ReportSection:
        blocks = self._pictures_first(list(self._passages()))
        if not any(isinstance(block, Told) for block in blocks):
            blocks = [*self._fallback(), *blocks]
        if symbols := self._symbols():
            first = next(
                (n for n, block in enumerate(blocks) if isinstance(block, Worked) or self._is_formula(block)),
                len(blocks),
            )
            blocks.insert(first, symbols)
        blocks += [panel for panel in (self._hedges(), self._choices(), self._advice()) if panel.labels]
        blocks += self._measured()
        title = self._plan.title if self._passed("title") else self._words[self._plan.role]
        return (Step if self._plan.role == "step" else ReportSection)(title=title, blocks=blocks)

    def _passed(self, part: str, number: int = 0) -> bool:
        return Slot(self._plan.key, part, number) in self._explanation.reviewed.labels

    def _claims(self, part: str, number: int = 0) -> list[Claim]:
        return self._explanation.reviewed.claims.get(Slot(self._plan.key, part, number), [])

    def _about(self, passage: str, concept: str = "") -> _About:
        concepts = self._plan.concepts
        return _About(
            concept=concept if concept in concepts else "".join(concepts[:1]), passage=passage, route=self._plan.route
        )

    def _passages(self) -> Iterator[Block]:
        """A figure or example stands only with a caption or lesson that the reviewer let pass."""
        for number, passage in enumerate(self._text.paragraphs):
            if claims := self._claims("paragraph", number):
                yield Told(claims=claims, **self._about(passage.kind, passage.concept))
            drawing, caption = self._written.drawings.get(number), self._claims("figure", number)
            if drawing and caption and (self._passed("drawing", number) or not drawing.statement):
                first = (len(drawing.frames) - 1) // 2 if drawing.control == "slider" else 0
                marks = [
                    f"{c.text} ({self._words[c.grade]})" if c.grade in ("inferred", "guess") else c.text
                    for c in caption
                ]
                yield Drawn(
                    name=f"{self._subject.name[:40]}-{self._plan.key}-{number + 1}",
                    caption=" ".join(marks),
                    svg=drawing.frames[first].svg,
                    evidence=drawing.evidence or [name for claim in caption for name in claim.evidence],
                    drawing=drawing,
                    first=first,
                    **self._about("intuition", passage.concept),
                )
            if lesson := self._claims("example", number):
                yield Worked(
                    claims=lesson, working=self._written.workings[number], **self._about("math", passage.concept)
                )
            for name in passage.show_evidence if claims else ():
                store = self._explanation.context.store
                if name not in self._shown and (block := exhibit(store, self._subject.dossier, name)):
                    self._shown.add(name)
                    kind = "math" if self._is_formula(block) else "evidence"
                    yield SHOWN[block.type].model_validate(dict(block) | self._about(kind, passage.concept))
        for slot, claims in self._explanation.reviewed.claims.items():
            if claims and slot[:2] == (self._plan.key, "addition"):
                yield Told(claims=claims, **self._about("evidence"))

    def _pictures_first(self, blocks: list[Block]) -> list[Block]:
        """A formula waits for the section's first figure or example. With neither, it is left to a later section."""
        first = next((n + 1 for n, block in enumerate(blocks) if isinstance(block, Drawn | Worked)), 0)
        if not first:
            self._shown.difference_update(name for b in blocks if self._is_formula(b) for name in cited_by(b))
            return [block for block in blocks if not self._is_formula(block)]
        return [*sorted(blocks[:first], key=self._is_formula), *blocks[first:]]

    def _is_formula(self, block: Block) -> bool:
        """A PDF's equations come as pictures."""
        return isinstance(block, Formula) or (isinstance(block, Picture) and block.equation is not None)

    def _fallback(self) -> list[Block]:
        dossier = self._subject.dossier
        names = [name for name in self._plan.evidence if dossier.evidence[name].kind == "passage"][:MOST_QUOTATIONS]
        return [Notice(text=self._words["fallback"], tone="warning"), *(quotation(dossier, name) for name in names)]

    def _symbols(self) -> Symbols | None:
        rows: dict[str, tuple[str, str]] = {}
        for number, symbol in enumerate(self._text.symbols):
            if not self._passed("symbol", number):
                continue
            with suppress(SpecError):
                described = self._labels.checked(symbol.dimensions), self._labels.checked(symbol.meaning)
                rows[self._labels.symbol(symbol.tex)] = described
        if not rows:
            return None
        return Symbols(
            header=[self._words[name] for name in ("symbol", "dimensions", "meaning")],
            rows=[[Entry(text=text) for text in (f"${tex}$", *described)] for tex, described in rows.items()],
            meanings={
                part: f"{meaning.rstrip('.')} ({size})"
                for tex, (size, meaning) in rows.items()
                for part in _BETWEEN_SYMBOLS.split(tex)
            },
            **self._about("math"),
        )

    def _advice(self) -> Panel:
        parts = {self._words[name]: run for name in Advice.model_fields if (run := self._claims(name))}
        title = self._words["advice"]
        return Panel(title=title, labels=list(parts), items=list(parts.values()), **self._about("practice"))

    def _hedges(self) -> Panel:
        """A quotation stands only with a comment that the reviewer let pass."""
        dossier, labels, items = self._subject.dossier, [], []
        for number, hedge in enumerate(self._text.hedges):
            if comment := self._claims("hedge", number):
                quoted = Claim(text=f"“{hedge.quoted(dossier)}”", evidence=[hedge.passage], grade="explanation")
                labels.append(dossier.evidence[hedge.passage].context.rpartition(" > ")[2] or self._subject.title)
                items.append([quoted, *comment])
        return Panel(title=self._words["hedges"], labels=labels, items=items, **self._about("story"))

    def _choices(self) -> Panel:
        systems = [
            (name, [self._claims("choice", number), self._claims("experiment", number)])
            for number, choice in enumerate(self._text.choices)
            if (name := self._labels.or_else(choice.system)) and self._claims("choice", number)
        ]
        return Panel(
            title=self._words["choices"],
            columns=[self._words["choice"], self._words["experiment"]],
            labels=[name for name, _ in systems],
            items=[claims for _, cells in systems for claims in cells],
            **self._about("evidence"),
        )

    def _measured(self) -> list[Block]:
        sheet = self._subject.sheet
        if not sheet or self._plan.role != "audit":
            return []
        written = {
            disclosure.item: (disclosure.reported, claims)
            for disclosure in self._text.disclosures
            if (claims := self._claims(disclosure.item))
        }
        panel = measured.disclosure_panel(self._subject, sheet, self._words, dict(written.items()))
        return [panel, *measured.number_checks(self._subject, sheet, self._words)]
