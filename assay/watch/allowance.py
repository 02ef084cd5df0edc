"""What the daily caps still allow. A day is the last 24 hours."""

from dataclasses import dataclass
from datetime import datetime, timedelta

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
    dollars: float | None
    """None when runs cost nothing, or their price is unknown."""
    with_model: bool
    obstacle: str = ""
    """Why no run may start at all."""

    @property
    def share(self) -> float:
        """What a run is given at a time."""
        return (self.dollars or 0) / max(self.runs, 1)


def caps_from(settings: Settings) -> Caps:
    """An unknown price leaves only the cap on runs, unless the user has set a budget."""
    runs, routes = settings.watch_daily_runs, routes_from(settings)
    if routes is None:
        return Caps(runs, None, with_model=False)
    try:
        prices = {route.model: provider.abilities_of(route, tier).cost(1, 1) for tier, route in routes.items()}
    except AssayError as error:
        return Caps(runs, None, True, str(error))
    if unpriced := [model for model, price in prices.items() if price is None]:
        obstacle = f"the daily budget needs the price of {unpriced[0]}: set its input and output price"
        return Caps(runs, None, True, obstacle * ("watch_daily_budget" in settings.model_fields_set))
    return Caps(runs, settings.watch_daily_budget if any(prices.values()) else None, with_model=True)


def spent_by(session: Session, run_id: str) -> float:
    return _cost(session, col(CallRow.run_id) == run_id)


def dollars_left(session: Session, caps: Caps, at: datetime) -> float:
    """A run in flight holds all of its budget."""
    spent = _cost(session, col(CallRow.run_id).in_(select(WatchRunRow.run_id)) & (col(CallRow.at) > at - DAY))
    flying = session.exec(select(RunRow).join(WatchRunRow).where(col(RunRow.state).in_(IN_FLIGHT))).all()
    held = sum(max(0, (run.options.get("budget") or 0) - spent_by(session, run.id)) for run in flying)
    return float((caps.dollars or 0) - spent - held)


def hindrance(session: Session, caps: Caps, at: datetime, *, new_run: bool) -> str:
    """Why a run must wait its turn, if it must."""
    started = select(func.count()).select_from(WatchRunRow).where(col(WatchRunRow.queued_at) > at - DAY)
    if new_run and session.exec(started).one() >= caps.runs:
        return f"the cap of {caps.runs} run{'s' * (caps.runs != 1)} a day is reached"
    if caps.dollars is not None and dollars_left(session, caps, at) < (caps.share - CENT / 100 if caps.share else CENT):
        return f"the budget of ${caps.dollars:.2f} a day is spent, or held by runs"
    return caps.obstacle


def _cost(session: Session, condition: object) -> float:
    total = select(func.coalesce(func.sum(CallRow.cost_usd), 0)).where(condition)  # type: ignore[arg-type]
    return float(session.exec(total).one() or 0)
