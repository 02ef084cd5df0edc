"""The panel that opens the report, and decides the matter in a minute."""

import re

from assay.documents.sentences import split_sentences
from assay.evidence.report import Entry, Grid
from assay.release.anatomy import context_entry, hardware_entry, size_entry
from assay.release.assembly.material import Material
from assay.release.synthesis.notes import Technique
from assay.release.triangulation import first_page_rows

MOST_NAMED = 8
MOST_ODDITIES = 2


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
