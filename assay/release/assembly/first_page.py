"""The panel that opens the report, and decides the matter in a minute."""

from assay.evidence.model import Claim
from assay.evidence.report import Entry, Grid
from assay.release.anatomy import context_entry, hardware_entry, size_entry
from assay.release.anatomy.wording import changes_text, count_text, plural
from assay.release.assembly.licence_row import licence_entry
from assay.release.assembly.material import Material
from assay.release.assembly.techniques import inherited_entry, new_entry
from assay.release.configs import ConfigDiff
from assay.release.kinds import Profile
from assay.release.kinds.quotes import HARDWARE as CARD_HARDWARE
from assay.release.kinds.serving import RECIPE
from assay.release.measuring import size_ratio
from assay.release.sizing.hardware import simplest_fit
from assay.release.triangulation import first_page_rows

MOST_ODDITIES = 2
MOST_RATES = 3
UNLIKE_SIZES = 2  # from this ratio on, size may explain a change in scores better than anything new does
OF_ITS_KIND = "..."  # the place of every row that is not listed
ORDER = (
    "Original", "New", "Inherited", "Follows", "What changed", "Base model", "Merged from", "Against the base",
    "Trained for", "Size", "Context", OF_ITS_KIND, "Licence", "Hardware", CARD_HARDWARE, RECIPE, "Card's warning",
    "Error rates", "Scores",
)  # fmt: skip
AGAINST_BASE = "No release of its own line is compared: this report compares it with its base model"
STANDING = {
    "predecessor": "{}",
    "base": "No release of its own line is compared. Its base model stands in: {}",
    "relative": "No release of its own line is compared. A related model stands in: {}",
}


def panel(material: Material) -> Grid:
    anatomy, profile = material.measures.anatomy, material.measures.profile
    found, own = material.measures.triangulation, material.measures.own_oddities
    # Where there is prose, it tells what the makers leave unsaid, and that code found nothing says little.
    unknown = None if material.written else Entry(text="Unknown")
    usual: dict[str, Entry | None] = {
        "New": new_entry(material),
        "Inherited": inherited_entry(material),
        "Follows": _follows(material) if unknown or material.scope.predecessor else None,
        "Size": size_entry(anatomy) or (None if {"Weights", "Files", "Weight files"} & set(profile.rows) else unknown),
        "Context": context_entry(anatomy) or (unknown and Entry(text="Not identified")),
        "Licence": licence_entry(material),
        "Hardware": hardware_entry(anatomy) or (None if _makers_needs(profile) else unknown),
        "Error rates": _error_rates(material),
    }
    rows = {label: entry for label, entry in usual.items() if entry and label not in profile.omitted} | profile.rows
    if material.scope.lineage.relation == "base" and "Base model" in rows:
        rows["Follows"] = Entry(text=AGAINST_BASE, evidence=material.cited("calc.lineage"))
    if "Hardware" in rows:
        rows["Hardware"] = _beside_makers(rows["Hardware"], material)
    labels = sorted(rows, key=lambda label: ORDER.index(label if label in ORDER else OF_ITS_KIND))
    return Grid(
        layout="facts",
        header=["At a glance", material.name],
        rows=[
            *([Entry(text=label), rows[label]] for label in labels),
            *first_page_rows(found, results_only=material.written),
            *([[Entry(text="Does not add up"), doubts(own, found.rival_oddities)]] if own or unknown else []),
        ],
    )


def doubts(own: list[Claim], on_rivals: list[Claim]) -> Entry:
    """What concerns this model is spelled out. What concerns other models' scores is counted, if that is all."""
    told = own[:MOST_ODDITIES]
    text = " ".join(claim.text for claim in told)
    if len(own) > len(told):
        text += f" {len(own) - len(told)} more under Limitations & Caveats."
    elif on_rivals and not own:
        text = "Nothing about this model that code could find. "
        text += f"The Appendix lists {plural(len(on_rivals), 'disagreement')} over other models' scores."
    evidence = [name for claim in told or on_rivals[:MOST_ODDITIES] for name in claim.evidence]
    return Entry(text=text or "Nothing that code could find", evidence=evidence)


def _follows(material: Material) -> Entry:
    scope, anatomy, profile = material.scope, material.measures.anatomy, material.measures.profile
    predecessor, diff = scope.predecessor, anatomy.diff
    evidence = material.cited("calc.lineage")
    if predecessor is None and scope.lineage.chosen:
        return Entry(text=f"Unknown: the likeliest, {scope.lineage.chosen}, could not be opened", evidence=evidence)
    if predecessor is None:
        failed = "predecessor" in scope.failures
        text = "Unknown: the search failed" if failed else "No predecessor was found among the repos looked at"
        return Entry(text=text, evidence=evidence)
    text = STANDING[scope.lineage.relation].format(predecessor.id)
    if predecessor.id == scope.release.id and predecessor.revision:
        text += f" at revision {predecessor.revision[:7]}"
    if profile.is_copy:
        return Entry(text=f"For the original: {text}", evidence=evidence)
    if diff and not scope.release.is_pipeline:  # a pipeline has a row for its changes
        text += _config_change(diff)
        evidence += material.cited("calc.config-diff")
    before = anatomy.predecessor.sizing.total if anatomy.predecessor else None
    if before and size_ratio(anatomy, profile) >= UNLIKE_SIZES:
        text += f". It has {count_text(before)} parameters, so the two are not like for like"
        evidence += material.cited("calc.prev-parameters")
    return Entry(text=text, evidence=evidence)


def _config_change(diff: ConfigDiff) -> str:
    if diff.identical:
        return ", with an identical config: the architecture did not change"
    precision = " in precision alone: the architecture did not change" * diff.same_architecture
    return f", with {changes_text(diff.changes)}{precision}"


def _makers_needs(profile: Profile) -> list[Entry]:
    return [profile.rows[label] for label in (CARD_HARDWARE, RECIPE) if label in profile.rows]


def _beside_makers(estimate: Entry, material: Material) -> Entry:
    """An estimate never stands unremarked beside a figure from those who ran the model."""
    profile, fits = material.measures.profile, material.measures.anatomy.release.sizing.gpus
    stated = _makers_needs(profile)
    if not stated or not estimate.evidence:
        return estimate
    remark = "This is an estimate: where the needs stated here differ, go by them"
    if fits and profile.recipe_memory_gb and "Hardware" not in profile.rows:
        fit = simplest_fit(fits)
        if fit.count * fit.memory_gb < profile.recipe_memory_gb:
            remark = f"This estimate is less than {RECIPE} asks for: go by the recipe"
    return Entry(text=f"{estimate.text}. {remark}", evidence=estimate.evidence)


def _error_rates(material: Material) -> Entry | None:
    """For a speech recogniser, the first few that its makers list, each with all that sets it apart."""
    if "speech recognition" not in material.measures.profile.kinds:
        return None
    rates = [
        score
        for score in material.measures.triangulation.published
        if score.whose == "own" and score.higher_is_better is False and score.metric and not score.independent
    ]
    shown = rates[:MOST_RATES]
    named = [f"{s.benchmark} ({', '.join(filter(None, [s.metric, *s.setting]))}) {s.printed_value}" for s in shown]
    text = "; ".join(named) + "; more under Benchmark Analysis" * (len(rates) > len(shown)) + ". Lower is better"
    return Entry(text=text, evidence=[score.evidence for score in shown]) if shown else None
