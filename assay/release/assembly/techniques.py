"""What is new and what is inherited, worded to claim no more than is known of each technique."""

from assay.evidence.report import Entry, Grid
from assay.release.assembly.material import Material, opening_of, short_reference
from assay.release.novelty.model import Basis
from assay.release.synthesis.notes import Technique
from assay.release.triangulation.wording import listed

MOST_NAMED = 8
# How the first page leads into the techniques of each basis.
LEADS: dict[Basis, str] = {
    "judged": "Known ideas, applied here: ",
    "proposed": "The makers present as new: ",
    "announced": "The makers present as new: ",
    "configured": "In the makers' account and the config, and not in the config of {predecessor}: ",
    "featured": "Featured by the makers, and not named in what was read of {predecessor}: ",
}
# None says "first in this family": only the predecessor's sources are read, and an earlier release may have had it.
STANDINGS: dict[Basis, str] = {
    "judged": "Applies a known idea, in this report's judgment",
    "proposed": "The makers present it as their own",
    "announced": "The makers present it as new",
    "configured": "The config shows it, and that of {predecessor} does not",
    "featured": "The makers feature it; not named in what was read of {predecessor}",
}


def new_entry(material: Material) -> Entry:
    """For the first page, as is the next."""
    new = material.notes.new
    if not new:
        return Entry(text=nothing_new(material))
    groups: dict[str, list[Technique]] = {}
    for technique in sorted(new, key=lambda technique: not _is_own(technique)):
        lead = "Proposed with this release: " if _is_own(technique) else _worded(LEADS, technique, material)
        groups.setdefault(lead, []).append(technique)
    text = ". ".join(lead + _titles(group, with_parts=len(new) < 3) for lead, group in groups.items())
    return Entry(text=text, evidence=[name for group in groups.values() for t in group for name in t.evidence[:1]])


def inherited_entry(material: Material) -> Entry | None:
    inherited = material.notes.inherited
    evidence = [name for t in inherited[:MOST_NAMED] for name in (t.inherited_by or t.evidence)[:1]]
    return Entry(text=_titles(inherited, with_parts=False), evidence=evidence) if inherited else None


def nothing_new(material: Material) -> str:
    """Finding nothing is never a finding that there is nothing."""
    if not material.dossier.about(material.dossier.model_id, "card", "paper"):
        return "Unknown: no card or paper of this release could be read"
    if "papers" in material.scope.failures:
        return "Not identified: the release's papers could not all be fetched"
    return "Not identified: no technique was picked out of the text that was read"


def new_grid(material: Material) -> Grid | None:
    new = material.notes.new
    rows = [[Entry(text=technique.title, bold=True), _standing(material, technique)] for technique in new]
    header = ["Technique", "Standing"]
    if any(summaries := [material.summary_of(technique) for technique in new]):
        header.append("In brief")
        for row, claims in zip(rows, summaries, strict=True):
            evidence = [name for claim in claims for name in claim.evidence]
            row.append(Entry(text=" ".join(claim.text for claim in claims) or "–", evidence=evidence))
    judged = any(technique.basis == "judged" for technique in new)
    caption = "What is new" if judged else "What the makers put forward"
    notes = [] if judged else ["Picked out by rule. No model judged whether these are new, and others may be missing."]
    return Grid(caption=caption, header=header, rows=rows, notes=notes) if rows else None


def inherited_grid(material: Material) -> Grid | None:
    rows = []
    for technique in material.notes.inherited:
        paper = material.paper_of(technique)
        evidence = (technique.inherited_by or technique.evidence)[:2]
        since = Entry(text=technique.introduced_in or "Earlier work", evidence=evidence)
        origin = Entry(text=short_reference(paper), evidence=opening_of(paper)) if paper else Entry(text="–")
        rows.append([Entry(text=technique.title), since, origin])
    header = ["Technique", "Already in", "Paper"]
    return Grid(caption="Techniques that are not new in this release", header=header, rows=rows) if rows else None


def standing_of(material: Material, technique: Technique) -> str:
    return "Proposed with this release" if _is_own(technique) else _worded(STANDINGS, technique, material)


def _is_own(technique: Technique) -> bool:
    return technique.basis == "judged" and technique.status == "invented"


def _standing(material: Material, technique: Technique) -> Entry:
    text, evidence = standing_of(material, technique), technique.evidence[:1]
    if technique.status == "adopted" and (paper := material.paper_of(technique)):
        return Entry(text=f"{text}; see {short_reference(paper)}", evidence=[*evidence, *opening_of(paper)])
    works = (name.split(" (")[0] for name in technique.builds_on)
    said = " ".join(material.dossier.evidence[name].text for name in technique.evidence[:3]).casefold()
    debts = [work for work in works if work.casefold() in said and work.casefold() not in technique.title.casefold()]
    evidence = technique.evidence[:3] if debts else evidence
    papers = filter(None, (material.origin_of(name) for name in technique.builds_on if name.split(" (")[0] in debts))
    text += f"; draws on {listed(debts)}" if debts else ""
    return Entry(text=text, evidence=[*evidence, *(name for paper in papers for name in opening_of(paper))])


def _worded(wordings: dict[Basis, str], technique: Technique, material: Material) -> str:
    predecessor = material.scope.predecessor
    return wordings[technique.basis].format(predecessor=predecessor.name if predecessor else "earlier releases")


def _titles(techniques: list[Technique], *, with_parts: bool) -> str:
    titles = [
        f"{t.title}, with its {' and '.join(t.parts[:2])}" if with_parts and t.parts else t.title
        for t in techniques[:MOST_NAMED]
    ]
    if left_out := len(techniques[MOST_NAMED:]):
        titles.append(f"and {left_out} more")
    return "; ".join(titles)
