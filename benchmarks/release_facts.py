"""Scores, conflicts and novelty for the corpus's releases, against their model-labelled keys.

It runs in-process, with no model, and counts as `tools/score releases` does. The exit status is 1 if a figure is short.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from assay.context import open_context
from assay.evidence.dossier import Dossier
from assay.release.novelty import Candidate, find_techniques
from assay.release.scope import core_dossier, settle_scope
from assay.release.triangulation import triangulate
from assay.settings import Settings

TARGETS = {"scores": 0.9, "conflicts": 1, "baselines told apart": 1, "new found": 0.5, "inherited not called new": 0.95}
MOST_OWN_SHARE = 0.7

Outcome = tuple[str, bool, object]


def plain(text: object) -> str:
    return re.sub(r"[\W_]+", "", str(text).lower())


def mentions(aliases: list[str], text: str) -> bool:
    spellings = (r"[-‐‑–\s]".join(map(re.escape, re.split(r"[-\s]", alias))) for alias in aliases)
    return any(re.search(rf"(?<![a-z\d]){spelling}s?(?![a-z\d])", text, re.IGNORECASE) for spelling in spellings)


def score_outcomes(key: dict[str, Any], metadata: dict[str, Any]) -> Iterator[Outcome]:
    rows = metadata["scores"]
    own = [row for row in rows if row["own"]]
    yield "baselines told apart", 0 < len(own) <= MOST_OWN_SHARE * len(rows), f"{len(own)} of {len(rows)} own"
    for score in key["scores"]:
        labels = (
            plain([r["benchmark"], r["printed_as"], r["setting"]]) for r in own if r["value"] == float(score["value"])
        )
        yield "scores", any(plain(score["benchmark"])[:3] in label for label in labels), score
    disputed = [{value["value"] for value in conflict["values"]} for conflict in metadata["conflicts"]]
    for conflict in key["conflicts"]:
        yield "conflicts", any({float(conflict["card"]), float(conflict["paper"])} <= v for v in disputed), conflict


def novelty_outcomes(key: dict[str, Any], candidates: list[Candidate]) -> Iterator[Outcome]:
    new = [candidate for candidate in candidates if candidate.is_new]
    for aliases in key["novel"]:
        yield "new found", any(mentions(aliases, f"{c.title} - {c.sentence}") for c in new), aliases[0]
    for aliases in key["inherited"]:
        yield "inherited not called new", not any(mentions(aliases, c.title) for c in new), aliases[0]


def dossiers(keys: list[dict[str, Any]]) -> Iterator[Dossier]:
    context = open_context(Settings(), use_models=False)
    for key in keys:
        yield core_dossier(context, settle_scope(context, key["model"]))


def measure(keys: list[dict[str, Any]]) -> bool:
    hits: Counter[str] = Counter()
    tries: Counter[str] = Counter()
    slowest = 0.0
    for key, dossier in zip(keys, dossiers(keys), strict=True):
        started = time.process_time()
        metadata, candidates = triangulate(dossier).as_metadata(), find_techniques(dossier)
        slowest = max(slowest, time.process_time() - started)
        for figure, hit, what in [*score_outcomes(key, metadata), *novelty_outcomes(key, candidates)]:
            tries[figure] += 1
            hits[figure] += hit
            if not hit:
                print(f"  miss, {figure}: {key['model']}: {what}")
    short = {figure for figure, count in tries.items() if hits[figure] < TARGETS[figure] * count}
    figures = [f"{'SHORT ' * (figure in short)}{figure} {hits[figure]}/{count}" for figure, count in tries.items()]
    print("; ".join([*figures, f"slowest release {slowest:.2f} s of CPU"]))
    return not short


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--only", default="", help="a regular expression for the keys' file names")
    options = parser.parse_args()
    paths = sorted((options.shared / "keys" / "releases").glob("*.json"))
    keys = [json.loads(path.read_text("utf-8")) for path in paths if re.search(options.only, path.stem)]
    command = [sys.executable, str(options.shared / "tools" / "mirror"), "--corpus", str(options.shared / "corpus")]
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as mirror:
        try:
            address = mirror.stdout.readline().strip() if mirror.stdout else ""
            os.environ.update(ASSAY_MIRROR=address, ASSAY_HOME=home, ASSAY_ARXIV_INTERVAL="0")
            return 0 if measure(keys) else 1
        finally:
            mirror.terminate()


if __name__ == "__main__":
    sys.exit(main())
