"""Progress on stderr: a live board on a terminal, one line an event elsewhere."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from tasks.progress import Step

if TYPE_CHECKING:
    from assay.store.calls import Usage

MARKS = {"done": ("✓", "green"), "empty": ("–", "dim"), "failed": ("✗", "red"), "retrying": ("↻", "yellow")}


def printable(text: str) -> str:
    """A source's words cannot move the cursor or retitle the window."""
    return "".join(character if character.isprintable() else " " for character in text)


def say(text: str, style: str = "") -> None:
    Console(stderr=True, highlight=False).print(Text(printable(text), style), soft_wrap=True)


def spending(usage: "Usage") -> str:
    if not usage.calls:
        return "no model calls"
    cost = "cost unknown" if usage.cost_usd is None else f"${usage.cost_usd:.2f}"
    return f"{usage.calls:,} model calls, {usage.tokens:,} tokens, {cost}"


class Board:
    def __init__(self) -> None:
        self.console = Console(stderr=True, highlight=False)
        self._began = time.monotonic()
        self._stages: dict[str, dict[str, Step]] = {}
        self._lock = threading.Lock()
        self._spinner = Spinner("dots", style="cyan")
        self._live: Live | None = None

    def start(self) -> None:
        if self.console.is_terminal:
            # A restarted display would erase as many lines as it last drew, and with them the user's answer.
            self._live = Live(console=self.console, get_renderable=self._table, refresh_per_second=6)
            self._live.start()

    def stop(self) -> None:
        if self._live:
            self._live.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Gives the terminal to a question."""
        self.stop()
        with self._lock:
            self._stages.clear()
        try:
            yield
        finally:
            self.start()

    def show(self, step: Step) -> None:
        with self._lock:
            first = step.stage not in self._stages
            self._stages.setdefault(step.stage, {})[step.name] = step
        if not self.console.is_terminal and (first or step.state != "running"):
            what = step.stage if step.state == "running" else f"{step.stage} {step.name}".strip() + f": {step.state}"
            line = f"[{time.monotonic() - self._began:5.1f}s] {what}" + (f" ({step.detail})" if step.detail else "")
            self.console.print(Text(printable(line)), soft_wrap=True)

    def _table(self) -> Table:
        table = Table.grid(padding=(0, 1))
        with self._lock:
            stages = {stage: list(steps.values()) for stage, steps in self._stages.items()}
        for stage, steps in stages.items():
            busy = any(step.state in ("running", "retrying") for step in steps)
            worst = "failed" if any(step.state == "failed" for step in steps) else "done"
            mark = self._spinner if busy else Text(*MARKS[worst])
            table.add_row(mark, Text(stage, "bold"), Text("  ").join(map(_chip, steps)))
        return table


def _chip(step: Step) -> Text:
    mark, style = MARKS.get(step.state, ("…", "cyan"))
    if not step.name:
        return Text(printable(step.detail), "dim")
    return Text.assemble((f"{mark}\u00a0", style), printable(step.name))
