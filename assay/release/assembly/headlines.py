"""The Claims and Evidence table: the makers' headline claims, each graded by what stands behind it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from assay.evidence.model import Claim, Evidence, Score
from assay.evidence.quantities import Quantity, find_quantities
from assay.evidence.report import Entry, Grid
from assay.evidence.scores import find_benchmarks
from assay.release.analysis.model import VERDICTS, Ruling
from assay.release.assembly.material import Material
from assay.release.relatives import is_on_a_relative, may_be_on_another, names_release
from assay.release.retrieval.briefs import Fact
from assay.release.retrieval.excerpts import best_of, quotable
from assay.release.triangulation.wording import titled

Standing = Literal["computed", "independently confirmed", "vendor only", "not checked"]
INFERRED = "The grades of quoted claims are this report's inferences from the published figures. Nothing was rerun."
MOST_BOASTS = 6
OPENING_PASSAGES = 5
WIDEST_SHORTFALL = 2.0
"""In points: how far a leaderboard may fall short of a score that it confirms."""
LONGEST_BOAST = 330
_OPENING = re.compile(r"abstract|introduction|overview|highlight|features|介绍", re.I)
_ON_SCORES = re.compile(
    r"outperform|surpass|state.of.the.art|comparable|on par|competitive|superior|rivals?|\bbest\b|leading|超越|优于",
    re.I,
)
_ON_COST = re.compile(
    r"faster|speed-?up|\breduc|\bonly\b|cheaper|efficiency|throughput|\bsav(?:es?|ing)\b|\bcosts?\b", re.I
)
_NO_BOAST = re.compile(
    r"et al|\brecent|\bexisting|\bprior\b|\btraditional|\bhowever\b|\bfuture\b|\bresearch\b|[^.。!]$", re.I
)


@dataclass(frozen=True)
class Headline:
    claim: Entry
    standing: Standing | Ruling
    basis: Entry
    repeats_panel: bool = False


def headlines(material: Material) -> list[Headline]:
    if material.measures.profile.is_copy:  # its card repeats the claims of the original's makers
        return []
    return [*_sizes(material), *_independent(material), *(_verdicts(material) or _boasts(material))]


def headlines_grid(graded: list[Headline]) -> Grid | None:
    notes = [INFERRED] if any(row.standing in get_args(Ruling) for row in graded) else []
    shown = [row for row in graded if not (notes and row.repeats_panel)]
    rows = [[row.claim, Entry(text=row.standing, bold=row.standing == "overstated"), row.basis] for row in shown]
    header = ["Claim", "Grade", "Basis"]
    return Grid(caption="The makers' headline claims", header=header, rows=rows, notes=notes) if rows else None


def _verdicts(material: Material) -> list[Headline]:
    """The analyst's, where the reviewer let them stand."""
    rows = []
    for verdict, lines in [] if VERDICTS in material.barred else material.analysis.reasoned_verdicts():
        cited = list(dict.fromkeys(name for line in lines for name in line.claim.cited))
        basis = Entry(text=" ".join(line.claim.text for line in lines), evidence=cited)
        rows.append(Headline(Entry(text=f"“{verdict.quote}”", evidence=[verdict.evidence]), verdict.ruling, basis))
    return rows


def _sizes(material: Material) -> Iterator[Headline]:
    sizing = material.measures.anatomy.release.sizing
    # A model's layer plan is accepted because it gives the makers' figure, so it cannot also confirm that figure.
    counted = sizing.total if sizing.basis in ("tensors", "config") else None
    active = sizing.active if counted and not sizing.active_is_stated and sizing.plan is None else None
    gives = "The tensors give" if sizing.basis == "tensors" else "The config gives"
    checks = {
        "total": ("parameters", gives, counted, "calc.parameters"),
        "active": ("active parameters", gives, active, "calc.active-parameters"),
        "context": ("tokens of context", "The config gives", sizing.config_context, "calc.context"),
    }
    for what, (unit, basis, found, name) in checks.items():
        if (statement := sizing.stated(what)) and statement.evidence:
            claim = Entry(text=f"{statement.printed} {unit}", evidence=[statement.evidence])
            if not found:
                unknown = Entry(text="Code did not work it out from the repo's files")
                yield Headline(claim, "vendor only", unknown, repeats_panel=True)
                continue
            agrees = statement.allows(found)
            entry = Entry(text=f"{basis} {found:,}{'' if agrees else ', which differs'}", evidence=material.cited(name))
            yield Headline(claim, "computed" if agrees else "vendor only", entry, repeats_panel=agrees)


