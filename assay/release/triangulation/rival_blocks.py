"""The records against rivals as parts of a report: rows of the first page's panel, and two tables."""

from assay.evidence.report import Entry, Grid
from assay.release.triangulation.blocks import gap_cells, noise_notes, score_cell, source_notes
from assay.release.triangulation.model import Delta, Rival, Triangulation
from assay.release.triangulation.reproduction import without_empty_columns
from assay.release.triangulation.statements import NEAREST, NEAREST_RULE
from assay.release.triangulation.wording import (
    FROM_PICTURE,
    is_pictured,
    named_changes,
    noise_of,
    omissions,
    record,
    rival_name,
    shared_mode,
    titled,
)

MOST_ON_FIRST_PAGE = 4
NAMED_EACH_WAY = 2
MOST_SCORES = 18
MOST_COLUMNS, MOST_ROWS = 3, 24
NOISE = "Noise is the 95% sampling interval that a benchmark's size gives. A row with no word on it was not tested."


def rival_rows(found: Triangulation) -> list[list[Entry]]:
    """Label and value, for the first page's panel."""
    if not found.rivals:
        return []
    nearest, *others = (rival for rival in found.rivals if rival.of_base == found.rivals[0].of_base)
    text = f"{rival_name(nearest)}: " * nearest.nearest
    text += f"{record(nearest)} for {found.model}{' as a base model' * nearest.of_base}"
    text += f" in the makers' tables{shared_mode(nearest.deltas)}{_pictured(nearest)}. {noise_of(nearest)}"
    text += f". Left out: {omissions(nearest)}" * bool(nearest.left_out)
    ranked, tested = _ranked(nearest.deltas), any(delta.margin for delta in nearest.deltas)
    ends = {
        "Furthest ahead": [delta for delta in ranked if delta.gain > 0][:NAMED_EACH_WAY],
        "Furthest behind": [delta for delta in reversed(ranked) if delta.gain < 0][:NAMED_EACH_WAY],
    }
    measure = "" if _in_points(nearest.deltas) else ", as a share of the score"
    measure = " of those counted" * bool(nearest.left_out.keys() - {"overlap"}) + measure
    for title, deltas in ends.items():
        changes = [said + _caveat(delta) * tested for delta, said in zip(deltas, named_changes(deltas), strict=True)]
        text += f". {title}{measure}: {'; '.join(changes)}" * bool(deltas)
    evidence = [nearest.evidence, *(delta.evidence for deltas in ends.values() for delta in deltas)]
    label = "Nearest rival" if nearest.nearest else f"Against {rival_name(nearest)}"
    rows = [[Entry(text=label), Entry(text=text, evidence=evidence)]]
    if named := others[:MOST_ON_FIRST_PAGE]:
        text = "; ".join(f"{rival_name(r)} {r.wins}–{r.ties}–{r.losses}{_caveats(r)}" for r in named)
        text += f"; and {len(others) - len(named)} more" * (len(others) > len(named))
        entry = Entry(text=f"Wins–ties–losses against {text}", evidence=[rival.evidence for rival in named])
        rows.append([Entry(text="Other rivals"), entry])
    return rows


def records_grid(found: Triangulation, rivals: list[Rival]) -> Grid | None:
    rows = [
        [
            Entry(text=rival_name(rival) + f", for {found.model}'s base model" * rival.of_base + _pictured(rival)),
            *(Entry(text="–") if n is None else Entry(text=str(n), evidence=[rival.evidence]) for n in _counts(rival)),
            Entry(text=omissions(rival) or "–", evidence=[rival.evidence] * bool(rival.left_out)),
        ]
        for rival in rivals
    ]
    if not rows:
        return None
    header = ["Against", "Wins", "Ties", "Losses", "Wins beyond noise", "Losses beyond noise", "Not tested", "Left out"]
    notes = ["The makers chose these rivals and benchmarks. Noise is not tested where a benchmark's size is unknown."]
    notes += ["No record is given for a name with no version or size, or where over a quarter had to be left out."]
    noted = dict.fromkeys(s.note for rival in rivals for d in rival.deltas for s in (d.score, d.against) if s.note)
    notes += [f"On some of these scores, the source notes: {note}" for note in noted]
    caption = f"The record of {found.model} in the makers' tables"
    return without_empty_columns(Grid(caption=caption, header=header, rows=rows, notes=notes))


