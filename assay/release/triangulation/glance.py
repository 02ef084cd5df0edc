"""A triangulation as rows of the first page's panel."""

from assay.evidence.report import Entry
from assay.release.anatomy.wording import plural
from assay.release.triangulation.across import plainest
from assay.release.triangulation.comparisons import is_base
from assay.release.triangulation.model import Delta, Triangulation
from assay.release.triangulation.rival_blocks import rival_rows
from assay.release.triangulation.statements import AGREEMENT, BASE_TALLY, INTERIM_TALLY, TALLY, headline
from assay.release.triangulation.wording import (
    FROM_PICTURE,
    change,
    is_pictured,
    labels,
    listed,
    named_changes,
    shared_mode,
    valued,
)

NAMED_ON_FIRST_PAGE = 3


def first_page_rows(found: Triangulation, *, results_only: bool = False) -> list[list[Entry]]:
    """Label and value, for the first page's panel."""
    deltas = headline(found.deltas)
    rows = rival_rows(found)
    if deltas:
        tally = BASE_TALLY if deltas[0].of_base else TALLY
        text = _tally(deltas)
        if found.unmatched:
            text += f". Not compared: {plural(len(found.unmatched), 'other benchmark')}"
        if deltas[0].of_base and any(s.whose == "own" and not is_base(s) for s in found.published):
            text += ". The post-trained model is not compared"
        text += ". The two differ greatly in size" * found.distant_predecessor
        rows.append(_fact(f"Against {found.predecessor}", text, _counted(deltas, tally)))
        if found.distant_predecessor:
            rows += _interim(found, [])
        else:
            rows += [*_movers(deltas, tally), *_in_doubt(found, deltas), *_interim(found, deltas)]
            rows += _base_losses(found, deltas)
    elif found.predecessor and any(score.whose == "own" for score in found.published):
        rows += [_across(found), *_interim(found, [])]
    if results_only:
        return rows
    if found.unread:
        text = f"{plural(len(found.unread), 'table')} could not be read with certainty, and no comparison uses "
        rows.append(_fact("Not read", text + ("it" if len(found.unread) == 1 else "them"), found.unread))
    agreement = found.agreement
    if agreement.shared:
        text = f"Agree on {agreement.agreeing:,} of the {plural(agreement.shared, 'score')} that could be matched"
        slight = not found.mismatches and all(conflict.last_digit for conflict in found.conflicts)
        if slight and agreement.agreeing < agreement.shared:
            text += "; the rest of those differ in the last digit"
        text += f". {agreement.unsettled:,} more differ, perhaps in another setting" * bool(agreement.unsettled)
        rows.append(_fact("Card and paper", text, [AGREEMENT]))
    return rows


def _base_losses(found: Triangulation, headlined: list[Delta]) -> list[list[Entry]]:
    losses = _largest([delta for delta in found.deltas if delta not in headlined], "loss")[:NAMED_ON_FIRST_PAGE]
    text = "; ".join(named_changes(losses))
    return [_fact("Base model's real losses", text, [delta.evidence for delta in losses])] if losses else []


def _across(found: Triangulation) -> list[Entry]:
    """A pair of scores is shown only where the sentence can name all that differs in their settings."""
    pairs, ours, theirs = plainest(found.unlike)
    shown = [] if found.distant_predecessor else pairs[:NAMED_ON_FIRST_PAGE]
    text = "No score that was read is known to be measured the same way for both, so no gain or loss is given."
    if shown:
        figures = "; ".join(f"{new.benchmark} {valued(new)} against {valued(old)}" for new, old in shown)
        text += f" {found.model} {ours}, against {found.predecessor} {theirs}: {figures}"
    return _fact(f"Against {found.predecessor}", text, [score.evidence for pair in shown for score in pair])


def _in_doubt(found: Triangulation, deltas: list[Delta]) -> list[list[Entry]]:
    doubted = [delta for delta in deltas if delta.verdict == "in doubt"]
    named = doubted[:NAMED_ON_FIRST_PAGE]
    text = "; ".join(
        f"{name} {change(delta)}, but {change(delta.recheck)} against {found.predecessor}'s own figure"
        for delta, name in zip(named, labels(named), strict=True)
        if delta.recheck
    )
    text += f"; and {len(doubted) - len(named)} more" * (len(doubted) > len(named))
    return [_fact("In doubt", text, [delta.evidence for delta in named])] if named else []


