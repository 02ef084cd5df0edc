"""What a writer is given for its parts: the analysis, the readers' notes, and the evidence itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from assay.evidence.editor import Editor
from assay.evidence.excerpts import noted
from assay.evidence.ids import parse_id
from assay.evidence.lookup import listing, selected
from assay.evidence.model import Evidence
from assay.evidence.prose import Line, known_ids
from assay.llm.messages import estimate_tokens, fitting
from assay.release.analysis.briefing import own_evidence
from assay.release.analysis.model import Analysis, Finding
from assay.release.measuring import Measures
from assay.release.retrieval.briefs import Fact
from assay.release.synthesis.notes import Technique
from assay.release.writing.parts import SUMMARY, Part

NOTES_SHARE, SMALL_NOTES_SHARE = 0.45, 0.2  # mechanisms and scores are better told from the sources themselves
SOURCES_SHARE = 0.85
HITS = 2
PEER_SIZE = "total activated parameters"
SCORES_FOR_SUMMARY, SCORES_FOR_BENCHMARKS = 6, 30


@dataclass(frozen=True)
class Supplies:
    editor: Editor
    analysis: Analysis
    measures: Measures
    origins: dict[str, str]
    """Names of earlier work, each with the alias of its paper's record."""
    outline: Sequence[Part]
    wishes: str = ""
    """From the reader's marks in the last version."""

    def analysis_for(self, parts: Sequence[Part], tokens: int) -> str:
        """The writer's own findings first, should there not be room for all. Only those need their marks."""
        keys = {part.key for part in parts}
        own = [
            f for f in self.analysis.findings if f.kind == "thesis" or self._home(f).key in keys or SUMMARY.key in keys
        ]
        lines = [
            *(f"{f.kind.capitalize()}, for {self._home(f).title}: {as_notes(f.lines)}" for f in own),
            *self._techniques(),
            *(f"Verdict: {v.statement} {as_notes(lines)}" for v, lines in self.analysis.reasoned_verdicts()),
            *(
                f"Told in {self._home(f).title}: {' '.join(line.claim.text for line in f.lines)}"
                for f in self.analysis.findings
                if f not in own
            ),
        ]
        return "\n".join(f"- {line}" for line in fitting(lines, tokens))

    def material_for(self, parts: Sequence[Part], tokens: int) -> tuple[list[str], list[Evidence]]:
        """Notes and evidence. The release's own sources come whole if they fit, and then need no notes.

        Of the rest, each part has room by its length, and leaves what it does not use to the next.
        """
        dossier = self.editor.dossier
        notes: list[str] = []
        own = own_evidence(dossier)
        size = estimate_tokens(listing(own))
        names = [item.id for item in own] if size <= tokens * SOURCES_SHARE else []
        whole, tokens = set(names), tokens - size * bool(names)
        for done, part in enumerate(parts):
            room = tokens * part.appetite // sum(later.appetite for later in parts[done:])
            facts = [
                fact for fact in self._facts(part) if not whole.issuperset(map(dossier.whole, fact.claim.evidence))
            ]
            facts = [fact for fact in facts if noted(fact.claim) not in notes]
            share = SMALL_NOTES_SHARE if part.technique or part.key == "benchmarks" else NOTES_SHARE
            kept = fitting(facts, int(room * share), lambda fact: noted(fact.claim))
            lines = [noted(fact.claim) for fact in kept]
            wanted = [*self._needs(part), *(name for fact in kept for name in fact.claim.evidence[:1])]
            fresh = [name for name in map(dossier.whole, known_ids(dossier, wanted)) if name not in names]
            items = selected(dossier, fresh, room - estimate_tokens("\n".join(lines)))
            notes += lines
            names += [item.id for item in items]
            tokens -= estimate_tokens("\n".join(lines) + listing(items))
        names += [item.id for item in selected(dossier, (item.id for item in own if item.id not in names), tokens)]
        return notes, [item for item in dossier.evidence.values() if item.id in names]

    def holds_sources(self, given: Sequence[Evidence]) -> bool:
        return {*own_evidence(self.editor.dossier)} <= {*given}

    def _home(self, finding: Finding) -> Part:
        """A finding for a part that is not written goes to the nearest that is."""
        parts = {part.key: part for part in self.outline}
        nearest = {"advice": "deployment", "absence": "limitations", "missing control": "limitations"}
        return parts.get(finding.part) or parts.get(nearest.get(finding.kind, "benchmarks")) or SUMMARY

    def _techniques(self) -> list[str]:
        notes = self.analysis.notes
        summaries = chain(
            (as_notes(paragraph.lines) for paragraph in notes.summaries.paragraphs), [""] * len(notes.new)
        )
        lines = [f"New, {t.status}: {t.title}. {summary}" for t, summary in zip(notes.new, summaries, strict=False)]
        lines = lines or ["No new technique was identified; there may be some."]
        for technique in notes.inherited:
            since = f" from {technique.introduced_in}" if technique.introduced_in else ""
            lines.append(
                f"Inherited{since}: {technique.title}.{''.join(f' [{n}]' for n in technique.inherited_by[:1])}"
            )
        return lines

    def _facts(self, part: Part) -> list[Fact]:
        """The most wanted first."""
        notes, dossier = self.analysis.notes, self.editor.dossier
        if technique := part.technique:
            return sorted((fact for fact in notes.facts() if _is_about(fact, technique)), key=lambda f: -f.weight)
        records = {holding.alias for holding in dossier.holdings if holding.role == "record"}

        def worth(fact: Fact) -> float:
            """A new technique's facts are for its own section, and earlier papers must not crowd out the peers."""
            is_earlier_work = all(dossier.evidence[name].source in records for name in fact.claim.evidence)
            return fact.weight - any(_is_about(fact, t) for t in notes.new) - 2 * is_earlier_work

        by_source: dict[str, list[Fact]] = {}
        for fact in sorted(notes.facts(*part.topics), key=worth, reverse=True):
            by_source.setdefault(parse_id("".join(fact.claim.evidence[:1])).alias, []).append(fact)
        # Each source's best comes first: a licence or a peer's card has few facts, and they must not be lost.
        leading = [facts[0] for facts in by_source.values() if part.topics and worth(facts[0]) > 0]
        rest = (fact for facts in by_source.values() for fact in facts if fact not in leading)
        return [*leading, *sorted(rest, key=worth, reverse=True)]

    def _needs(self, part: Part) -> list[str]:
        """Ids, the most wanted first. The kinds take turns, so that a long list of one does not shut out another."""
        dossier = self.editor.dossier
        findings = [finding for finding in self.analysis.findings if self._home(finding).key == part.key]
        cited = [name for finding in findings for line in finding.lines for name in line.claim.cited]
        if part.technique:
            return self._teaching(part.technique, cited)
        computed = [item.id for start in part.computed for item in dossier.computed if item.locator.startswith(start)]
        own = [h.alias for h in dossier.holdings if h.subject == dossier.model_id or h.role in ("licence", "docs")]
        found = [[item.id for item in self.editor.lookup.search(s, limit=HITS, within=own)] for s in part.searches]
        if part.key == "benchmarks":
            tallies = [item.id for item in self.analysis.tallies]
            scores = self.measures.telling_scores(SCORES_FOR_BENCHMARKS)
            odd = [name for claim in self.measures.own_oddities for name in claim.evidence]
            return [*self.measures.main_tables()[:1], *_in_turns([tallies, scores, odd, cited, *found])]
        if part.key == "lineage":
            found = [self._peer_sizes()]
        if part.key == SUMMARY.key:
            return _in_turns([self.measures.telling_scores(SCORES_FOR_SUMMARY), computed])
        return _in_turns([*found, computed[0::2], computed[1::2], cited])

    def _peer_sizes(self) -> list[str]:
        dossier = self.editor.dossier
        family = (dossier.model_id, dossier.predecessor_id)
        peers = [
            holding.alias for holding in dossier.holdings if holding.role == "card" and holding.subject not in family
        ]
        return [item.id for peer in peers for item in self.editor.lookup.search(PEER_SIZE, limit=1, within=[peer])]

    def _teaching(self, technique: Technique, cited: list[str]) -> list[str]:
        dossier = self.editor.dossier
        explaining = [dossier.evidence[name] for name in technique.evidence]
        sections = {(item.source, item.context) for item in explaining[:4] if item.source and item.context}
        around = [item for item in dossier.evidence.values() if (item.source, item.context) in sections]
        aliases = {self.origins.get(name) for name in [*technique.builds_on, technique.name]} - {None}
        return [
            *technique.evidence[:3],
            *(item.id for item in around if item.kind in ("equation", "figure")),
            *_in_turns([technique.evidence[3:], cited]),
            *(item.id for item in dossier.computed if technique.mention.search(item.text)),
            *(item.id for item in around),
            *(name for name, item in dossier.evidence.items() if item.source in aliases),
        ]


def as_notes(lines: Iterable[Line]) -> str:
    """A sentence that failed is shown with the objection, since a writer can often bind it better."""
    return " ".join(
        noted(line.claim) + ("" if line.check.publishable else f" (UNCONFIRMED, mend or omit: {line.check.reason})")
        for line in lines
    )


def _is_about(fact: Fact, technique: Technique) -> bool:
    return bool(technique.mention.search(fact.claim.text) or set(fact.claim.evidence) & set(technique.evidence[:6]))


def _in_turns(lists: Sequence[Sequence[str]]) -> list[str]:
    return [name for names in zip_longest(*lists) for name in names if name]
