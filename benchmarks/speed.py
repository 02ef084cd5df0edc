"""Wall time of a cold run, a single-cluster retry and a rerun, and of the library once it holds 1,000 reports.

The runs use the corpus's mirror and its stand-in model, which answers at once, so the times are Assay's own.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import httpx

from assay.store.database import Store
from assay.store.reports import Searchable, save_report
from assay.store.runs import end_run, start_run
from assay.store.tables import ReportRow

ASSAY = str(Path(sys.executable).with_name("assay"))


def started(stack: ExitStack, tool: Path, *arguments: str) -> str:
    server = stack.enter_context(
        subprocess.Popen([sys.executable, tool, *arguments], stdout=subprocess.PIPE, text=True)
    )
    stack.callback(server.terminate)
    assert server.stdout is not None
    return server.stdout.readline().strip()


def timed(label: str, env: dict[str, str], *arguments: str) -> None:
    began = time.monotonic()
    done = subprocess.run([ASSAY, *arguments], env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{label} failed: {done.stderr[-500:]}")
    print(f"{label}: {time.monotonic() - began:.1f} s", flush=True)


def fill(store: Store, markdown: str, details: dict[str, object], count: int) -> None:
    """Copies of one real report, each under a name of its own."""
    passages = [
        Searchable(str(n), "", line) for n, line in enumerate(markdown.splitlines()) if re.match(r"[>A-Z]", line)
    ]
    for number in range(count):
        run_id, subject = f"copy{number:08}", f"copies/model-{number}"
        start_run(store, run_id, "research", subject, {})
        fields = {"subject": subject, "title": subject, "kind": "evidence", "folder": subject}
        save_report(store, ReportRow(run_id=run_id, markdown=markdown, details=details, **fields), [], passages)
        end_run(store, run_id, "completed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a release in the corpus that has a vLLM recipe")
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--reports", type=int, default=1000)
    options = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        mirror = started(stack, options.shared / "tools" / "mirror", "--fail", "vllm=500")
        model = started(stack, options.shared / "tools" / "standin", "liar")
        env = {name: value for name, value in os.environ.items() if not re.match("ASSAY_|PREFECT_", name)}
        env |= {"ASSAY_HOME": str(scratch), "ASSAY_MIRROR": mirror, "ASSAY_ARXIV_INTERVAL": "0"}
        for tier in ("fast", "strong"):
            env |= {f"ASSAY_{tier.upper()}_MODEL": f"openai/{tier}", f"ASSAY_{tier.upper()}_BASE_URL": model}
        research = ("research", options.model, "--out", str(scratch / "out"))
        folder = scratch / "out" / options.model

        timed("cold run in an empty home, one cluster failing", env, *research)
        httpx.post(f"{mirror}/_heal")
        details = json.loads((folder / "metadata.json").read_text("utf-8"))
        timed("retry of that cluster", env, "retry", details["run"]["id"])
        timed("rerun", env, *research)

        markdown = (folder / "research_report.md").read_text("utf-8")
        fill(Store(f"sqlite:///{scratch / 'assay.db'}"), markdown, details, options.reports)
        print(f"with {options.reports:,} more reports ({(scratch / 'assay.db').stat().st_size / 2**20:.0f} MiB):")
        timed("  assay runs", env, "runs")
        timed("  assay search", env, "search", "attention cache")
        timed("  rerun", env, *research)


if __name__ == "__main__":
    main()
