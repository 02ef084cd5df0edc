"""Sizes and config text as a reader sees them. Bytes are decimal: a GB is 10^9."""

import re
from collections.abc import Sequence

from assay.release.configs.diff import Change


def _rounded(value: float, units: list[str]) -> str:
    """To three significant digits."""
    value = float(f"{value:.3g}")
    power = max((power for power in range(len(units)) if value >= 1000**power), default=0)
    return f"{value / 1000**power:g}{units[power]}"


def count_text(count: int) -> str:
    return _rounded(count, ["", "K", "M", "B", "T"])


def bytes_text(size: float) -> str:
    return _rounded(size, [" bytes", " KB", " MB", " GB", " TB"])


def tokens_text(tokens: float) -> str:
    """`128K` and `1M` for round lengths, binary or decimal; otherwise every digit."""
    for unit, name in ((2**20, "M"), (10**6, "M"), (1000, "K"), (1024, "K")):
        if tokens >= unit and tokens % unit == 0 and tokens // unit < 1000:
            return f"{tokens // unit:.0f}{name}"
    return f"{tokens:,.0f}"


def code(text: object) -> str:
    """Text from a config, set so that none of it is read as markup."""
    return f"`{' '.join(str(text).replace('`', chr(39)).split()) or '(empty)'}`"


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def changes_text(changes: Sequence[Change], noun: str = "config change") -> str:
    """A key that one config omits is not counted as a change, since the other may only spell out its default."""
    doubtful = sum(change.may_be_default for change in changes)
    parts = [plural(len(changes) - doubtful, noun)] * (len(changes) > doubtful)
    parts += [f"{plural(doubtful, 'key')} written in only one of the two configs"] * bool(doubtful)
    return " and ".join(parts)
