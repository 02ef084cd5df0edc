"""The scan for hidden details. Before one is called omitted, the whole paper is searched for it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from assay.deepdive.code.defaults import Default, defaults_in, in_force
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import CodeMap, Finding, Span
from assay.deepdive.paper import Paper
from assay.deepdive.words import coverage, data, prints, prose_stems, stems
from assay.documents.sentences import split_sentences
from assay.evidence.model import Evidence

NEARNESS = {"main": 1.0, "settings": 0.9, "part": 0.8, "variant": 0.75, "caller": 0.75}
NOT_COMPUTING = re.compile(
    r"\s*(?:import|from|raise|assert|print|logg\w+\.|warnings\.|tf\.(?:summary|logging)|f?[\"'])"
)
DECIMAL = re.compile(r"(?<![\w.])(?:\d*\.\d+(?:e-?\d+)?|\d+e-?\d+)")
SWITCHED_OFF = ("0", "0.", "0.0", "False", "false", "-1", '""', "''", '"none"', "'none'")
REPEAT = 0.8
"""Each further detail from one detector counts for this much of the one before."""


@dataclass(frozen=True)
class Detector:
    category: str
    code: str
    says: str
    paper: list[str]
    weight: float
    unless: str = "(?!)"
    valued: bool = False


@dataclass(frozen=True)
class Detail:
    innovation: str | None
    file: str
    line: int
    category: str
    summary: str
    weight: float
    kind: str
    """What it is an instance of, so that repeats can be told."""
    stated: bool
    paper: tuple[str, ...]
    """Where the paper states it, or else comes closest."""

    def finding(self) -> Finding:
        nearly = " The paper touches on this without giving it." if self.paper else ""
        return Finding(
            kind="omitted",
            innovation=self.innovation,
            file=self.file,
            line=self.line,
            end_line=self.line,
            summary=f"{self.summary}.{nearly}",
            category=self.category,
            paper=list(self.paper),
            found_by="scan",
        )


@cache
def detectors() -> list[Detector]:
    return [Detector(**row) for row in data("detectors")["detector"]]


def scan(repository: Repository, paper: Paper, code_map: CodeMap) -> list[Detail]:
    """Every detail in the located code, the weightiest first. A line belongs to the innovation it is nearest to."""
    owned: list[tuple[str | None, Span]] = [(at.innovation, s) for at in code_map.innovations for s in at.spans]
    owned += [(None, span) for span in code_map.setup]
    owned += [(None, span.model_copy(update={"role": "part"})) for at in code_map.others for span in at.main]
    owned.sort(key=lambda entry: -NEARNESS[entry[1].role])
    return _ranked(_Scanner(repository, paper, [span for _, span in owned]).details(owned))


class _Scanner:
    def __init__(self, repository: Repository, paper: Paper, spans: Sequence[Span]) -> None:
        self.repository, self.paper = repository, paper
        self.near = {item.id for item in [*paper.setup, *paper.within(section.id for section in paper.methods)]}
        settings = in_force(d for span in spans if span.role == "settings" for d in self._defaults(span))
        self.settings = set(settings)
        others = (d for span in spans if span.role != "settings" for d in self._defaults(span))
        self.values = {default.name: default for default in in_force([*settings, *others])}
        lines = (self._lines(span) for span in spans if span.role != "settings")
        self.used = {name for numbered in lines for _, text in numbered for name in re.findall(r"\w+", text)}

    def details(self, owned: Iterable[tuple[str | None, Span]]) -> Iterator[Detail]:
        for owner, span in owned:
            found = [self._of_default(default, span) for default in self._defaults(span)]
            found += [self._of_line(span.file, number, text) for number, text in self._lines(span)]
            for detail in filter(None, found):
                yield replace(detail, innovation=owner, weight=detail.weight * NEARNESS[span.role])

    def _defaults(self, span: Span) -> Iterator[Default]:
        return defaults_in(self.repository.outline(span.file), span.line, span.end_line)

    def _lines(self, span: Span) -> list[tuple[int, str]]:
        lines = self.repository.outline(span.file).bare[span.line - 1 : span.end_line]
        return [(n, text) for n, text in enumerate(lines, span.line) if text and len(text) < 400]

    def _of_line(self, file: str, number: int, text: str) -> Detail | None:
        if NOT_COMPUTING.match(text):
            return None
        hits = ((detector, re.search(detector.code, text)) for detector in detectors())
        found = [
            self._judged(file, number, text, d, hit["what"]) for d, hit in hits if hit and not re.search(d.unless, text)
        ]
        return max(found, key=lambda detail: (not detail.stated, detail.weight), default=None)

    def _judged(self, file: str, number: int, text: str, detector: Detector, what: str) -> Detail:
        quoted = re.search(r"""["'](\w+)["']""", what)
        mentions = self.paper.matching(p.replace("{literal}", quoted[1] if quoted else "") for p in detector.paper)
        summary, stating = detector.says.format(what=what.replace("`", "'")), mentions
        default = self.values.get(what.rpartition(".")[2]) if "." in what else None
        values = [float(found) for found in DECIMAL.findall(text) if float(found) not in (0, 1, 0.5)]
        if detector.valued and default and default.number and not values:
            values, summary = [default.number], f"{summary} (`{default.value}` by default)"
        if detector.valued and values:
            stating = [item for item in mentions if prints(item.text, values[-1])]
        nearest = self._nearest(stating or mentions, text)
        return Detail(
            None, file, number, detector.category, summary, detector.weight, detector.says, bool(stating), nearest
        )

    def _of_default(self, default: Default, span: Span) -> Detail | None:
        rules = data("detectors")["defaults"]
        rule: dict[str, Any] = next((row for row in rules["rows"] if re.search(row["name"], default.name, re.I)), {})
        weight, shared = rule.get("weight", rules["other"]), span.role == "settings"
        if not weight or (shared and default not in self.settings) or len(default.value) > 60:
            return None
        if default.value in SWITCHED_OFF:
            weight *= 0.75 if span.role == "main" else 0.3
        if shared and default.name not in self.used:
            weight *= 0.75
        if not shared and self.values[default.name] in self.settings:  # the settings pass their own value in
            weight *= 0.5
        stating = self._nearest(self._stating(default), default.name)
        summary = f"`{default.name}` defaults to `{default.value.replace('`', '')}`"
        category = rule.get("category", "default")
        return Detail(
            None, default.file, default.line, category, summary, weight, f"{category} default", bool(stating), stating
        )

    def _stating(self, default: Default) -> list[Evidence]:
        """The parts in which one sentence or table row has both the setting's words and its value."""
        wanted = {stem: self.paper.rarity[stem] for stem in stems(default.name) if stem in self.paper.rarity}
        words = {stem for stem in stems(default.value) if default.value[0] in "\"'"}

        def gives(text: str) -> bool:
            present = set(prose_stems(text))
            if default.number is not None:
                return coverage(wanted, present) >= (0.2 if default.number >= 100 else 0.5) and prints(
                    text, default.number
                )
            return len(wanted) == len(set(stems(default.name))) and present >= {*wanted, *words}

        likely = (item for item in self.paper.parts if wanted.keys() & self.paper.stems[item.id].keys())
        return [item for item in likely if any(map(gives, _statements(item)))]

    def _nearest(self, items: Sequence[Evidence], code: str) -> tuple[str, ...]:
        wanted = {stem: self.paper.rarity.get(stem, 0) for stem in stems(code)}
        ranked = sorted(items, key=lambda item: -coverage(wanted, self.paper.stems[item.id]) - (item.id in self.near))
        return tuple(item.id for item in ranked[:2])


@cache
def _statements(item: Evidence) -> list[str]:
    return item.text.splitlines() if item.kind in ("table", "code") else split_sentences(item.text)


def _ranked(details: Iterable[Detail]) -> list[Detail]:
    """One detail a line and one line a detail, with variety rewarded."""
    lines, summaries, repeats, ranked = set(), set(), Counter[str](), []
    for detail in sorted(details, key=lambda detail: -detail.weight):
        if (detail.file, detail.line) in lines:
            continue
        lines.add((detail.file, detail.line))
        echo = 0.4 if detail.summary in summaries else 1
        summaries.add(detail.summary)
        ranked.append(replace(detail, weight=detail.weight * echo * REPEAT ** repeats[detail.kind]))
        repeats[detail.kind] += not detail.stated and echo == 1
    return sorted(ranked, key=lambda detail: -detail.weight)