def nearest_grid(found: Triangulation) -> Grid | None:
    """Score by score, from the widest lead to the widest deficit. Of too many, the two ends."""
    if not found.rivals:
        return None
    nearest, half = found.rivals[0], MOST_SCORES // 2
    ranked = _ranked(nearest.deltas)
    shown = ranked if len(ranked) <= MOST_SCORES else [*ranked[:half], *ranked[-half:]]
    rows = [
        [Entry(text=titled(d.score)), score_cell(d.score), score_cell(d.against), *gap_cells(d, real="beyond noise")]
        for d in shown
    ]
    notes = [*[NEAREST_RULE] * nearest.nearest, *noise_notes(shown), *source_notes(shown)]
    caption = f"{found.model} against {'its nearest rival' if nearest.nearest else rival_name(nearest)}"
    caption += " (the two ends of the range)" * (len(shown) < len(ranked))
    header = ["Benchmark", found.model, rival_name(nearest), "Difference", "95% interval", "Reading"]
    evidence = [NEAREST if nearest.nearest else nearest.evidence]
    return without_empty_columns(Grid(caption=caption, header=header, rows=rows, notes=notes, evidence=evidence))


def rivals_grid(found: Triangulation) -> Grid | None:
    """The leading rival's scores with those of the next beside them, in the makers' order: one table for a reader."""
    if not found.rivals:
        return None
    first, *others = [rival for rival in found.rivals if rival.of_base == found.rivals[0].of_base][:MOST_COLUMNS]
    ranked = _ranked(first.deltas)
    middle = ranked[MOST_ROWS // 2 : -MOST_ROWS // 2]
    shown = [delta for delta in first.deltas if delta not in middle]
    beside = [{delta.score: delta for delta in rival.deltas} for rival in others]
    rows = [
        [
            Entry(text=titled(delta.score)),
            score_cell(delta.score),
            score_cell(delta.against),
            *(score_cell(each[delta.score].against) if delta.score in each else Entry(text="–") for each in beside),
            Entry(text=_standing(delta)),
        ]
        for delta in shown
    ]
    caption = f"{found.model}{' as a base model' * first.of_base} and its rivals, from the makers' tables"
    caption += " (the widest leads and deficits)" * bool(middle)
    header = ["Benchmark", found.model, *map(rival_name, [first, *others]), f"Against {rival_name(first)}"]
    notes = [NOISE] * any(delta.margin for delta in shown)
    notes += source_notes([*shown, *(each[d.score] for each in beside for d in shown if d.score in each)])
    return without_empty_columns(Grid(caption=caption, header=header, rows=rows, notes=notes))


def _standing(delta: Delta) -> str:
    noise = {"gain": ", beyond noise", "loss": ", beyond noise", "within noise": ", within noise"}
    return ("ahead" if delta.gain > 0 else "behind") + noise.get(delta.verdict, "") if delta.gain else "level"


def _counts(rival: Rival) -> list[int | None]:
    """Where noise was never tested, a count of none beyond it would read as a finding."""
    beyond = [rival.count(way) if any(delta.margin for delta in rival.deltas) else None for way in ("gain", "loss")]
    return [rival.wins, rival.ties, rival.losses, *beyond, rival.count("untested")]


def _ranked(deltas: list[Delta]) -> list[Delta]:
    """By the gap that is printed. A rating has no unit in common with a percentage, so with one, by its share."""
    in_points = _in_points(deltas)
    return sorted(deltas, key=lambda delta: -(delta.gain if in_points else delta.relative_gain))


def _in_points(deltas: list[Delta]) -> bool:
    return all(abs(score.value) <= 100 for delta in deltas for score in (delta.score, delta.against))


def _caveat(delta: Delta) -> str:
    return {"within noise": " (within noise)", "untested": " (noise not tested)"}.get(delta.verdict, "")


def _caveats(rival: Rival) -> str:
    return _pictured(rival) + f" ({sum(rival.left_out.values())} left out)" * bool(rival.left_out)


def _pictured(rival: Rival) -> str:
    return FROM_PICTURE * any(map(is_pictured, rival.deltas))
