"""The scan for hidden details. The whole text of the paper is searched for each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from assay.deepdive.code.commands import LAUNCHERS
from assay.deepdive.code.defaults import Default, defaults_in
from assay.deepdive.code.outline import SETTINGS
from assay.deepdive.code.repository import Repository
from assay.deepdive.code.stated import Mention, gives_a_number_like, other_value, sentences_in, stating
from assay.deepdive.code.values import Chain, Values
from assay.deepdive.model import CodeMap, Finding, Span
from assay.deepdive.paper import Paper
from assay.deepdive.words import coverage, data, prints, stems
from assay.evidence.model import Evidence

NEARNESS = {"main": 1.0, "settings": 0.9, "part": 0.8, "variant": 0.75, "caller": 0.75}
NOT_COMPUTING = re.compile(
    r"\s*(?:import|from|raise|assert|print|logg\w+\.|warnings\.|tf\.(?:summary|logging)|f?[\"'])"
)
DECIMAL = re.compile(r"(?<![\w.])(?:\d*\.\d+(?:e-?\d+)?|\d+e-?\d+)")
SWITCHED_OFF = ("0", "0.", "0.0", "False", "false", "-1", '""', "''", '"none"', "'none'")
LONGEST_VALUE = 60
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
    choice: str = ""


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
    other: Mention | None = None
    """Where the paper seems to give something else. Such a detail is not called omitted."""
    related: tuple[Span, ...] = ()
    """The other lines that the summary takes a value from."""

    def finding(self) -> Finding:
        nearly = " The paper touches on this." if self.paper and not self.other else ""
        return Finding(
            kind="unmatched" if self.other else "omitted",
            innovation=self.innovation,
            file=self.file,
            line=self.line,
            end_line=self.line,
            summary=f"{self.summary}.{nearly}",
            confidence="LOW" if self.other else "HIGH",
            category=self.category,
            paper=[self.other.evidence] if self.other else list(self.paper),
            paper_quote=self.other.text if self.other else "",
            related=list(self.related),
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
    return _ranked(_Scanner(repository, paper, code_map).details(owned))


class _Scanner:
    def __init__(self, repository: Repository, paper: Paper, code_map: CodeMap) -> None:
        self.repository, self.paper = repository, paper
        self.methods = {item.id for item in paper.within(section.id for section in paper.methods)}
        self.near = self.methods | {item.id for item in paper.setup}
        self.values, spans = Values(repository, code_map.setup), code_map.spans()
        self.files = list(dict.fromkeys(span.file for span in spans))
        own = [default for span in spans if span.role != "settings" for default in self._defaults(span)]
        self.own = {default.name: default for default in reversed(own)}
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
        outline = self.repository.outline(span.file)
        lines = [] if outline.suffix in (*SETTINGS, *LAUNCHERS) else outline.bare[span.line - 1 : span.end_line]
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
        summary = detector.says.format(what=what.replace("`", "'"))
        numbers = [float(found) for found in DECIMAL.findall(text) if float(found) not in (0, 1, 0.5)]
        value = numbers[-1] if detector.valued and numbers else None
        chain = self._chain_of(what.rpartition(".")[2]) if detector.valued and "." in what and not numbers else []
        if setting := chain[0] if chain and chain[0].number else None:
            value, is_default = setting.number, self._is_plain_default(chain)
            summary += f" (`{setting.value}` by default)" if is_default else f" (set to `{setting.value}`)"
        giving = [item for item in mentions if value is None or prints(item.text, value)]
        other = self._other(detector, value) or (other_value(self.paper, setting) if setting else None)
        return Detail(
            innovation=None,
            file=file,
            line=number,
            category=detector.category,
            summary=summary,
            weight=detector.weight,
            kind=detector.says,
            stated=bool(giving),
            paper=self._nearest(giving or mentions, text),
            other=None if giving else other,
            related=(setting.span,) if setting else (),
        )

    def _chain_of(self, name: str) -> Chain:
        if name in self.values.names:
            return self.values.chain(name)
        return self.values.followed(self.own[name], self.files) if name in self.own else []

    def _other(self, detector: Detector, value: float | None) -> Mention | None:
        """A sentence that gives the same thing another number, or that makes another choice."""
        rivals = [
            other for other in detectors() if other != detector and detector.choice and other.choice == detector.choice
        ]
        found = [sentence for rival in rivals for sentence in self._about(rival)]
        if value is not None:
            # A lone word, such as "epsilon", means many things outside the method's own sections.
            same = (s for s in self._about(detector) if len(detector.paper) > 1 or s.evidence in self.methods)
            found = [*(sentence for sentence in same if gives_a_number_like(sentence.text, value)), *found]
        return found[0] if found else None

    def _about(self, detector: Detector) -> list[Mention]:
        sentences = sentences_in(self.paper.matching(detector.paper))
        return [s for s in sentences if all(re.search(words, s.text, re.I) for words in detector.paper)]

    def _of_default(self, default: Default, span: Span) -> Detail | None:
        """Told at the line whose value runs."""
        rules = data("detectors")["defaults"]
        rule: dict[str, Any] = next((row for row in rules["rows"] if re.search(row["name"], default.name, re.I)), {})
        weight = rule.get("weight", rules["other"])
        shared = span.role == "settings" or default in self.values.lines(default.name)  # a script may be a caller too
        if not weight:
            return None
        chain = self.values.chain(default.name) if shared else self.values.followed(default, self.files)
        if not chain or not 0 < len(chain[0].value) <= LONGEST_VALUE or "/" in chain[0].value:
            return None
        running = chain[0]
        if running.value in SWITCHED_OFF:
            weight *= 0.75 if span.role == "main" else 0.3
        if shared and default.name not in self.used:
            weight *= 0.75
        if not shared and len(chain) == 1 and default.name in self.values.names:  # they may reach it by an unseen call
            weight *= 0.5
        names = dict.fromkeys(replace(running, name=link.name) for link in chain)
        giving = self._nearest([item for named in names for item in stating(self.paper, named)], default.name)
        others = () if giving else (other_value(self.paper, named) for named in names)
        category = rule.get("category", "default")
        return Detail(
            innovation=None,
            file=running.file,
            line=running.line,
            category=category,
            summary=self._told(chain),
            weight=weight,
            kind=f"{category} default",
            stated=bool(giving),
            paper=giving,
            other=next(filter(None, others), None),
            related=() if running.equals(chain[-1]) else (chain[-1].span,),
        )

    def _is_plain_default(self, chain: Chain) -> bool:
        return chain[0].equals(chain[-1]) and chain[0].file in self.repository.programs

    def _told(self, chain: Chain) -> str:
        name, (value, default) = chain[0].name, (link.value.replace("`", "") for link in (chain[0], chain[-1]))
        if self._is_plain_default(chain):
            return f"`{name}` defaults to `{value}`"
        when = " at launch" if chain[0].file.lower().endswith(LAUNCHERS) else ""
        instead = "" if chain[0].equals(chain[-1]) else f", in place of the default `{default}`"
        return f"`{name}` is set to `{value}`{when}{instead}"

    def _nearest(self, items: Sequence[Evidence], code: str) -> tuple[str, ...]:
        wanted = {stem: self.paper.rarity.get(stem, 0) for stem in stems(code)}
        ranked = sorted(items, key=lambda item: -coverage(wanted, self.paper.stems[item.id]) - (item.id in self.near))
        return tuple(item.id for item in ranked[:2])


def _ranked(details: Iterable[Detail]) -> list[Detail]:
    """One detail a line and one line a detail, with variety rewarded."""
    lines, summaries, repeats, ranked = set(), set(), Counter[str](), []
    for detail in sorted(details, key=lambda detail: -detail.weight):
        # One line of a launch command sets many values.
        line = detail.file, detail.line, detail.summary if detail.file.lower().endswith(LAUNCHERS) else ""
        if line in lines:
            continue
        lines.add(line)
        echo = 0.4 if detail.summary in summaries else 1
        summaries.add(detail.summary)
        ranked.append(replace(detail, weight=detail.weight * echo * REPEAT ** repeats[detail.kind]))
        repeats[detail.kind] += not detail.stated and echo == 1
    return sorted(ranked, key=lambda detail: -detail.weight)
