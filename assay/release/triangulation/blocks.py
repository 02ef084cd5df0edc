"""A triangulation as parts of a report: tables and the chart of deltas."""

from collections import defaultdict

from assay.evidence.model import Score
from assay.evidence.report import Entry, Grid, Picture
from assay.evidence.scores import conditions_of, table_of
from assay.release.triangulation.across import on_other_items
from assay.release.triangulation.model import Conflict, Delta, Triangulation
from assay.release.triangulation.noise import ASSUMPTION
from assay.release.triangulation.reproduction import NOISE_MARK, without_empty_columns
from assay.release.triangulation.statements import headline, without_subscores
from assay.release.triangulation.wording import (
    DIRECTIONS,
    FROM_PICTURE,
    change,
    interval,
    is_pictured,
    is_rolling,
    labels,
    listed,
    shared_mode,
    titled,
    valued,
)
from assay.render.charts import Interval, interval_chart

MOST_CHART_ROWS = 24
MOST_LEFT_OUT_NAMED = 12
READINGS = {"gain": "real gain", "loss": "real loss", "untested": "not tested"}


def deltas_grid(found: Triangulation) -> Grid | None:
    """Every comparison with the predecessor, grouped by stage, mode and tools."""
    if not found.deltas:
        return _unlike_grid(found)
    groups: dict[tuple[str, ...], list[Delta]] = defaultdict(list)
    for delta in sorted(without_subscores(found.deltas), key=lambda delta: delta.of_base):
        groups[_regime(delta.score)].append(delta)
    rows: list[list[Entry]] = []
    for regime, deltas in groups.items():
        if regime or len(groups) > 1:
            title = ", ".join(regime).replace("base", "base models") or "post-trained models"
            rows.append([Entry(text=title.capitalize())])
        for delta in deltas:
            label = titled(delta.score, regime) + " ‡" * (table_of(delta.score) != table_of(delta.against))
            rows.append([Entry(text=label), score_cell(delta.against), score_cell(delta.score), *gap_cells(delta)])
            rows[-1].append(_interim_cell(found.interim_of(delta)))
    notes = noise_notes(found.deltas)
    if any(row[0].text.endswith("‡") for row in rows):
        notes.insert(0, "‡ Each figure is from that model's own report, so the harness may differ.")
    notes += [
        f"In doubt: {found.predecessor}'s own figure for {titled(delta.score)} is {delta.recheck.against.printed_value}"
        f", and against that the change is {change(delta.recheck)}."
        for deltas in groups.values()
        for delta in deltas
        if delta.recheck and delta.verdict == "in doubt"
    ]
    notes += source_notes(found.deltas)
    if names := [score.benchmark for score in found.unmatched]:
        more = [f"{len(names) - MOST_LEFT_OUT_NAMED} more"] * (len(names) > MOST_LEFT_OUT_NAMED)
        notes.append(
            f"Left out, as no score of {found.predecessor}'s was read that is known to be measured in the same way: "
            f"{listed([*names[:MOST_LEFT_OUT_NAMED], *more])}."
        )
    if any(map(found.interim_of, found.deltas)):
        notes.append(
            f"{found.interim} is a later release than {found.predecessor}. The last column gives the change from it, "
            f"with the 95% margin; {NOISE_MARK} marks one within noise."
        )
    header = ["Benchmark", found.predecessor, found.model, "Change", "95% interval", "Reading", f"From {found.interim}"]
    caption = f"{found.model} against {found.predecessor}"
    return without_empty_columns(Grid(caption=caption, header=header, rows=rows, notes=notes))


def deltas_picture(found: Triangulation) -> Picture | None:
    """The differences that have an interval. Of too many, the largest gains and losses are drawn."""
    tested = sorted((delta for delta in headline(found.deltas) if delta.margin), key=lambda delta: -delta.gain)
    if len(tested) < 2 or found.distant_predecessor:
        return None
    half = MOST_CHART_ROWS // 2
    shown = tested if len(tested) <= MOST_CHART_ROWS else [*tested[:half], *tested[-half:]]
    rows = [
        Interval(label, delta.change, delta.change - margin.value, delta.change + margin.value, change(delta))
        for delta, label in zip(shown, labels(shown), strict=True)
        if (margin := delta.margin)
    ]
    caption = f"Change from {found.predecessor} to {found.model} on benchmarks of known size, with 95% intervals"
    caption += shared_mode(shown) + ", for the base models" * shown[0].of_base
    if len(shown) < len(tested):
        caption += " (the two ends of the range)"
    if pictured := [delta.score.benchmark for delta in shown if is_pictured(delta)]:
        caption += f". {listed(pictured)}{FROM_PICTURE}"
    if doubted := [delta.score.benchmark for delta in shown if delta.verdict == "in doubt"]:
        caption += f". The change on {listed(doubted)} is in doubt, as {found.predecessor}'s own figure differs"
    svg = interval_chart(caption, rows, "Change in points")
    return Picture(name="benchmark-deltas", caption=caption, svg=svg, evidence=[delta.evidence for delta in shown])


