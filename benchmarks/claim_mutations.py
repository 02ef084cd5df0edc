"""How the strict reader does on true sentences generated from the corpus's score tables, and on mutations of them.

Each true sentence gives a score or a gap. Its mutations take the value from another row or another column, change
the unit, or turn the direction round. The exit status is 1 if under 95% of the false ones are stopped, or under 80%
of the true ones supported.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from assay.context import open_context
from assay.evidence.dossier import Dossier
from assay.evidence.model import Claim, Score
from assay.evidence.scores import alike, lower_is_better, table_of
from assay.evidence.strict import StrictReader
from assay.release.scope import core_dossier, settle_scope
from assay.settings import Settings

LEVELS = [
    "{model} scores {value} on {benchmark}.",
    "On {benchmark}, {model} reaches {value}.",
    "The {benchmark} result of {model} is {value}.",
    "With {value} on {benchmark}, {model} is worth a look.",
]
GAPS = [
    ("{model} leads {other} by {gap} on {benchmark}.", "{model} trails {other} by {gap} on {benchmark}."),
    ("On {benchmark}, {model} is {gap} ahead of {other}.", "On {benchmark}, {model} is {gap} behind {other}."),
]
ORDERS = ("{model} outperforms {other} on {benchmark}.", "{model} falls behind {other} on {benchmark}.")
CLEARLY_APART = 0.6


@dataclass(frozen=True)
class Case:
    kind: str
    """`true`, or the mutation."""
    text: str


def cases(dossier: Dossier, count: int, seed: int) -> Iterator[Case]:
    """From `count` of the release's own scores, drawn at random."""
    chance = random.Random(seed)
    tables = defaultdict(list)
    for score in dossier.scores:
        tables[table_of(score)].append(score)
    own = [score for score in dossier.scores if score.whose == "own" and 1 < score.value <= 100]
    for score in chance.sample(own, min(count, len(own))):
        table = tables[table_of(score)]
        # A borrowed value is a lie only if the model has nothing close to it on this benchmark, in any setting.
        true_values = [other.value for other in own if other.benchmark == score.benchmark]
        foreign = [other for other in table if all(abs(other.value - value) > CLEARLY_APART for value in true_values)]
        rows = [other for other in foreign if other.model == score.model and other.benchmark != score.benchmark]
        columns = [other for other in foreign if other.benchmark == score.benchmark and other.whose != "own"]
        names = {
            "model": score.model,
            "benchmark": score.benchmark + (f" ({score.setting_text})" if score.setting else ""),
        }
        level = chance.choice(LEVELS)
        yield Case("true", level.format(value=f"{score.value:g}", **names))
        for kind, others in (("other row", rows), ("other column", columns)):
            if others:
                yield Case(kind, level.format(value=f"{chance.choice(others).value:g}", **names))
        if rivals := [other for other in columns if alike(score, other) and other.value]:
            yield from _comparisons(score, chance.choice(rivals), names, chance)


def _comparisons(score: Score, rival: Score, names: dict[str, str], chance: random.Random) -> Iterator[Case]:
    gap = abs(score.value - rival.value)
    is_behind = (score.value < rival.value) != lower_is_better(score)
    wordings = chance.choice(GAPS)
    made = [
        ("true", wordings[is_behind], f"{gap:.2f} points"),
        ("direction", wordings[not is_behind], f"{gap:.2f} points"),
        ("true", ORDERS[is_behind], ""),
        ("direction", ORDERS[not is_behind], ""),
    ]
    if abs(gap / rival.value * 100 - gap) > 0.1:
        made.append(("unit", wordings[is_behind], f"{gap:.2f}%"))
    for kind, wording, amount in made:
        yield Case(kind, wording.format(gap=amount, other=rival.model, **names))


def misses(reader: StrictReader, drawn: list[Case]) -> list[Case]:
    """The true cases that are not supported, and the false ones that are not stopped."""
    checks = (reader.check_paragraph([Claim(text=case.text)])[0] for case in drawn)
    return [
        case
        for case, check in zip(drawn, checks, strict=True)
        if (check.verdict != "supported" if case.kind == "true" else check.publishable)
    ]


def measure(models: list[str], settings: Settings, options: argparse.Namespace) -> bool:
    tries: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    seconds = 0.0
    for model in models:
        context = open_context(settings, use_models=False)
        dossier = core_dossier(context, settle_scope(context, model))
        reader, drawn = StrictReader(dossier), list(cases(dossier, options.scores, options.seed))
        started = time.process_time()
        wrong = misses(reader, drawn)
        seconds += time.process_time() - started
        tries.update(case.kind for case in drawn)
        missed.update(case.kind for case in wrong)
        print(f"{model}: {len(drawn) - len(wrong)}/{len(drawn)}")
        for case in wrong if options.verbose else []:
            print(f"  {case.kind}: {case.text}")
    for kind, count in tries.items():
        print(f"{kind}: {count - missed[kind]}/{count} {'supported' if kind == 'true' else 'stopped'}")
    print(f"{tries.total() / seconds:.0f} sentences a CPU second")
    false_missed, false_tries = missed.total() - missed["true"], tries.total() - tries["true"]
    return false_missed <= 0.05 * false_tries and missed["true"] <= 0.2 * tries["true"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--scores", type=int, default=40, help="how many scores to draw for each release")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    options = parser.parse_args()
    models = [json.loads(path.read_text())["model"] for path in sorted(options.shared.glob("keys/releases/*.json"))]
    if not models:
        parser.error(f"{options.shared} holds no keys/releases")
    command = [sys.executable, options.shared / "tools" / "mirror", "--corpus", options.shared / "corpus"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as mirror, tempfile.TemporaryDirectory() as home:
        try:
            assert mirror.stdout
            address = mirror.stdout.readline().split()[-1]
            settings = Settings(home=Path(home), database_url=None, mirror=address, hf_endpoint=None, arxiv_interval=0)
            return int(not measure(models, settings, options))
        finally:
            mirror.terminate()


if __name__ == "__main__":
    sys.exit(main())
