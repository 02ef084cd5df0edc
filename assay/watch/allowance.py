"""What the daily caps still allow. A day is the last 24 hours."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlmodel import Session, col, func, select

from assay.errors import AssayError
from assay.llm import provider
from assay.llm.routing import routes_from
from assay.settings import Settings
from assay.store.tables import CallRow, RunRow, WatchRunRow

DAY = timedelta(days=1)
IN_FLIGHT = ("queued", "running")
CENT = 0.01


@dataclass(frozen=True)
class Caps:
    runs: int
    with_model: bool
    spending: float | None = None
    """None when runs cost nothing."""
    unit: Literal["dollars", "tokens"] = "dollars"
    """Tokens where a model's price is unknown."""
    obstacle: str = ""
    """Why no run may start at all."""

    @property
    def share(self) -> float:
        """What a run is given at a time."""
        return (self.spending or 0) / max(self.runs, 1)

    def granted(self, watched: WatchRunRow, run: RunRow) -> float:
        """The most that the run may spend in all."""
        return (run.options.get("budget") if self.unit == "dollars" else watched.token_cap) or 0

    def grant(self, watched: WatchRunRow, run: RunRow, amount: float) -> None:
        unit = None if self.spending is None else self.unit
        run.options = run.options | {"budget": amount if unit == "dollars" else None}
        watched.token_cap = max(1, int(amount)) if unit == "tokens" else None


def caps_from(settings: Settings) -> Caps:
    """A budget in dollars that the user has set cannot be kept with an unknown price, so then no run starts."""
    runs, routes = settings.watch_daily_runs, routes_from(settings)
    if routes is None:
        return Caps(runs, with_model=False)
    try:
        prices = {route.model: provider.abilities_of(route, tier).cost(1, 1) for tier, route in routes.items()}
    except AssayError as error:
        return Caps(runs, with_model=True, obstacle=str(error))
    if unpriced := [model for model, price in prices.items() if price is None]:
        obstacle = f"the daily budget needs the price of {unpriced[0]}: set its input and output price"
        has_budget = "watch_daily_budget" in settings.model_fields_set
        return Caps(runs, True, settings.watch_daily_tokens, "tokens", obstacle if has_budget else "")
    return Caps(runs, True, settings.watch_daily_budget if any(prices.values()) else None)


def spent_by(session: Session, caps: Caps, run_id: str) -> float:
    return _spent(session, caps, col(CallRow.run_id) == run_id)


def left_today(session: Session, caps: Caps, at: datetime) -> float:
    """A run in flight holds all that it was granted."""
    today = col(CallRow.run_id).in_(select(WatchRunRow.run_id)) & (col(CallRow.at) > at - DAY)
    flying = session.exec(select(WatchRunRow, RunRow).join(RunRow).where(col(RunRow.state).in_(IN_FLIGHT))).all()
    held = sum(max(0, caps.granted(watched, run) - spent_by(session, caps, run.id)) for watched, run in flying)
    return (caps.spending or 0) - _spent(session, caps, today) - held


def hindrance(session: Session, caps: Caps, at: datetime, *, new_run: bool) -> str:
    """Why a run must wait its turn, if it must."""
    started = select(func.count()).select_from(WatchRunRow).where(col(WatchRunRow.queued_at) > at - DAY)
    if new_run and session.exec(started).one() >= caps.runs:
        return f"the cap of {caps.runs} run{'s' * (caps.runs != 1)} a day is reached"
    needed = caps.share - CENT / 100 if caps.share else CENT  # shares add up with rounding errors
    if caps.spending is not None and left_today(session, caps, at) < needed:
        amount = f"${caps.spending:.2f}" if caps.unit == "dollars" else f"{caps.spending:,.0f} tokens"
        return f"the budget of {amount} a day is spent, or held by runs"
    return caps.obstacle


def _spent(session: Session, caps: Caps, condition: Any) -> float:
    amount = CallRow.cost_usd if caps.unit == "dollars" else CallRow.input_tokens + CallRow.output_tokens
    return float(session.exec(select(func.coalesce(func.sum(amount), 0)).where(condition)).one() or 0)
