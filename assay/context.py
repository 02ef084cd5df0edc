"""What every stage works with: settings, the store, the network and the models."""

from dataclasses import dataclass

from assay.llm.gateway import Gateway
from assay.llm.routing import routes_from
from assay.settings import Settings
from assay.sources.http import Fetcher
from assay.store.database import Store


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
    fresh: bool = False,
    budget: float | None = None,
) -> Context:
    """One a run: the fetcher remembers dead hosts, and the gateway holds the budget."""
    routes = routes_from(settings) if use_models else None
    store = Store(settings.store_url)
    gateway = Gateway(routes, store, settings, run_id=run_id, fresh=fresh, budget=budget) if routes else None
    return Context(settings, store, Fetcher(settings, store, fresh=fresh), gateway)
