"""What every stage works with: settings, the store, the network and the models."""

from dataclasses import dataclass
from datetime import datetime

from assay.llm.gateway import Gateway
from assay.llm.routing import routes_from
from assay.settings import Settings
from assay.sources.http import Fetcher
from assay.store.database import Store
from assay.store.journal import Journal


@dataclass(frozen=True)
class Context:
    settings: Settings
    store: Store
    fetcher: Fetcher
    gateway: Gateway | None
    """None when no model is configured."""


def open_context(
    settings: Settings,
    *,
    run_id: str | None = None,
    use_models: bool = True,
    fresh_since: datetime | None = None,
    budget: float | None = None,
) -> Context:
    """Those that share a `run_id` share its budget, its faults and what it has read that is private."""
    routes = routes_from(settings) if use_models else None
    store, fresh = Store(settings.store_url), fresh_since is not None
    gateway = Gateway(routes, store, settings, run_id=run_id, fresh=fresh, budget=budget) if routes else None
    fetcher = Fetcher(settings, store, fresh_since, Journal(store, run_id) if run_id else None)
    return Context(settings, store, fetcher, gateway)
