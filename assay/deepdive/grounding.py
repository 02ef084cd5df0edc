"""Nothing that a model supplies is published on its word: files, lines, quotations and sentences are confirmed here."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from pydantic import BaseModel, Field

from assay.deepdive.model import Span
from assay.deepdive.study import Study
from assay.deepdive.words import squeezed
from assay.documents.model import Document, Passage, Section
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.inline import spans as marked_spans
from assay.evidence.model import Claim
from assay.evidence.prose import Line, Sentence, claims_from, known_ids
from assay.sources.source import keep_source

MISCOUNT = 3
"""A model may miscount by this many lines, if what it quotes is there."""
SHORTEST_QUOTE = 12
IDENTIFIER = re.compile(r"[A-Za-z_]\w{2,}")
MARKUP = re.compile(r"://|</?[a-z]+[^<>$]*>|\]\(", re.I)


class Pointer(BaseModel):
    file: str
    line: int
    quote: str = Field(description="A few characters copied exactly from that line.")


def file_named(study: Study, name: str) -> str | None:
    name = name.strip().removeprefix("./")
    ending = [name] if name in study.repository else [p for p in study.repository.files if p.endswith(f"/{name}")]
    return ending[0] if len(ending) == 1 else None


def pointed_at(study: Study, pointer: Pointer) -> Span | None:
    """The line that a pointer means, if the file is there and the line holds what was quoted."""
    file, quote = file_named(study, pointer.file), "".join(pointer.quote.strip().partition("\n")[0].split())
    if not file or len(quote) < 2:
        return None
    lines = study.repository.outline(file).lines
    holding = [number for number, line in enumerate(lines, 1) if quote in "".join(line.split())]
    near = [number for number in holding if abs(number - pointer.line) <= MISCOUNT]
    if not near and (len(holding) != 1 or len(quote) < SHORTEST_QUOTE):
        return None
    line = min(near or holding, key=lambda number: abs(number - pointer.line))
    return Span(file=file, line=line, end_line=line)


def quoted_from(study: Study, quote: str, cited: Iterable[str]) -> tuple[str, str] | None:
    """The id of the part that holds a quotation, and the words as that part has them."""
    wanted = squeezed(quote)
    if len(wanted) < SHORTEST_QUOTE // 2:
        return None
    anywhere = study.paper.parts if len(wanted) >= SHORTEST_QUOTE else []
    for item in [*(study.paper.evidence[name] for name in known_ids(study.paper.dossier, cited)), *anywhere]:
        if (start := squeezed(item.text).find(wanted)) >= 0:
            places = [index for index, letter in enumerate(item.text) for _ in squeezed(letter)]
            return item.id, _whole_marks(item.text, places[start], places[start + len(wanted) - 1] + 1)
    return None


def _whole_marks(text: str, start: int, end: int) -> str:
    """Widened so that it neither starts nor ends inside a word, a number or inline math."""
    for unit in re.finditer(r"\$[^$]+\$|\w+(?:[.,]\d+)*", text):
        start = unit.start() if unit.start() < start < unit.end() else start
        end = unit.end() if unit.start() < end < unit.end() else end
    return text[start:end]


def invented(study: Study, text: str) -> str:
    """What the claim checker cannot know: whether a name in backticks is in the code. Empty if all is well."""
    if MARKUP.search(text):
        return "It holds a link or markup."
    for name in (name for span in marked_spans(text) if span.kind == "code" for name in IDENTIFIER.findall(span.text)):
        if not (study.repository.mentions(name) or study.paper.matching([re.escape(name)])):
            return f"`{name}` is neither in the code nor in the paper."
    return ""


def admitted(study: Study, label: str) -> bool:
    return bool(label.strip()) and not invented(study, label) and study.checker.check_label(label).publishable


def borne_out(study: Study, sentences: Iterable[Sentence]) -> list[Claim]:
    """Those of a model's sentences about the paper that cite it and pass the checker. They are reviewed later."""
    claims = [claim for claim in claims_from(study.paper.dossier, sentences) if not invented(study, claim.text)]
    settled = study.checker.settle([study.checker.bind_to_cited(claim) for claim in claims])
    lines = [Line(claim=claim, check=check) for claim, check in settled]
    return [line.published() for line in lines if line.claim.cited and line.check.publishable]


class CitedCode:
    """The lines of code that are cited, as evidence: one holding a file, one passage a run of lines."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._cited: dict[str, set[tuple[int, int]]] = {}

    def cite(self, file: str, line: int, end_line: int | None = None) -> str:
        self._cited.setdefault(file, set()).add(lines := (line, end_line or line))
        return f"{self._alias(file)}.{_locator(*lines)}"

    def holdings(self) -> list[Holding]:
        return [self._holding(file, sorted(lines)) for file, lines in sorted(self._cited.items())]

    def dossier(self) -> Dossier:
        return self._study.paper.dossier.extended(self.holdings())

    def _alias(self, file: str) -> str:
        path = PurePosixPath(file)
        namesakes = [other for other in self._study.repository.files if PurePosixPath(other).stem == path.stem]
        suffix = f"-{namesakes.index(file) + 1}" if len(namesakes) > 1 else ""
        return "code-" + re.sub(r"[^\w-]+", "-", path.stem) + suffix

    def _holding(self, file: str, cited: list[tuple[int, int]]) -> Holding:
        codebase, outline = self._study.repository.codebase, self._study.repository.outline(file)
        owners = [outline.around(line).name for line, _ in cited]  # a few lines mean little without their function
        sections = {name: Section(id=f"s{number}", title=name) for number, name in enumerate(dict.fromkeys(owners), 1)}
        passages = [
            Passage(
                id=_locator(*lines),
                kind="code",
                text=outline.text(*lines),
                section=sections[owner].id,
                order=order,
                line=lines[0],
            )
            for order, (lines, owner) in enumerate(zip(cited, owners, strict=True))
        ]
        document = Document(sections=list(sections.values()), passages=passages)
        source = keep_source(
            self._study.context.store,
            codebase.read(file),
            url=codebase.permalink(file) or f"file:{file}",
            form="code",
            title=f"{codebase.name}: {file}",
            revision=codebase.revision or codebase.version,
        )
        return Holding(alias=self._alias(file), role="code", source=source, document=document)


def _locator(line: int, end_line: int) -> str:
    return f"L{line}" if line == end_line else f"L{line}-{end_line}"
