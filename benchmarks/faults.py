"""Kills, crowds and doubles runs of the installed command, on the tests' invented release and scripted model.

kills: SIGKILL at random moments, each in a new store, then the same command again.
crowd: eight releases at once, in one store and one output folder.
twins: two runs of one release at once, in one folder.
"""

import argparse
import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support.model import ScriptedModel
from tests.support.prefect import ASSAY, prefect_api_url
from tests.support.web import HERON, RELEASE, FakeWeb
from tests.support.writer import heron_writer

CROWD = 8
LATENCY = 0.2  # seconds a reply, so that some kills find calls in flight


@dataclass
class Place:
    """One store and one output folder."""

    root: Path
    env: dict[str, str]

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        self.root.mkdir(exist_ok=True)
        env = self.env | {"ASSAY_HOME": str(self.root / "home")}
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([ASSAY, *arguments], cwd=self.root, env=env, text=True, **pipes)

    def succeeds(self, *arguments: str) -> bool:
        return ended_well(self.start(*arguments))

    def report(self, model_id: str = RELEASE) -> str:
        path = self.root / model_id / "research_report.md"
        return path.read_text("utf-8") if path.exists() else ""

    def ask(self, query: str) -> list[Any]:
        with closing(sqlite3.connect(self.root / "home" / "assay.db")) as database:
            return [row[0] for row in database.execute(query)]

    def states(self) -> list[str]:
        return sorted(run["state"] for run in json.loads(self.start("runs", "--json").communicate()[0]))

    def store_is_intact(self) -> bool:
        self.ask("INSERT INTO passages_fts(passages_fts) VALUES ('integrity-check')")
        return self.ask("PRAGMA integrity_check") == ["ok"] and not self.ask("PRAGMA foreign_key_check")


@dataclass
class Bench:
    scratch: Path
    web: Any
    model: Any
    env: dict[str, str]

    def place(self, name: str) -> Place:
        return Place(self.scratch / name, self.env)


def ended_well(command: subprocess.Popen[str]) -> bool:
    errors = command.communicate()[1]
    if command.returncode:
        print(errors[-600:], file=sys.stderr)
    return command.returncode == 0


def under_way(command: subprocess.Popen[str]) -> subprocess.Popen[str]:
    """Waits out the imports, during which a kill would test nothing."""
    assert command.stderr is not None
    next(line for line in command.stderr if "start: done" in line)
    return command


def kills(bench: Bench, count: int, seed: int) -> dict[str, bool]:
    clean, chance = bench.place("clean"), random.Random(seed)
    command, began = under_way(clean.start("research", RELEASE)), time.monotonic()
    assert ended_well(command)
    span, needed = time.monotonic() - began, len(clean.ask("SELECT id FROM model_calls"))
    trials: list[dict[str, bool]] = []
    lost = attempts = 0
    while len(trials) < count:
        attempts += 1
        place, moment, before = bench.place(f"kill-{attempts}"), chance.uniform(0, span), len(bench.model.requests)
        command = under_way(place.start("research", RELEASE))
        time.sleep(moment)
        command.kill()
        command.communicate()
        if command.returncode == 0:  # it had ended, so the machine is faster now
            span = moment
            continue
        time.sleep(2 * LATENCY)
        stored, asked = len(place.ask("SELECT id FROM model_calls")), len(bench.model.requests)
        lost += asked - before - stored
        trial = {"not shown as running": "running" not in place.states()}
        trial["rerun succeeds"] = place.succeeds("research", RELEASE)
        trial["same report"] = place.report() == clean.report()
        trial["no finished call repeated"] = len(bench.model.requests) - asked == needed - stored
        trial["store intact"] = place.store_is_intact()
        trials.append(trial)
        wrong = ", ".join(name for name, held in trial.items() if not held)
        verdict = f"FAILED {wrong}" if wrong else "ok"
        print(f"  killed at {moment:4.1f} s, with {stored} of {needed} calls stored: {verdict}")
    print(f"  {lost} calls were in flight at a kill, and were made again")
    return {f"{name} ({sum(t[name] for t in trials)}/{count})": all(t[name] for t in trials) for name in trials[0]}


def crowd(bench: Bench) -> dict[str, bool]:
    place, card = bench.place("crowd"), (HERON / "card-2.md").read_text("utf-8")
    names = [f"maker-{number}/Heron-2-8B-Instruct" for number in range(CROWD)]
    for name in names:
        bench.web.publish(name, f"{card}\nPublished as {name}.\n", (HERON / "config-2.json").read_text("utf-8"))
    before, commands = len(bench.model.requests), [place.start("research", name) for name in names]
    exits = [ended_well(command) for command in commands]
    index = (place.root / "index.html").read_text("utf-8")
    return {
        "all succeed": all(exits) and place.states() == ["completed"] * CROWD,
        "every report is its own, and valid": all(
            n in place.report(n) and place.succeeds("validate", n) for n in names
        ),
        "every report is stored and indexed": sorted(place.ask("SELECT subject FROM reports")) == names
        and all(name in index for name in names),
        "every call is recorded": len(place.ask("SELECT id FROM model_calls")) == len(bench.model.requests) - before,
        "store intact": place.store_is_intact(),
    }


def twins(bench: Bench) -> dict[str, bool]:
    alone, place = bench.place("alone"), bench.place("twins")
    commands = [place.start("research", RELEASE) for _ in range(2)]
    exits = [*map(ended_well, commands), alone.succeeds("research", RELEASE)]

    def files(root: Path) -> list[Path]:
        return sorted(path.relative_to(root) for path in (root / RELEASE).rglob("*"))

    return {
        "both succeed": all(exits),
        "the folder is that of a single run": files(place.root) == files(alone.root)
        and place.report() == alone.report(),
        "it validates": place.succeeds("validate", RELEASE),
        "store intact": place.store_is_intact(),
    }


@contextmanager
def set_up() -> Iterator[Bench]:
    def slowly(request: Any) -> Any:
        time.sleep(LATENCY)
        return heron_writer(request)

    with (
        tempfile.TemporaryDirectory() as scratch,
        FakeWeb() as web,
        ScriptedModel(slowly) as model,
        prefect_api_url(Path(scratch) / "prefect") as url,
    ):
        ambient = {name: value for name, value in os.environ.items() if not name.startswith(("ASSAY_", "PREFECT_"))}
        yield Bench(Path(scratch), web, model, ambient | web.env | model.env | {"PREFECT_API_URL": url})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["kills", "crowd", "twins"])
    parser.add_argument("--kills", type=int, default=20, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    parts: dict[str, Callable[[Bench], dict[str, bool]]] = {
        "kills": lambda bench: kills(bench, options.kills, options.seed),
        "twins": twins,
        "crowd": crowd,
    }
    passed = True
    with set_up() as bench:
        for name in [options.only] if options.only else parts:
            print(name)
            for check, held in parts[name](bench).items():
                print(f"  {'ok' if held else 'FAILED'}: {check}")
                passed &= held
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
