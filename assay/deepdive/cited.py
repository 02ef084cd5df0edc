"""Lines of code as evidence, and the binding of a sentence's figures to the very lines that print them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from assay.deepdive.code.listing import LONGEST_LINE, deciding_lines, setting_lines
from assay.deepdive.code.values import Values
from assay.deepdive.model import Origin, Span
from assay.deepdive.study import Study
from assay.documents.model import Document, Passage, Section
from assay.evidence.checker.places import find_figure, stands_in
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.inline import VERBATIM
from assay.evidence.model import BoundFigure, Claim
from assay.evidence.quantities import find_quantities
from assay.sources.source import Tier, keep_source

TIERS: dict[Origin, Tier] = {"authors": 1, "third party": 5, "unknown": 6}
CONTEXT_LINES = 30
FEW_USES = 12


class CitedCode:
    """One holding a file, one passage a run of lines."""

    def __init__(self, study: Study, origin: Origin = "unknown") -> None:
        self._study, self._origin = study, origin
        self.spans: dict[str, Span] = {}
        """By evidence id."""
        self._aliases: dict[str, str] = {}
        self._searches: dict[str, dict[str, str]] = {}

    def cite(self, file: str, line: int, end_line: int | None = None) -> str:
        span = Span(file=file, line=line, end_line=end_line or line)
        name = f"{self._alias(file)}.{_locator(span)}"
        self.spans[name] = span
        return name

    def search(self, file: str, name: str) -> str | None:
        """All the lines that hold a rare name, as evidence among a cited file's. They show that nothing calls it."""
        repository = self._study.repository
        outlines = [repository.outline(path) for path in repository.containing(name)[: FEW_USES + 1]]
        hits = [f"{o.path}: {line.strip()[:LONGEST_LINE]}" for o in outlines for line in o.lines if name in line]
        if not hits or max(len(hits), len(outlines)) > FEW_USES:
            return None
        lead = f"A search of the whole repository for `{name}` finds these lines and no others:"
        self._searches.setdefault(file, {})[f"uses-{name}"] = "\n".join([lead, *hits])
        return f"{self._alias(file)}.uses-{name}"

    def holdings(self) -> list[Holding]:
        spans = sorted(self.spans.values(), key=lambda span: (span.file, span.line, span.end_line))
        files = dict.fromkeys(span.file for span in spans)
        return [self._holding(file, [span for span in spans if span.file == file]) for file in files]

    def dossier(self) -> Dossier:
        return self._study.paper.dossier.extended(self.holdings())

    def bound(self, claim: Claim, lines: Sequence[Span]) -> Claim:
        """With each loose figure bound to the first of `lines` that prints it. Quoted code is bound whole."""
        outline = self._study.repository.outline
        texts = [(span, outline(span.file).text(span.line, span.end_line)) for span in lines]
        figures = list(claim.figures)

        def bind(start: int, end: int, printing: Iterable[Span]) -> None:
            is_loose = not any(start < figure.end and figure.start < end for figure in figures)
            if is_loose and (span := next(iter(printing), None)):
                place = self.cite(span.file, span.line, span.end_line)
                figures.append(BoundFigure(text=claim.text[start:end], start=start, place=place))

        for quoted in VERBATIM.finditer(claim.text):
            if quoted["code"] and find_quantities(quoted["code"]):
                bind(*quoted.span(), (span for span, text in texts if stands_in(text, quoted["code"])))
        for figure in (figure for figure in find_quantities(claim.text) if not figure.spelled):
            bind(figure.start, figure.end, (span for span, text in texts if find_figure(figure, text)))
        return claim.model_copy(update={"figures": sorted(figures, key=lambda figure: figure.start)})

    def _alias(self, file: str) -> str:
        if file not in self._aliases:
            stem = PurePosixPath(file).stem
            namesakes = [other for other in self._study.repository.files if PurePosixPath(other).stem == stem]
            suffix = f"-{namesakes.index(file) + 1}" if len(namesakes) > 1 else ""
            self._aliases[file] = "code-" + re.sub(r"[^\w-]+", "-", stem) + suffix
        return self._aliases[file]

    def _holding(self, file: str, cited: list[Span]) -> Holding:
        codebase, outline = self._study.repository.codebase, self._study.repository.outline(file)
        owners = [outline.around(span.line).name for span in cited]  # a few lines mean little without their function
        sections = {name: Section(id=f"s{number}", title=name) for number, name in enumerate(dict.fromkeys(owners), 1)}
        passages = [
            Passage(
                id=_locator(span),
                kind="code",
                text=outline.text(span.line, span.end_line),
                section=sections[owner].id,
                order=order,
                line=span.line,
            )
            for order, (span, owner) in enumerate(zip(cited, owners, strict=True))
        ]
        passages += [Passage(id=name, kind="code", text=text) for name, text in self._searches.get(file, {}).items()]
        # The cited lines call a library by its alias, and a sentence may call it by its name.
        imports = {"imports": sorted(set(outline.imports.values()))}
        document = Document(sections=list(sections.values()), passages=passages, front_matter=imports)
        source = keep_source(
            self._study.context.store,
            codebase.read(file),
            url=codebase.permalink(file) or f"file:{file}",
            form="code",
            tier=TIERS[self._origin],
            title=f"{codebase.name}: {file}",
            revision=codebase.revision or codebase.version,
        )
        return Holding(alias=self._alias(file), role="code", source=source, document=document)


def around(study: Study, at: Span) -> Span:
    """The function that holds a line, or as much of a long one as is near it.

    Stretches start at fixed lines, so that neighbouring findings share one.
    """
    whole = study.repository.outline(at.file).around(at.line)
    first = whole.line + (at.line - whole.line) // CONTEXT_LINES * CONTEXT_LINES
    lines = max(whole.line, first - CONTEXT_LINES // 2), min(whole.end_line, first + CONTEXT_LINES * 3 // 2)
    return Span(file=at.file, line=lines[0], end_line=lines[1], symbol=whole.name, role="part")


def lines_behind(study: Study, values: Values, pointed: Sequence[Span], text: str) -> list[Span]:
    """The lines that a sentence about some lines may take a figure from, the likeliest first."""
    at, near = pointed[0], around(study, pointed[0])
    bare = study.repository.outline(at.file).bare
    numbers = sorted((n for n in range(near.line, near.end_line + 1) if bare[n - 1]), key=lambda n: abs(n - at.line))
    return [
        *pointed,
        *(line for span in pointed for line in deciding_lines(study.repository, values, span)),
        *setting_lines(values, text),
        *(Span(file=at.file, line=number, end_line=number) for number in numbers),
        *deciding_lines(study.repository, values, near),
    ]


def _locator(span: Span) -> str:
    return f"L{span.line}" if span.line == span.end_line else f"L{span.line}-{span.end_line}"
