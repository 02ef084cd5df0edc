"""Where a paper mentions its seeds, variance, tuning and compute, and where its ablations are."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files

from assay.evidence.model import Evidence

SIGNS: dict[str, dict[str, str]] = tomllib.loads((files("assay.xray") / "data" / "signs.toml").read_text("utf-8"))
DISCLOSURES = {name: re.compile(pattern, re.I) for name, pattern in SIGNS["disclosures"].items()}
ABLATION = re.compile(SIGNS["parts"]["ablation"], re.I)
MOST_MENTIONS = 4


def disclosures(items: Sequence[Evidence]) -> dict[str, list[str]]:
    return {
        name: [item.id for item in items if sign.search(item.text)][:MOST_MENTIONS]
        for name, sign in DISCLOSURES.items()
    }


def ablations(items: Sequence[Evidence]) -> list[str]:
    """What stands under such a heading, and the tables and figures whose captions say so."""
    return [
        item.id
        for item in items
        if ABLATION.search(item.context)
        or (item.kind in ("table", "figure") and ABLATION.search(item.text.partition("\n")[0]))
    ]
