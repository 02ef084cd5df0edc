"""The Claims and Evidence table: the makers' headline claims, each graded by what stands behind it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from assay.evidence.model import Claim, Evidence
from assay.evidence.quantities import Quantity, find_quantities
from assay.evidence.report import Entry, Grid
from assay.evidence.scores import benchmark_named, find_benchmarks, table_of
from assay.release.analysis.model import VERDICTS, Ruling
from assay.release.assembly.material import Material
from assay.release.retrieval.briefs import Fact
from assay.release.retrieval.excerpts import best_of, quotable
from assay.sources.model_names import parse_name

Standing = Literal["computed", "independently confirmed", "vendor only", "not checked", "no evidence given"]
FAILING = ("no evidence given", "overstated")
INFERRED = "The grades of quoted claims are this report's inferences from the published figures. Nothing was rerun."
MOST_BOASTS = 6
OPENING_PASSAGES = 5
WIDEST_SHORTFALL = 2.0
"""In points: how far a leaderboard may fall short of a score that it confirms."""
LONGEST_BOAST = 330
_OPENING = re.compile(r"abstract|introduction|overview|highlight|features|介绍", re.I)
_REPORT = re.compile(r"arxiv|paper|report|blog|\.pdf", re.I)
_RECAP = re.compile(r"conclusion|summary", re.I)
_ON_SCORES = re.compile(
    r"outperform|surpass|state.of.the.art|comparable|on par|competitive|superior|rivals?|\bbest\b|leading|超越|优于",
    re.I,
)
_ON_COST = re.compile(
    r"faster|speed-?up|\breduc|\bonly\b|cheaper|efficiency|throughput|\bsav(?:es?|ing)\b|\bcosts?\b", re.I
)
_SHOWS_COST = re.compile(r"cost|speed|latency|throughput|efficien|FLOPs|memory|\btime\b", re.I)
_NAME = re.compile(r"\b[A-Z][A-Za-z]*[A-Z\d]\w*")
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
    rows = [[row.claim, Entry(text=row.standing, bold=row.standing in FAILING), row.basis] for row in shown]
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
        "total": ("parameters in all", gives, counted, "calc.parameters"),
        "active": ("active parameters", gives, active, "calc.active-parameters"),
        "context": ("tokens of context", "The config allows", sizing.config_context, "calc.context"),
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
        and (item.source == "card" or _is_on_the_release(material, text))
        and len(text) < LONGEST_BOAST
    ]
    for claim in (fact.claim for fact in best_of(facts, MOST_BOASTS)):
        said = Entry(text=f"“{claim.text}”", evidence=claim.evidence)
        if support := _support(own, claim.text, material.name):
            yield Headline(said, "vendor only", Entry(text=f"Their own {_called(support)}", evidence=[support.id]))
        elif table := _table_for(material, claim.text):
            basis = f"Their own {_called(table)}"
            if not find_benchmarks(claim.text):
                basis = f"Their own scores, such as those in their {_called(table)}. Code did not match it to one"
            yield Headline(said, "vendor only", Entry(text=basis, evidence=[table.id]))
        elif elsewhere := _unexamined(material):
            yield Headline(said, "not checked", elsewhere)
        else:
            yield Headline(said, "no evidence given", Entry(text="The makers give no table, picture or report for it"))


def _is_on_the_release(material: Material, sentence: str) -> bool:
    """A paper opens by describing its field, so only a sentence that names its own work makes a claim."""
    family = parse_name(material.name).family.partition("-")[0]
    words = set(sentence.lower().split())
    return family in sentence.lower() or bool(words & {"we", "our"}) or _names_new(material, sentence)


def _called(support: Evidence) -> str:
    label = support.place.split(", ")[0]
    if support.kind == "passage":
        return "account"
    return label if label.startswith(("Table", "Fig")) else "picture" if label == "Picture" else support.kind


def _unexamined(material: Material) -> Entry | None:
    """Where the evidence may be, although code did not find it. None only if there is no such place."""
    dossier, scope = material.dossier, material.scope
    holdings = dossier.about(dossier.model_id, "card", "paper")
    viewings = [figure.viewing for holding in holdings for figure in holding.document.figures]
    if any(not viewing or viewing.state != "read" or viewing.disputed for viewing in viewings):
        return Entry(text="Code could not match it to a table or passage, and not every picture was read")
    linked = (f"{link.text} {link.url}" for holding in holdings for link in holding.document.links)
    if "papers" in scope.failures or (not scope.papers and any(map(_REPORT.search, linked))):
        return Entry(text="Code could not match it to a table or passage, and did not read every report or post")
    other = scope.papers or any(holding.document.tables or holding.document.warnings for holding in holdings)
    if other or dossier.about(dossier.model_id, "page") or material.failed:
        return Entry(text="Code could not match it to a table or passage")
    return None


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


def _support(own: list[Evidence], sentence: str, model: str) -> Evidence | None:
    """Where the makers back a claim up. Saying it again in the conclusion is no backing."""
    later = [item for item in own if item.kind in ("table", "figure")]
    later += [item for item in own if item.kind == "passage" and not _opens(item) and not _RECAP.search(item.context)]
    on_scores = _ON_SCORES.search(sentence) or find_benchmarks(sentence)
    figures = [figure for figure in _figures(sentence) if figure.unit or figure.value > 100 or "." in figure.text]
    shared = {item.id: _printed(figures, item.text) for item in later if figures}
    best = max(later, key=lambda item: shared.get(item.id, 0), default=None)
    if best and figures and shared[best.id] * 2 >= len(figures) and (best.kind == "table" or not on_scores):
        return best
    if on_scores or figures:
        return None
    # With no figure to look for, a table or chart of costs counts if its caption is about the same thing.
    subject = set(_NAME.findall(sentence[1:])) - set(_NAME.findall(model))
    exhibits = [item for item in later if item.kind != "passage" and _SHOWS_COST.search(item.text[:200])]
    about = (item for item in exhibits if subject & set(_NAME.findall(item.text[:200])))
    passages = (item for item in later if subject & set(_NAME.findall(item.text)) and _ON_COST.search(item.text))
    return next(about, None) or next(passages, None)


def _table_for(material: Material, sentence: str) -> Evidence | None:
    """A table that scores the model which the sentence is about, on a benchmark that it names, if it names any."""
    if not (_ON_SCORES.search(sentence) or find_benchmarks(sentence)):
        return None
    published = [score for score in material.measures.triangulation.published if score.read_from != "text"]
    siblings = [score.model for score in published if score.whose == "sibling" and score.model in sentence]
    sibling = max(siblings, key=len, default=None)
    named = {mention.name for mention in find_benchmarks(sentence)}
    tables = [
        table_of(score)
        for score in published
        if (score.model == sibling if sibling else score.whose == "own")
        and (not named or named & {score.benchmark, benchmark_named(score.benchmark).part_of})
    ]
    main = [table for table in material.measures.main_tables() if table in tables]
    return material.dossier.evidence[(main or tables)[0]] if tables else None


def _printed(figures: list[Quantity], text: str) -> int:
    """How many of the figures the text holds. A table gives its units in its head, so values alone are compared."""
    printed = find_quantities(text)
    forms = [[figure, *find_quantities(figure.text.split()[0])] for figure in figures]
    return sum(any(form.admits(other.value) for form in same for other in printed) for same in forms)
