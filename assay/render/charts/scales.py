"""Axes: round ticks, and the map from values to positions."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass


def compact(value: float) -> str:
    """`1500` as `1.5K`, `0.25` as it is."""
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")):
        if abs(value) >= size:
            return f"{value / size:.4g}{suffix}".replace("-", "−")
    return f"{value:.4g}".replace("-", "−")


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    ticks: Sequence[float] = ()
    """Round values are chosen if there are none."""
    show: Callable[[float], str] = compact
    from_zero: bool = True

    def holds(self, value: float) -> bool:
        return math.isfinite(value) and (value > 0 or not self.log)


class Scale:
    """An axis fitted to its values and laid between two positions."""

    def __init__(self, axis: Axis, values: Iterable[float], start: float, end: float) -> None:
        held = [value for value in values if axis.holds(value)] or [1.0]
        if axis.from_zero and not axis.log:
            held.append(0)
        chosen = (_log_ticks if axis.log else _linear_ticks)(min(held), max(held))
        self.ticks = [tick for tick in axis.ticks if axis.holds(tick)] or chosen
        self._warp: Callable[[float], float] = math.log10 if axis.log else float
        self._low, self._high = (self._warp(pick([*held, *self.ticks])) for pick in (min, max))
        self._start, self._end = start, end

    def __call__(self, value: float) -> float:
        span = self._high - self._low
        share = (self._warp(value) - self._low) / span if span else 0.5
        return self._start + share * (self._end - self._start)


def _linear_ticks(low: float, high: float) -> list[float]:
    rough = ((high - low) or abs(high) or 1) / 6
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [index * step for index in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    if last - first > 3:
        stride = math.ceil((last - first) / 8)
        return [10.0**power for power in range(first, last + stride, stride)]
    ticks = [factor * 10.0**power for power in range(first - 1, last + 1) for factor in (1, 2, 5)]
    below, above = max(t for t in ticks if t <= low), min(t for t in ticks if t >= high)
    return [tick for tick in ticks if below <= tick <= above]