def conflict_grids(found: Triangulation) -> list[Grid]:
    """What no sentence on oddities tells: differences in the last digit, and the lesser of the scores quoted
    otherwise than their makers report."""
    stated = {name for claim in [*found.oddities, *found.rival_oddities] for name in claim.evidence}
    told = {said.inputs for said in found.evidence if said.id in stated}
    untold = [row for row in found.requotes if (row.quoted.evidence, row.reported.evidence) not in told]
    slight = [_conflict_row(found, conflict) for conflict in found.conflicts if conflict.last_digit]
    header = ["Benchmark", "Model", "One place", "Another place"]
    grids = [Grid(caption="Differences in the last digit", header=header, rows=slight)]
    for caption, of_predecessor in (
        (f"{found.predecessor} as quoted here and as first reported", True),
        ("Baselines quoted below their makers' figures", False),
    ):
        chosen = [row for row in untold if (row.quoted.whose == "predecessor") == of_predecessor]
        rows = [
            [
                Entry(text=titled(row.quoted)),
                Entry(text=row.quoted.model),
                _placed(found, [row.quoted]),
                _placed(found, [row.reported]),
            ]
            for row in chosen
        ]
        notes = ["A vendor that reruns a baseline in its own harness often gets another figure."]
        notes += _window_notes([row.quoted for row in chosen])
        header = ["Benchmark", "Model", "Quoted here", "By its makers"]
        grids.append(Grid(caption=caption, header=header, rows=rows, notes=notes))
    return [grid for grid in grids if grid.rows]


def independent_grid(found: Triangulation) -> Grid | None:
    owners = {row.score.whose for row in found.independent}
    if not owners & {"own", "predecessor"}:
        return None
    rows = [
        [
            Entry(text=titled(row.score)),
            Entry(text=row.score.model),
            _placed(found, [row.score]),
            *(
                [score_cell(row.delta.against), *gap_cells(row.delta, real="beyond noise")]
                if row.delta
                else [Entry(text="–")] * 4
            ),
        ]
        for row in found.independent
    ]
    header = ["Benchmark", "Model", "Independent", "Vendor", "Difference", "95% interval", "Reading"]
    compared = [row.delta for row in found.independent if row.delta]
    notes = ["Leaderboards run their own harness, which can account for a gap.", *noise_notes(compared)]
    notes = notes if compared else []
    if "own" not in owners:
        notes.insert(0, f"The leaderboards read hold no score for {found.model} itself.")
    caption = "Independent scores" + " beside the vendor's" * bool(compared)
    return without_empty_columns(Grid(caption=caption, header=header, rows=rows, notes=notes))


def _regime(score: Score) -> tuple[str, ...]:
    facets = conditions_of(score).facets
    tools = facets.get("tools") or ("with tools" if "with tools" in score.setting else None)
    return tuple(
        tag for tag in (facets.get("stage"), facets.get("mode"), facets.get("effort"), tools) if tag and tag != "chat"
    )


def _unlike_grid(found: Triangulation) -> Grid | None:
    def scored(score: Score) -> list[Entry]:
        return [score_cell(score), Entry(text=", ".join(filter(None, [*score.setting, score.metric])) or "–")]

    rows = [[Entry(text=new.benchmark), *scored(old), *scored(new)] for new, old in found.unlike]
    header = ["Benchmark", found.predecessor, "Its setting", found.model, "Its setting"]
    notes = ["Each figure is from that model's own report, in a different setting, so a gap is not the model's alone."]
    if subsets := [pair[0].benchmark for pair in found.unlike if on_other_items(pair)]:
        notes.append(f"On {listed(subsets)}, the two may not even have been given the same questions.")
    caption = f"{found.model} beside {found.predecessor}"
    return without_empty_columns(Grid(caption=caption, header=header, rows=rows, notes=notes)) if rows else None


def _interim_cell(delta: Delta | None) -> Entry:
    if delta is None:
        return Entry(text="–")
    text = change(delta) + (f" ± {delta.margin.value:g}" if delta.margin and delta.change else "")
    text += f" {NOISE_MARK}" * (delta.verdict == "within noise")
    return Entry(text=text, evidence=[delta.evidence], bold=delta.verdict in ("gain", "loss"))


def source_notes(deltas: list[Delta]) -> list[str]:
    marked: dict[str, list[str]] = defaultdict(list)
    for score in (score for delta in deltas for score in (delta.against, delta.score) if score.note):
        marked[score.note].append(f"{score.model}'s {score.benchmark}")
    return [f"On {listed(list(dict.fromkeys(names)))}, the source notes: {note}" for note, names in marked.items()]


def _window_notes(scores: list[Score]) -> list[str]:
    names = list(dict.fromkeys(score.benchmark for score in scores if is_rolling(score)))
    return [f"On {listed(names)}, the two figures may be for different versions or date windows."] if names else []


def gap_cells(delta: Delta, real: str = "") -> list[Entry]:
    beyond = delta.verdict in ("gain", "loss")
    reading = real if real and beyond else READINGS.get(delta.verdict, delta.verdict)
    if delta.verdict == "untested" and not delta.direction:
        reading += DIRECTIONS[delta.direction]
    return [
        Entry(text=change(delta), evidence=[delta.evidence], bold=beyond),
        Entry(text=interval(delta) if delta.margin and delta.change else "–"),
        Entry(text=reading),
    ]


def noise_notes(deltas: list[Delta]) -> list[str]:
    notes = [ASSUMPTION] if any(delta.margin for delta in deltas) else []
    if any(delta.verdict == "untested" for delta in deltas):
        notes.append("Noise is not tested where the number of items is unknown or the metric is not a share of them.")
    return notes


def _conflict_row(found: Triangulation, conflict: Conflict) -> list[Entry]:
    first = conflict.scores[0]
    same = [score for score in conflict.scores if score.value == first.value]
    others = [score for score in conflict.scores if score.value != first.value]
    return [Entry(text=titled(first)), Entry(text=first.model), _placed(found, same), _placed(found, others)]


def _placed(found: Triangulation, scores: list[Score]) -> Entry:
    text = listed([f"{s.printed_value} in {found.places.get(table_of(s), 'a leaderboard')}" for s in scores])
    return Entry(text=text, evidence=[score.evidence for score in scores])


def score_cell(score: Score) -> Entry:
    return Entry(text=valued(score), evidence=[score.evidence])
