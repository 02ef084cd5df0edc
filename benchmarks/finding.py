"""How often the scope finds the right predecessor and main paper, against the corpus's model-labelled keys.

It runs in-process, with no model, through a mirror of its own. The exit status is 1 if anything is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from assay.context import open_context
from assay.release.scope import Scope, settle_scope
from assay.settings import Settings


def outcomes(key: dict[str, Any], scope: Scope) -> Iterator[tuple[str, bool]]:
    if key.get("predecessor"):
        yield "predecessor", scope.lineage.chosen in key["predecessor"]
    if "papers" not in key:
        return
    own = [paper.rpartition("/")[2] for paper in key["papers"]]
    if own:
        yield "main paper", bool(scope.papers) and any(name in scope.papers[0].url for name in own)
    yield "no stranger's paper", all(any(name in paper.url for name in own) for paper in scope.papers)


def measure(keys: list[dict[str, Any]], settings: Settings) -> bool:
    hits: Counter[str] = Counter()
    tries: Counter[str] = Counter()
    for key in keys:
        scope = settle_scope(open_context(settings, use_models=False), key["model"])
        results = dict(outcomes(key, scope))
        tries.update(results.keys())
        hits.update(figure for figure, hit in results.items() if hit)
        missed = "".join(f"  MISSED {figure}" for figure, hit in results.items() if not hit)
        papers = " ".join(paper.url for paper in scope.papers) or "no paper"
        print(f"{key['model']} <- {scope.lineage.chosen or 'no predecessor'}; {papers}{missed}")
    print("; ".join(f"{figure} {hits[figure]}/{count}" for figure, count in tries.items()))
    return hits == tries


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--all", action="store_true", help="also print the picks for the repos that have no key")
    options = parser.parse_args()
    keys = [json.loads(path.read_text("utf-8")) for path in sorted(options.shared.glob("keys/releases/*.json"))]
    if not keys:
        parser.error(f"{options.shared} holds no keys/releases")
    if options.all:
        repos = {f"{path.parent.name}/{path.name}" for path in options.shared.glob("corpus/hub/*/*")}
        keys += [{"model": model} for model in sorted(repos - {key["model"] for key in keys})]

    command = [sys.executable, str(options.shared / "tools" / "mirror"), "--corpus", str(options.shared / "corpus")]
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as mirror:
        try:
            address = mirror.stdout.readline().strip() if mirror.stdout else sys.exit("The mirror did not start.")
            settings = Settings(home=Path(home), database_url=None, mirror=address, hf_endpoint=None, arxiv_interval=0)
            return 0 if measure(keys, settings) else 1
        finally:
            mirror.terminate()


if __name__ == "__main__":
    sys.exit(main())
