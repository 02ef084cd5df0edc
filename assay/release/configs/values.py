"""Config values as short text."""

import json
import math
from collections import Counter
from itertools import groupby, pairwise
from typing import Any

SHORT_LIST = 8
LONGEST_TEXT = 120


def same_value(old: Any, new: Any) -> bool:
    """32 is 32.0, `[8, 8]` is 8, and every way of writing infinity is one."""
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(same_value, old, new))
    if isinstance(old, list) or isinstance(new, list):
        many, one = (old, new) if isinstance(old, list) else (new, old)
        return bool(many) and all(same_value(item, one) for item in many)
    return bool(old == new) or _scalar(old) == _scalar(new)


def value_text(value: Any) -> str:
    """A per-layer list is summarised by its pattern; other values read as in the file."""
    if not isinstance(value, list):
        return _clipped(_scalar(value))
    items = [_clipped(_scalar(item)) for item in value]
    if len(items) <= SHORT_LIST and sum(map(len, items)) <= LONGEST_TEXT:
        return items[0] if len(items) == 1 and isinstance(value[0], str) else f"[{', '.join(items)}]"
    if any(isinstance(item, dict | list) for item in value):
        return f"{len(items)} entries of {len(set(map(_scalar, value)))} kinds"
    return _repeating(items) or _tallied(items) or _stepped(value) or f"{len(items)} entries: {', '.join(items[:3])}, …"


def _scalar(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"__float__"}:
        value = value["__float__"]
    if isinstance(value, str):
        return value
    if isinstance(value, float) and math.isfinite(value) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return json.dumps(value, sort_keys=True, ensure_ascii=False, default=str)


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"


def _runs(items: list[str]) -> list[str]:
    runs = [(item, len(list(run))) for item, run in groupby(items)]
    return [f"{item} ×{length}" if length > 1 else item for item, length in runs]


def _repeating(items: list[str]) -> str:
    if len(runs := _runs(items)) <= 3:
        return ", ".join(runs)
    for period in range(2, min(len(items) // 2, 16) + 1):
        if items == items[:period] * (len(items) // period) and len(runs := _runs(items[:period])) <= 4:
            return f"({', '.join(runs)}) ×{len(items) // period}"
    return ""


def _tallied(items: list[str]) -> str:
    tally = Counter(items)
    counts = ", ".join(f"{item} ×{times}" for item, times in tally.most_common())
    return f"{len(items)} entries: {counts}" if len(tally) <= 5 else ""


def _stepped(items: list[Any]) -> str:
    if not all(type(item) is int for item in items):
        return ""
    steps = {later - earlier for earlier, later in pairwise(items)}
    span = f"from {items[0]} to {items[-1]}"
    return f"{span} in steps of {steps.pop()}" if len(steps) == 1 else f"{len(items)} entries {span}"
