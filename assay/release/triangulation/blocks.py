"""A triangulation as parts of a report: first-page rows, tables and the chart of deltas."""

from collections import Counter, defaultdict

from assay.evidence.model import Score
from assay.evidence.report import Entry, Grid, Picture
from assay.evidence.scores import benchmark_named, conditions_of, table_of
from assay.release.triangulation.model import Conflict, Delta, Misquote, Triangulation
from assay.release.triangulation.noise import ASSUMPTION
from assay.release.triangulation.statements import AGREEMENT, BASE_TALLY, TALLY, without_subscores
from assay.release.triangulation.wording import change, counted, interval, listed, titled
from assay.render.charts import Interval, interval_chart

NAMED_ON_FIRST_PAGE = 3
MOST_CHART_ROWS = 24
READINGS = {"gain": "real gain", "loss": "real loss", "untested": "no interval"}


def first_page_rows(found: Triangulation) -> list[list[Entry]]:
    """Label and value, for the first page's panel."""
    deltas = _headline(found)
    rows = []
    if deltas:
        tally = BASE_TALLY if deltas[0].of_base else TALLY
        rows.append(_fact(f"Against {found.predecessor}", _tally(deltas), [tally]))
        rows += _movers(deltas, tally)
        if losses := [delta for delta in found.deltas if delta.verdict == "loss" and delta not in deltas]:
            losses = sorted(losses, key=lambda delta: delta.gain)[:NAMED_ON_FIRST_PAGE]
            text = "; ".join(f"{delta.score.benchmark} {change(delta)}" for delta in losses)
            rows.append(_fact("Base model's real losses", text, [delta.evidence for delta in losses]))
    elif found.predecessor and any(score.whose == "own" for score in found.published):
        shown = found.unlike[:NAMED_ON_FIRST_PAGE]
        pairs = "; ".join(f"{new.benchmark} {old.printed_value} to {new.printed_value}" for new, old in shown)
        text = "The sources score the two in no like setting" + (pairs and f". Across settings: {pairs}")
        rows.append(_fact(f"Against {found.predecessor}", text, [score.evidence for pair in shown for score in pair]))
    agreement = found.agreement
    if agreement.shared:
        text = f"Agree on all {counted(agreement.shared, 'shared score')}"
        if agreement.agreeing < agreement.shared:
            text = f"Agree on {agreement.agreeing:,} of {counted(agreement.shared, 'shared score')}"
            if not found.mismatches and all(conflict.last_digit for conflict in found.conflicts):
                text += "; the rest differ in the last digit"
        rows.append(_fact("Card and paper", text, [AGREEMENT]))
    return rows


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
            rows.append([Entry(text=label), _cell(delta.against), _cell(delta.score), *_gap(delta)])
    notes = _noise_notes(found.deltas)
    if any(row[0].text.endswith("‡") for row in rows):
        notes.insert(0, "‡ Each figure is from that model's own report, so the harness may differ.")
    header = ["Benchmark", found.predecessor, found.model, "Change", "95% interval", "Reading"]
    return Grid(caption=f"{found.model} against {found.predecessor}", header=header, rows=rows, notes=notes)


def deltas_picture(found: Triangulation) -> Picture | None:
    """The differences that have an interval. Of too many, the largest gains and losses are drawn."""
    tested = sorted((delta for delta in _headline(found) if delta.margin), key=lambda delta: -delta.gain)
    if len(tested) < 2:
        return None
    half = MOST_CHART_ROWS // 2
    shown = tested if len(tested) <= MOST_CHART_ROWS else [*tested[:half], *tested[-half:]]
    rows = [
        Interval(label, delta.change, delta.change - margin.value, delta.change + margin.value, change(delta))
        for delta, label in zip(shown, _labels(shown), strict=True)
        if (margin := delta.margin)
    ]
    caption = f"Change from {found.predecessor} to {found.model} on benchmarks of known size, with 95% intervals"
    caption += _shared_mode(shown) + ", for the base models" * shown[0].of_base
    if len(shown) < len(tested):
        caption += " (the two ends of the range)"
    svg = interval_chart(caption, rows, "Change in points")
    return Picture(name="benchmark-deltas", caption=caption, svg=svg, evidence=[delta.evidence for delta in shown])


