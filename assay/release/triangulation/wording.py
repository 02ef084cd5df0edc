"""The small phrases that sentences, tables and charts about scores share."""

import re
from collections import Counter
from collections.abc import Sequence

from assay.evidence.model import Score
from assay.evidence.scores import benchmark_named, conditions_of, parse_model
from assay.evidence.scores.directions import NO_METRIC
from assay.release.anatomy.wording import plural
from assay.release.triangulation.model import Delta, Omission, Rival
from assay.release.triangulation.noise import decimals

FROM_PICTURE = " (read from a picture)"
DIRECTIONS = {True: "", False: " (lower is better)", None: " (direction not known)"}
TUNED = re.compile(r"-(?:instruct|chat|it)(?=-|$)", re.IGNORECASE)
# Benchmarks that keep taking in new problems, so that a score depends on the dates chosen.
ROLLING = ("LiveCodeBench", "LiveBench", "Codeforces", "SWE-rebench")
OMISSIONS: dict[Omission, str] = {
    "setting": "not in the same setting",
    "direction": "of unknown direction",
    "disputed": "on which the sources disagree",
    "unread": "in cells that were not read",
    "appendix": "on benchmarks found only in an appendix",
    "retested": "on benchmarks that an appendix scores again",
    "overlap": "overlapping with others",
}


def titled(score: Score, known: Sequence[str] = ()) -> str:
    """The benchmark with its setting: `MMLU (base, 5-shot)`. The usual accuracy, `chat` and `known` tags go unsaid."""
    conditions = conditions_of(score)
    silent = ("", "chat", conditions.facets.get("budget"), *known)
    tags = [tag for tag in score.setting if tag not in silent]
    goes_without_saying = conditions.metric == "accuracy" and benchmark_named(score.benchmark).higher_is_better
    if score.metric.lower() not in NO_METRIC and not goes_without_saying and score.metric not in score.setting_text:
        tags.append(score.metric)
    return f"{score.benchmark} ({', '.join(tags)})" if tags else score.benchmark


def valued(score: Score) -> str:
    """The value as printed. One that a model read from a picture says so wherever it is shown."""
    return score.printed_value + FROM_PICTURE * (score.read_from == "picture")


def is_pictured(delta: Delta) -> bool:
    return "picture" in (delta.score.read_from, delta.against.read_from)


def named_changes(deltas: list[Delta]) -> list[str]:
    """`MMLU +2.0`, with whatever a reader needs in order to read the sign."""
    return [
        f"{name} {change(delta)}" + DIRECTIONS[delta.direction] + FROM_PICTURE * is_pictured(delta)
        for delta, name in zip(deltas, labels(deltas), strict=True)
    ]


def model_in(name: str, score: Score) -> str:
    """The model's name, as its base form's if that is what was scored."""
    if conditions_of(score).facets.get("stage") != "base" or "base" in parse_model(name).tags:
        return name
    return f"{TUNED.sub('', name)} Base"


def rival_name(rival: Rival) -> str:
    return model_in(rival.name, rival.deltas[0].against)


def record(rival: Rival) -> str:
    noted = sum(bool(delta.score.note or delta.against.note) for delta in rival.deltas)
    text = f"{plural(rival.wins, 'win')}, {plural(rival.ties, 'tie')} and {_losses(rival.losses)}"
    return text + f" ({noted} with a footnote in the source)" * bool(noted)


def noise_of(rival: Rival) -> str:
    """Accounts for every win and loss, so that an untested one is not taken for a real one."""
    won, lost = rival.count("gain"), rival.count("loss")
    real = listed([plural(won, "win")] * bool(won) + [_losses(lost)] * bool(lost))
    counts = {"within noise": rival.count("within noise"), "not tested": rival.count("untested")}
    rest = "".join(f"; {kind}: {count}" for kind, count in counts.items() if count)
    return f"Beyond noise: {real or 'none'}{rest}" if any(d.margin for d in rival.deltas) else "Noise is not tested"


def omissions(rival: Rival) -> str:
    return listed([f"{count} {OMISSIONS[cause]}" for cause, count in rival.left_out.items()])


def _losses(count: int) -> str:
    return f"{count} {'loss' if count == 1 else 'losses'}"


def is_rolling(score: Score) -> bool:
    return (benchmark_named(score.benchmark).part_of or score.benchmark) in ROLLING


def window_caveat(score: Score) -> str:
    """A clause to end a sentence on two figures for one score."""
    return "; the benchmark's versions or date windows may differ" * is_rolling(score)


def figure(delta: Delta, value: float, *, signed: bool = False) -> str:
    """A number to as many digits as the delta's scores have, with a true minus sign."""
    digits = max(decimals(delta.score), decimals(delta.against))
    return f"{value:{'+' if signed and value else ''}.{digits}f}".replace("-", "−")


def change(delta: Delta) -> str:
    return figure(delta, delta.change, signed=True)


def interval(delta: Delta) -> str:
    if delta.margin is None:
        return ""
    ends = (delta.change - delta.margin.value, delta.change + delta.margin.value)
    digits = 1 if delta.score.value > 1 or delta.against.value > 1 or decimals(delta.score) < 2 else 3
    return " to ".join(f"{end:+.{digits}f}".replace("-", "−") for end in ends)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shared_mode(deltas: list[Delta]) -> str:
    """Says which mode was compared, since a model with two is often compared in its weaker one."""
    modes = Counter(conditions_of(delta.score).facets.get("mode") for delta in deltas)
    mode, count = modes.most_common(1)[0]
    if mode is None or (count < len(deltas) and len(set(modes) - {None}) == 1):
        return ""
    return f", {'mostly ' * (count < len(deltas))}in {mode} mode"


def labels(deltas: list[Delta]) -> list[str]:
    """The benchmark alone, with its setting only where it is listed twice or the setting changes the task."""
    names = [delta.score.benchmark for delta in deltas]
    return [
        titled(delta.score) if names.count(name) > 1 or _changes_task(delta.score) else name
        for delta, name in zip(deltas, names, strict=True)
    ]


def _changes_task(score: Score) -> bool:
    with_tools = "with tools" in score.setting and not benchmark_named(score.benchmark).agentic
    counts_errors = bool(score.metric) and not score.higher_is_better
    return (
        with_tools or counts_errors or "effort" in conditions_of(score).facets or bool(conditions_of(score).qualifiers)
    )
