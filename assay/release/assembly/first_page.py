"""The panel that opens the report, and the table that grades the makers' headline claims."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from assay.documents.sentences import split_sentences
from assay.evidence.lookup import Lookup
from assay.evidence.model import Evidence
from assay.evidence.quantities import find_quantities
from assay.evidence.report import Entry, Grid
from assay.evidence.scores import find_benchmarks
from assay.release.anatomy import context_entry, hardware_entry, size_entry
from assay.release.assembly.material import Material
from assay.release.retrieval.briefs import Fact
from assay.release.retrieval.excerpts import best_of
from assay.release.synthesis.notes import Technique
from assay.release.triangulation import first_page_rows

Standing = Literal["computed", "independently confirmed", "vendor only", "no evidence given"]
MOST_NAMED = 7
MOST_ODDITIES = 2
MOST_HEADLINES = 6
_OPENING = re.compile(r"abstract|introduction|overview|highlight|features|summary|介绍", re.I)
_ON_SCORES = re.compile(
    r"outperform|surpass|state.of.the.art|comparable|on par|competitive|superior|rivals?|\bbest\b|leading|超越|优于",
    re.I,
)
_ON_COST = re.compile(r"faster|speed-?up|\breduc|\bonly\b|cheaper|efficien|throughput|\bstable\b|\bsaves?\b", re.I)
_ABOUT_OTHERS = re.compile(r"et al|\brecent|\bexisting|\bprior\b|\btraditional|\bhowever\b|\bfuture\b", re.I)


@dataclass(frozen=True)
class Headline:
    claim: Entry
    standing: Standing
    basis: Entry


def panel(material: Material) -> Grid:
    anatomy, notes, scope = material.measures.anatomy, material.notes, material.scope
    odd = material.measures.oddities
    rows: dict[str, Entry | None] = {
        "New": _named(notes.new, "No new technique was found in the sources"),
        "Inherited": _named(notes.inherited, "") if notes.inherited else None,
        "Follows": _follows(material),
        "Size": size_entry(anatomy) or Entry(text="Unknown"),
        "Context": context_entry(anatomy) or Entry(text="Not stated"),
        "Licence": _licence(material),
        "Hardware": hardware_entry(anatomy) or Entry(text="Unknown"),
    }
    doubts = " ".join(claim.text for claim in odd[:MOST_ODDITIES]) or "Nothing that code could find"
    doubts += f" {len(odd) - MOST_ODDITIES} more under Limitations & Caveats." * (len(odd) > MOST_ODDITIES)
    evidence = [name for claim in odd[:MOST_ODDITIES] for name in claim.evidence]
    return Grid(
        layout="facts",
        header=["At a glance", scope.release.name],
        rows=[
            *([Entry(text=label), entry] for label, entry in rows.items() if entry),
            *first_page_rows(material.measures.triangulation),
            [Entry(text="Does not add up"), Entry(text=doubts, evidence=evidence)],
        ],
    )


def headlines(material: Material) -> list[Headline]:
    return [*_sizes(material), *_independent(material), *_boasts(material)]


def headlines_grid(graded: list[Headline]) -> Grid | None:
    rows = [
        [row.claim, Entry(text=row.standing, bold=row.standing == "no evidence given"), row.basis] for row in graded
    ]
    return Grid(caption="The makers' headline claims", header=["Claim", "Grade", "Basis"], rows=rows) if rows else None


def _named(techniques: list[Technique], nothing: str) -> Entry:
    named = techniques[:MOST_NAMED]
    titles = [
        t.title + (f", with its {' and '.join(t.parts[:2])}" if t.parts and len(named) < 3 else "") for t in named
    ]
    more = f"; and {len(techniques) - len(named)} more" * (len(techniques) > len(named))
    evidence = [name for technique in named for name in (technique.inherited_by or technique.evidence)[:1]]
    return Entry(text="; ".join(titles) + more or nothing, evidence=evidence)


def _follows(material: Material) -> Entry:
    predecessor, diff = material.scope.predecessor, material.measures.anatomy.diff
    if predecessor is None:
        return Entry(text="No predecessor was found", evidence=material.cited("calc.lineage"))
    text = predecessor.id
    if diff and diff.identical:
        text += ", with an identical config: the architecture did not change"
    elif diff:
        text += f", with {len(diff.changes)} config change{'s' * (len(diff.changes) > 1)}"
    return Entry(text=text, evidence=material.cited("calc.lineage", "calc.config-diff"))


def _licence(material: Material) -> Entry:
    if licence := material.scope.release.licence:
        return Entry(text=licence, evidence=material.cited("calc.hub-licence"))
    said = [
        (item.id, sentence)
        for item in material.dossier.evidence.values()
        if item.source == "card" and item.kind == "passage"
        for sentence in split_sentences(item.text)
        if re.search(r"licen[cs]e|协议|许可", sentence, re.I) and len(sentence) < 200
    ]
    said.sort(key=lambda pair: not re.search(r"weights|models?\b|权重", pair[1], re.I))
    return Entry(text=f"“{said[0][1]}”", evidence=[said[0][0]]) if said else Entry(text="Not stated")


def _sizes(material: Material) -> Iterator[Headline]:
    sizing = material.measures.anatomy.release.sizing
    counted = None if sizing.basis == "stated" else sizing.total
    checks = {
        "total": ("parameters in all", counted, "calc.parameters"),
        "active": (
            "active parameters",
            counted and not sizing.active_is_stated and sizing.active,
            "calc.active-parameters",
        ),
        "context": ("tokens of context", sizing.config_context, "calc.context"),
    }
    for what, (unit, found, name) in checks.items():
        if (statement := sizing.stated(what)) and statement.evidence:
            claim = Entry(text=f"{statement.printed} {unit}", evidence=[statement.evidence])
            if not found:
                yield Headline(claim, "vendor only", Entry(text="The repo's files do not let code work it out"))
                continue
            agrees = statement.allows(found)
            basis = (
                f"The {'tensors give' if what != 'context' and sizing.basis == 'tensors' else 'config gives'} {found:,}"
            )
            entry = Entry(text=basis if agrees else f"{basis}, which differs", evidence=material.cited(name))
            yield Headline(claim, "computed" if agrees else "vendor only", entry)


def _independent(material: Material) -> Iterator[Headline]:
    rows = [row.delta for row in material.measures.triangulation.independent if row.delta and row.score.whose == "own"]
    for benchmark in dict.fromkeys(delta.score.benchmark for delta in rows):
        delta = max((delta for delta in rows if delta.score.benchmark == benchmark), key=lambda delta: delta.gain)
        confirmed = delta.gain >= 0 or delta.verdict == "within noise"
        how = (
            ""
            if delta.verdict in ("level", "untested", "gain")
            else ", within noise"
            if confirmed
            else ", beyond noise"
        )
        yield Headline(
            Entry(text=f"{delta.against.printed_value} on {benchmark}", evidence=[delta.against.evidence]),
            "independently confirmed" if confirmed else "vendor only",
            Entry(text=f"A leaderboard's best run gives {delta.score.printed_value}{how}", evidence=[delta.evidence]),
        )


def _boasts(material: Material) -> Iterator[Headline]:
    dossier = material.dossier
    own = [holding.alias for holding in dossier.about(dossier.model_id, "paper", "card")]
    opening = [
        item for alias in own for item in [i for i in dossier.evidence.values() if i.source == alias and _opens(i)][:5]
    ]
    facts = [
        Fact.model_validate({"claim": {"text": text, "evidence": [item.id]}, "topic": "benchmarks", "weight": -rank})
        for rank, item in enumerate(opening)
        for text in split_sentences(item.text)
        if (_ON_SCORES.search(text) or _ON_COST.search(text))
        and not _ABOUT_OTHERS.search(text)
        and 30 < len(text) < 330
    ]
    lookup = Lookup(dossier)
    for claim in (fact.claim for fact in best_of(facts, MOST_HEADLINES)):
        support = _support(material, lookup, own, claim.text)
        basis = Entry(text=f"Their own {support.place or 'text'}", evidence=[support.id]) if support else None
        absent = Entry(text="No table or later passage in the sources read shows it")
        yield Headline(
            Entry(text=f"“{claim.text}”", evidence=claim.evidence),
            "vendor only" if basis else "no evidence given",
            basis or absent,
        )


def _opens(item: Evidence) -> bool:
    return (
        item.kind == "passage"
        and (" > " not in item.context or bool(_OPENING.search(item.context.split(" > ")[-1])))
        and (not item.context or bool(_OPENING.search(item.context)))
    )


def _support(material: Material, lookup: Lookup, own: list[str], sentence: str) -> Evidence | None:
    """Where the makers back a claim up: a score table, or a later passage or figure with its figures or words."""
    tables = material.measures.main_tables()
    if tables and (_ON_SCORES.search(sentence) or find_benchmarks(sentence)):
        return material.dossier.evidence[tables[0]]
    figures = [quantity for quantity in find_quantities(sentence) if not quantity.spelled and not quantity.is_year]
    later = [
        item
        for item in lookup.search(sentence, limit=25, within=own)
        if not _opens(item) and "onclusion" not in item.context
    ]
    for item in later if figures else later[:5]:
        printed = find_quantities(item.text)
        if any(f.restates(other) for f in figures for other in printed) if figures else _ON_COST.search(item.text):
            return item
    return None