def conflict_grids(found: Triangulation) -> list[Grid]:
    """Disagreements, then those in the last digit, then baselines quoted below their makers' figures."""
    header = ["Benchmark", "Model", "One place", "Another place"]
    wide = [_conflict_row(found, conflict) for conflict in found.conflicts if not conflict.last_digit]
    wide += [_misquote_row(found, misquote) for misquote in found.misquotes]
    slight = [_conflict_row(found, conflict) for conflict in found.conflicts if conflict.last_digit]
    captioned = (("Where the sources disagree", wide), ("Differences in the last digit", slight))
    grids = [Grid(caption=caption, header=header, rows=rows) for caption, rows in captioned if rows]
    if found.underquotes:
        rows = [
            [
                Entry(text=titled(u.quoted)),
                Entry(text=u.quoted.model),
                _placed(found, [u.quoted]),
                _placed(found, [u.reported]),
            ]
            for u in found.underquotes
        ]
        header = ["Benchmark", "Model", "Quoted here", "By its makers"]
        note = "A vendor that reruns a baseline in its own harness often gets another figure."
        grids.append(
            Grid(caption="Baselines quoted below their makers' figures", header=header, rows=rows, notes=[note])
        )
    return grids


def independent_grid(found: Triangulation) -> Grid | None:
    if not found.independent:
        return None
    rows = [
        [
            Entry(text=titled(row.score)),
            Entry(text=row.score.model),
            _placed(found, [row.score]),
            *(
                [_cell(row.delta.against), *_gap(row.delta, real="beyond noise")]
                if row.delta
                else [Entry(text="–")] * 4
            ),
        ]
        for row in found.independent
    ]
    header = ["Benchmark", "Model", "Independent", "Vendor", "Difference", "95% interval", "Reading"]
    notes = ["Leaderboards run their own harness, which can account for a gap."]
    notes += _noise_notes([row.delta for row in found.independent if row.delta])
    return Grid(caption="Independent scores beside the vendor's", header=header, rows=rows, notes=notes)


def _regime(score: Score) -> tuple[str, ...]:
    facets = conditions_of(score).facets
    tools = facets.get("tools") or ("with tools" if "with tools" in score.setting else None)
    return tuple(
        tag for tag in (facets.get("stage"), facets.get("mode"), facets.get("effort"), tools) if tag and tag != "chat"
    )


def _unlike_grid(found: Triangulation) -> Grid | None:
    def scored(score: Score) -> list[Entry]:
        return [_cell(score), Entry(text=", ".join(filter(None, [score.setting, score.metric])) or "–")]

    rows = [[Entry(text=new.benchmark), *scored(old), *scored(new)] for new, old in found.unlike]
    header = ["Benchmark", found.predecessor, "Its setting", found.model, "Its setting"]
    note = "Each figure is from that model's own report, in a different setting, so a gap is not the model's alone."
    return (
        Grid(caption=f"{found.model} beside {found.predecessor}", header=header, rows=rows, notes=[note])
        if rows
        else None
    )


def _headline(found: Triangulation) -> list[Delta]:
    """The post-trained model is the one people run, so base scores lead only when there are no others."""
    deltas = [delta for delta in found.deltas if not delta.of_base] or found.deltas
    return without_subscores(deltas)


def _tally(deltas: list[Delta]) -> str:
    better, worse = sum(delta.gain > 0 for delta in deltas), sum(delta.gain < 0 for delta in deltas)
    counts = (("better", better), ("worse", worse), ("level", len(deltas) - better - worse))
    text = listed([f"{word} on {count}" for word, count in counts if count]).capitalize()
    text += f" of {counted(len(deltas), 'base-model score' if deltas[0].of_base else 'score')}"
    return text + _shared_mode(deltas)


def _shared_mode(deltas: list[Delta]) -> str:
    """Says which mode was compared, since a model with two is often compared in its weaker one."""
    modes = Counter(conditions_of(delta.score).facets.get("mode") for delta in deltas)
    mode, count = modes.most_common(1)[0]
    if mode is None or (count < len(deltas) and len(set(modes) - {None}) == 1):
        return ""
    return f", {'mostly ' * (count < len(deltas))}in {mode} mode"


