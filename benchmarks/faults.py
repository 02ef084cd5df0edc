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
from concurrent.futures import ThreadPoolExecutor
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

    def calls(self) -> int:
        return len(self.ask("SELECT id FROM model_calls"))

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


def slowly(request: Any) -> Any:
    time.sleep(LATENCY)
    return heron_writer(request)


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


def kill_once(bench: Bench, name: str, moment: float, clean: Place) -> dict[str, bool] | None:
    """None if the run ended before the moment came. Each trial has a model of its own, to count its calls."""
    with ScriptedModel(slowly) as model:
        place = Place(bench.scratch / name, bench.env | model.env)
        command = under_way(place.start("research", RELEASE))
        time.sleep(moment)
        command.kill()
        command.communicate()
        if command.returncode == 0:
            return None
        checks = {"not shown as running": "running" not in place.states()}
        stored, needed, asked = place.calls(), clean.calls(), len(model.requests)
        checks["rerun succeeds"] = place.succeeds("research", RELEASE)
        checks["same report"] = place.report() == clean.report()
        checks["no finished call repeated"] = len(model.requests) - asked == needed - stored
        checks["store intact"] = place.store_is_intact()
    wrong = ", ".join(check for check, held in checks.items() if not held)
    calls = f"{stored} of {needed} calls stored and {asked - stored} in flight"
    print(f"  killed at {moment:4.1f} s, with {calls}: {f'FAILED {wrong}' if wrong else 'ok'}")
    return checks


def kills(bench: Bench, count: int, seed: int, jobs: int) -> dict[str, bool]:
    clean = bench.place("clean")
    command, began = under_way(clean.start("research", RELEASE)), time.monotonic()
    assert ended_well(command)
    span = time.monotonic() - began

    def trial(number: int) -> dict[str, bool]:
        chance, moment, checks = random.Random(f"{seed}-{number}"), span, None
        while checks is None:
            moment = chance.uniform(0, moment)
            checks = kill_once(bench, f"kill-{number}-{moment}", moment, clean)
        return checks

    with ThreadPoolExecutor(jobs) as pool:
        trials = list(pool.map(trial, range(count)))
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
        "every call is recorded": place.calls() == len(bench.model.requests) - before,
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
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="kill trials at once")
    options = parser.parse_args()
    parts: dict[str, Callable[[Bench], dict[str, bool]]] = {
        "kills": lambda bench: kills(bench, options.kills, options.seed, options.jobs),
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