def _independent(material: Material) -> Iterator[Headline]:
    rows = [row.delta for row in material.measures.triangulation.independent if row.delta and row.score.whose == "own"]
    for benchmark in dict.fromkeys(delta.score.benchmark for delta in rows):
        delta = max((delta for delta in rows if delta.score.benchmark == benchmark), key=lambda delta: delta.gain)
        # On a small benchmark even a wide gap is within noise, and then the run confirms nothing.
        close = delta.verdict == "within noise" and delta.gain >= -WIDEST_SHORTFALL
        confirmed = close or delta.verdict in ("level", "gain")
        how = {"within noise": ", within noise", "loss": ", beyond noise"}.get(delta.verdict, "")
        yield Headline(
            Entry(text=f"{delta.against.printed_value} on {benchmark}", evidence=[delta.against.evidence]),
            "independently confirmed" if confirmed else "vendor only",
            Entry(text=f"A leaderboard's best run gives {delta.score.printed_value}{how}", evidence=[delta.evidence]),
        )


def _boasts(material: Material) -> Iterator[Headline]:
    dossier = material.dossier
    aliases = [holding.alias for holding in dossier.about(dossier.model_id, "paper", "card")]
    own = [item for item in dossier.evidence.values() if item.source in aliases and item.kind != "cell"]
    opening = [
        item for alias in aliases for item in [i for i in own if i.source == alias and _opens(i)][:OPENING_PASSAGES]
    ]
    facts = [
        Fact(claim=Claim(text=text, evidence=[item.id]), topic="benchmarks", weight=bool(_figures(text)) - rank / 10)
        for rank, item in enumerate(opening)
        for text in quotable(item)
        if (_ON_SCORES.search(text) or (_ON_COST.search(text) and (_figures(text) or _names_new(material, text))))
        and not _NO_BOAST.search(text)
        and _is_on_the_release(material, text, item)
        and len(text) < LONGEST_BOAST
    ]
    for claim in (fact.claim for fact in best_of(facts, MOST_BOASTS)):
        said = Entry(text=f"“{claim.text}”", evidence=claim.evidence)
        if score := _bound_score(material, claim.text):
            basis = Entry(text=f"Their table gives {score.printed_value} on {titled(score)}", evidence=[score.evidence])
            yield Headline(said, "vendor only", basis)
        else:
            yield Headline(said, "not checked", Entry(text="Code cannot tell what it rests on"))


def _is_on_the_release(material: Material, sentence: str, passage: Evidence) -> bool:
    """A paper opens by describing its field, and a card may advertise a relative, so a claim must name its subject."""
    if is_on_a_relative([sentence, *reversed(passage.context.split(" > ")[1:])], material.name):
        return False
    if passage.source == "card" and may_be_on_another([sentence], passage.text, [], material.name):
        return False
    first_person = {"we", "our"} & set(sentence.lower().split())
    return names_release(sentence, material.name) or bool(first_person) or _names_new(material, sentence)


def _opens(item: Evidence) -> bool:
    """In an abstract or introduction, or straight under a card's title."""
    titles = item.context.split(" > ")
    return item.kind == "passage" and (
        bool(_OPENING.search(item.context)) or (len(titles) == 1 and item.source == "card")
    )


def _names_new(material: Material, text: str) -> bool:
    return any(technique.mention.search(text) for technique in material.notes.new)


def _figures(text: str) -> list[Quantity]:
    return [quantity for quantity in find_quantities(text) if not quantity.spelled and not quantity.is_year]


def _bound_score(material: Material, sentence: str) -> Score | None:
    """Where a claim's one benchmark and its one decimal figure are those of a cell that scores this model."""
    named = {mention.name for mention in find_benchmarks(sentence)}
    figures = {figure.value for figure in _figures(sentence) if "." in figure.text}
    tabled = (score for score in material.measures.triangulation.published if score.read_from == "table")
    return next((s for s in tabled if s.whose == "own" and named == {s.benchmark} and figures == {s.value}), None)