def _movers(deltas: list[Delta], tally: str) -> list[list[Entry]]:
    def largest(verdict: str) -> list[Delta]:
        chosen = [delta for delta in deltas if delta.verdict == verdict]
        return sorted(chosen, key=lambda delta: -abs(delta.change))

    def fact(label: str, chosen: list[Delta], most: int) -> list[Entry]:
        named = chosen[:most]
        text = "; ".join(f"{name} {change(delta)}" for delta, name in zip(named, _labels(named), strict=True))
        more = f"; and {len(chosen) - most} more" if len(chosen) > most else ""
        return _fact(label, text + more or "None beyond noise", [delta.evidence for delta in named] or [tally])

    if not any(delta.margin for delta in deltas):
        return (
            [fact("Largest changes (no interval)", largest("untested"), NAMED_ON_FIRST_PAGE)]
            if largest("untested")
            else []
        )
    rows = [
        fact("Largest real gains", largest("gain"), NAMED_ON_FIRST_PAGE),
        fact("Real losses", largest("loss"), NAMED_ON_FIRST_PAGE),
    ]
    # A drop is what readers ask about, so drops are named before rises.
    noise = sorted(largest("within noise"), key=lambda delta: delta.gain > 0)
    return [*rows, fact("Within noise", noise, 2 * NAMED_ON_FIRST_PAGE)] if noise else rows


def _labels(deltas: list[Delta]) -> list[str]:
    """The benchmark alone, with its setting only where it is listed twice or the setting changes the task."""
    names = [delta.score.benchmark for delta in deltas]
    return [
        titled(delta.score) if names.count(name) > 1 or _changes_task(delta.score) else name
        for delta, name in zip(deltas, names, strict=True)
    ]


def _changes_task(score: Score) -> bool:
    with_tools = "with tools" in score.setting and not benchmark_named(score.benchmark).agentic
    return with_tools or "effort" in score.setting or bool(conditions_of(score).qualifiers)


def _gap(delta: Delta, real: str = "") -> list[Entry]:
    beyond = delta.verdict in ("gain", "loss")
    reading = real if real and beyond else READINGS.get(delta.verdict, delta.verdict)
    return [
        Entry(text=change(delta), evidence=[delta.evidence], bold=beyond),
        Entry(text=interval(delta) if delta.margin and delta.change else "–"),
        Entry(text=reading),
    ]


def _noise_notes(deltas: list[Delta]) -> list[str]:
    notes = [ASSUMPTION] if any(delta.margin for delta in deltas) else []
    if any(delta.verdict == "untested" for delta in deltas):
        notes.append("No interval is given where the number of items is unknown or the metric is not a share of them.")
    return notes


def _conflict_row(found: Triangulation, conflict: Conflict) -> list[Entry]:
    first = conflict.scores[0]
    same = [score for score in conflict.scores if score.value == first.value]
    others = [score for score in conflict.scores if score.value != first.value]
    return [Entry(text=titled(first)), Entry(text=first.model), _placed(found, same), _placed(found, others)]


def _misquote_row(found: Triangulation, misquote: Misquote) -> list[Entry]:
    text = Entry(text=f"{misquote.printed} in the text of {misquote.place}", evidence=[misquote.evidence])
    return [
        Entry(text=titled(misquote.score)),
        Entry(text=misquote.score.model),
        text,
        _placed(found, [misquote.score]),
    ]


def _placed(found: Triangulation, scores: list[Score]) -> Entry:
    text = listed([f"{s.printed_value} in {found.places.get(table_of(s), 'a leaderboard')}" for s in scores])
    return Entry(text=text, evidence=[score.evidence for score in scores])


def _cell(score: Score) -> Entry:
    return Entry(text=score.printed_value, evidence=[score.evidence])


def _fact(label: str, text: str, evidence: list[str]) -> list[Entry]:
    return [Entry(text=label), Entry(text=text, evidence=evidence)]
