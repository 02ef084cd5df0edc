"""The panel that opens the report, and decides the matter in a minute."""

import re

from assay.documents.sentences import split_sentences
from assay.evidence.model import Claim
from assay.evidence.report import Entry, Grid
from assay.release.anatomy import context_entry, hardware_entry, size_entry
from assay.release.anatomy.wording import count_text, plural
from assay.release.assembly.material import Material
from assay.release.synthesis.notes import Technique
from assay.release.triangulation import first_page_rows

MOST_NAMED = 8
MOST_ODDITIES = 2
_UNFILLED = re.compile(r"more information needed", re.I)  # as the Hub's card template has it
UNLIKE_SIZES = 2  # from this ratio on, size may explain a change in scores better than anything new does


def panel(material: Material) -> Grid:
    anatomy, notes, scope = material.measures.anatomy, material.notes, material.scope
    rows: dict[str, Entry | None] = {
        "New": _named(notes.new, nothing_new(material)),
        "Inherited": _named(notes.inherited, "") if notes.inherited else None,
        "Follows": _follows(material),
        "Size": size_entry(anatomy) or Entry(text="Unknown"),
        "Context": context_entry(anatomy) or Entry(text="Not stated"),
        "Licence": _licence(material),
        "Hardware": hardware_entry(anatomy) or Entry(text="Unknown"),
    }
    return Grid(
        layout="facts",
        header=["At a glance", scope.release.name],
        rows=[
            *([Entry(text=label), entry] for label, entry in rows.items() if entry),
            *first_page_rows(material.measures.triangulation),
            [
                Entry(text="Does not add up"),
                doubts(material.measures.own_oddities, material.measures.triangulation.rival_oddities),
            ],
        ],
    )


def doubts(own: list[Claim], on_rivals: list[Claim]) -> Entry:
    """What concerns this model is spelled out. What concerns other models' scores is only counted."""
    told = own[:MOST_ODDITIES]
    more = [f"{len(own) - len(told)} more"] * (len(own) > len(told))
    if on_rivals:
        more.append(f"{plural(len(on_rivals), 'disagreement')} over other models' scores")
    text = " ".join(claim.text for claim in told)
    if more:
        text = f"{text or 'Nothing about this model that code could find.'} Limitations & Caveats lists "
        text += f"{', and '.join(more)}."
    evidence = [name for claim in told or on_rivals[:MOST_ODDITIES] for name in claim.evidence]
    return Entry(text=text or "Nothing that code could find", evidence=evidence)


def nothing_new(material: Material) -> str:
    """Finding nothing says little where there was nothing to read, or nothing to compare with."""
    dossier = material.dossier
    if not dossier.about(dossier.model_id, "card", "paper"):
        shown = ", and the config shows no new mechanism" if material.measures.anatomy.diff else ""
        return f"Unknown: no card or paper of this release could be read{shown}"
    if "papers" in material.scope.failures:
        return "Unknown: the card shows no new technique, and the release's papers could not all be fetched"
    if material.scope.predecessor is None:
        return "No technique was found that the sources claim as new, and there is no predecessor to compare with"
    return "No new technique was found in the sources"


def _named(techniques: list[Technique], nothing: str) -> Entry:
    named = techniques[:MOST_NAMED]
    titles = [
        t.title + (f", with its {' and '.join(t.parts[:2])}" if t.parts and len(named) < 3 else "") for t in named
    ]
    more = f"; and {len(techniques) - len(named)} more" * (len(techniques) > len(named))
    evidence = [name for technique in named for name in (technique.inherited_by or technique.evidence)[:1]]
    return Entry(text="; ".join(titles) + more or nothing, evidence=evidence)


def _follows(material: Material) -> Entry:
    predecessor, anatomy = material.scope.predecessor, material.measures.anatomy
    diff = anatomy.diff
    if predecessor is None:
        return Entry(text="No predecessor was found", evidence=material.cited("calc.lineage"))
    text = predecessor.id
    if predecessor.id == material.scope.release.id and predecessor.revision:
        text += f" at revision {predecessor.revision[:7]}"
    if diff and diff.identical:
        text += ", with an identical config: the architecture did not change"
    elif diff:
        text += f", with {len(diff.changes)} config change{'s' * (len(diff.changes) > 1)}"
        text += " in precision alone: the architecture did not change" * diff.same_architecture
    evidence = material.cited("calc.lineage", "calc.config-diff")
    now, before = anatomy.release.sizing.total, anatomy.predecessor and anatomy.predecessor.sizing.total
    if now and before and max(now / before, before / now) >= UNLIKE_SIZES:
        text += f". It has {count_text(before)} parameters, so the two are not like for like"
        evidence += material.cited("calc.prev-parameters")
    return Entry(text=text, evidence=evidence)


def _licence(material: Material) -> Entry:
    if licence := material.scope.release.licence:
        return Entry(text=licence, evidence=material.cited("calc.hub-licence"))
    said = [
        (item.id, sentence)
        for item in material.dossier.evidence.values()
        if item.source == "card" and item.kind == "passage"
        for sentence in split_sentences(item.text)
        if re.search(r"licen[cs]e|协议|许可", sentence, re.I) and len(sentence) < 200
        if not _UNFILLED.search(sentence)
    ]
    said.sort(key=lambda pair: not re.search(r"weights|models?\b|权重", pair[1], re.I))
    return Entry(text=f"“{said[0][1]}”", evidence=[said[0][0]]) if said else Entry(text="Not stated")
