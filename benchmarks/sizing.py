"""Checks parameter counts from configs against published sizes, and against Transformers on the meta device.

Passes if at least 80% of the corpus configs get a figure, and every figure is within 1% of Transformers' count.
The same test is made on the default config of each architecture that the formulas know.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

from assay.documents.config import parse_config
from assay.release.configs.vocabulary import data_file
from assay.release.sizing import size_model

HERE = Path(__file__).parent
TOLERANCE, COVERAGE = 0.01, 0.8


def reference_counts(python: str, names: list[str], cache: Path) -> dict[str, Any]:
    held: dict[str, Any] = json.loads(cache.read_text()) if cache.exists() else {}
    if missing := [name for name in names if name not in held]:
        command = [python, str(HERE / "meta_device_count.py"), *missing]
        built = subprocess.run(command, stdout=subprocess.PIPE, check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
        held |= dict.fromkeys(missing) | json.loads(built.stdout)
        cache.write_text(json.dumps(held))
    return {name: held[name] for name in names if held[name]}


def against_published(totals: dict[str, int]) -> bool:
    published = tomllib.loads((HERE / "published_sizes.toml").read_text())
    shared = sorted(totals.keys() & published.keys())
    missed = []
    for name in shared:
        figure = Decimal(published[name])
        room = max(10.0 ** int(figure.as_tuple().exponent), TOLERANCE * float(figure))
        if abs(totals[name] / 1e9 - float(figure)) >= room:
            missed.append(name)
            print(f"  {name}: {totals[name] / 1e9:.3f}B, published {figure}B")
    print(f"Published sizes: {len(shared) - len(missed)} of {len(shared)} met")
    return not missed


def against_transformers(title: str, references: dict[str, Any]) -> bool:
    built = {Path(name).stem: row for name, row in references.items() if isinstance(row["count"], int)}
    totals = {name: size_model(name, row["config"]).total for name, row in built.items()}
    errors = {name: abs(total / built[name]["count"] - 1) for name, total in totals.items() if total}
    for name, error in errors.items():
        if error > TOLERANCE:
            print(f"  {name}: off by {error:.2%}")
    within = sum(error <= TOLERANCE for error in errors.values())
    print(f"{title}: Transformers built {len(built)}; {within} of our {len(errors)} figures for them are within 1%")
    print(
        f"  largest error {max(errors.values(), default=0):.3%}; no figure for {sorted(built.keys() - errors.keys())}"
    )
    return within == len(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=HERE.resolve().parents[1] / "shared")
    parser.add_argument("--torch-python", help="a Python with torch and transformers; without it that check is skipped")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "assay-meta-device.json")
    options = parser.parse_args()
    paths = sorted((options.shared / "corpus" / "configs").glob("*.json"))
    if not paths:
        parser.error(f"{options.shared} holds no corpus/configs")
    sizings = {path.stem: size_model(path.stem, parse_config(path.read_bytes())) for path in paths}
    totals = {name: sizing.total for name, sizing in sizings.items() if sizing.total}
    print(f"A figure for {len(totals)} of {len(paths)} configs; unknown: {sorted(sizings.keys() - totals.keys())}")
    passed = [len(totals) >= COVERAGE * len(paths), against_published(totals)]
    if options.torch_python:
        kinds = [kind for name, entry in data_file("architectures").items() for kind in (name, *entry.get("also", ()))]
        for title, names in (("Corpus configs", list(map(str, paths))), ("Default configs", kinds)):
            passed.append(against_transformers(title, reference_counts(options.torch_python, names, options.cache)))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
