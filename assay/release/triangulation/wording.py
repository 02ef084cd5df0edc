"""The small phrases that sentences, tables and charts about scores share."""

import re
from collections.abc import Sequence

from assay.evidence.model import Score
from assay.evidence.scores import conditions_of, parse_model
from assay.release.triangulation.model import Delta
from assay.release.triangulation.noise import decimals

TUNED = re.compile(r"-(?:instruct|chat|it)(?=-|$)", re.IGNORECASE)


def titled(score: Score, known: Sequence[str] = ()) -> str:
    """The benchmark with its setting: `MMLU (base, 5-shot)`. Accuracy, `chat` and `known` tags are left out."""
    conditions = conditions_of(score)
    silent = ("", "chat", conditions.facets.get("budget"), *known)
    tags = [tag for tag in score.setting.split(", ") if tag not in silent]
    if conditions.metric not in ("", "accuracy") and score.metric not in score.setting:
        tags.append(score.metric)
    return f"{score.benchmark} ({', '.join(tags)})" if tags else score.benchmark


def model_in(name: str, score: Score) -> str:
    """The model's name, as its base form's if that is what was scored."""
    if conditions_of(score).facets.get("stage") != "base" or "base" in parse_model(name).tags:
        return name
    return f"{TUNED.sub('', name)} Base"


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