def _interim(found: Triangulation, against_predecessor: list[Delta]) -> list[list[Entry]]:
    """The headline gains again, from the release in between. Failing those, its own largest."""
    deltas = headline(found.interim_deltas)
    if not deltas:
        return []
    same = [found.interim_of(delta) for delta in _largest(against_predecessor, "gain")[:NAMED_ON_FIRST_PAGE]]
    gains = [delta for delta in same if delta]
    groups = {
        "On the benchmarks above" if gains else "Largest real gains": gains
        or _largest(deltas, "gain")[:NAMED_ON_FIRST_PAGE],
        "Real losses": _largest(deltas, "loss")[:NAMED_ON_FIRST_PAGE],
    }
    text = f"A later release than {found.predecessor}, also in the makers' tables. {_tally(deltas)}"
    for title, named in groups.items():
        changes = [
            said + " (within noise)" * (delta.verdict == "within noise")
            for delta, said in zip(named, named_changes(named), strict=True)
        ]
        text += f". {title}: {'; '.join(changes)}" * bool(named)
    evidence = [*_counted(deltas, INTERIM_TALLY), *(delta.evidence for named in groups.values() for delta in named)]
    return [_fact(f"Against {found.interim}", text, list(dict.fromkeys(evidence)))]


def _largest(deltas: list[Delta], verdict: str) -> list[Delta]:
    return sorted((delta for delta in deltas if delta.verdict == verdict), key=lambda delta: -abs(delta.change))


def _counted(deltas: list[Delta], tally: str) -> list[str]:
    """There is a tally only if some score has a direction."""
    return [tally] if any(delta.direction is not None for delta in deltas) else [delta.evidence for delta in deltas]


def _tally(compared: list[Delta]) -> str:
    deltas = [delta for delta in compared if delta.direction is not None]
    if not deltas:
        return f"Both have {plural(len(compared), 'score')}, but it is not known which way is better"
    better, worse = sum(delta.gain > 0 for delta in deltas), sum(delta.gain < 0 for delta in deltas)
    counts = (("better", better), ("worse", worse), ("level", len(deltas) - better - worse))
    text = listed([f"{word} on {count}" for word, count in counts if count]).capitalize()
    text += f" of {plural(len(deltas), 'base-model score' if deltas[0].of_base else 'score')}"
    text += shared_mode(deltas)
    if pictured := sum(map(is_pictured, deltas)):
        text += FROM_PICTURE if pictured == len(deltas) else f" ({pictured} read from a picture)"
    if undirected := len(compared) - len(deltas):
        text += f". On {undirected} more, it is not known which way is better"
    return text


def _movers(deltas: list[Delta], tally: str) -> list[list[Entry]]:
    def fact(label: str, chosen: list[Delta], most: int) -> list[Entry]:
        named = chosen[:most]
        text = "; ".join(named_changes(named))
        more = f"; and {len(chosen) - most} more" if len(chosen) > most else ""
        return _fact(
            label,
            text + more or "None beyond noise where the benchmark's size is known",
            [delta.evidence for delta in named] or [tally],
        )

    if not any(delta.margin for delta in deltas):
        return (
            [fact("Largest changes (noise not tested)", _largest(deltas, "untested"), NAMED_ON_FIRST_PAGE)]
            if _largest(deltas, "untested")
            else []
        )
    rows = [
        fact("Largest real gains", _largest(deltas, "gain"), NAMED_ON_FIRST_PAGE),
        fact("Real losses", _largest(deltas, "loss"), NAMED_ON_FIRST_PAGE),
    ]
    # A drop is what readers ask about, so drops are named before rises.
    noise = sorted(_largest(deltas, "within noise"), key=lambda delta: delta.gain > 0)
    return [*rows, fact("Within noise", noise, 2 * NAMED_ON_FIRST_PAGE)] if noise else rows


def _fact(label: str, text: str, evidence: list[str]) -> list[Entry]:
    return [Entry(text=label), Entry(text=text, evidence=evidence)]
