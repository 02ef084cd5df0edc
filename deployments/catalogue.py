"""The deployments that `assay serve` offers. prefect.yaml lists the same ones for a work pool."""

from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import flows

HOURLY = "17 * * * *"
POOL = "assay"


@dataclass(frozen=True)
class Offer:
    name: str
    """The deployment's, and its flow's."""
    entrypoint: str
    at_once: int
    cron: str | None = None

    def flow(self) -> Any:
        module, _, name = self.entrypoint.rpartition(".")
        return getattr(import_module(module), name)


LISTED = [
    Offer("research", "flows.release.research", at_once=4),
    Offer("retry", "flows.retry.retry", at_once=4),
    Offer("deepdive", "flows.deepdive.deepdive", at_once=4),
    Offer("xray", "flows.xray.xray", at_once=4),
    Offer("compare", "flows.library.compare", at_once=2),
    Offer("digest", "flows.library.digest", at_once=1),
    Offer("watch", "flows.watch.watch", at_once=1, cron=HOURLY),
    Offer("edit-watch", "flows.watch.edit_watch", at_once=1),
    Offer("research-watched", "flows.watch.research_watched", at_once=2),
]
_KNOWN = {"forms", *(offer.entrypoint.split(".")[1] for offer in LISTED)}
_ADDED = [module.name for module in iter_modules(flows.__path__) if module.name not in _KNOWN]
OFFERS = [*LISTED, *(Offer(name, f"flows.{name}.{name}", at_once=4) for name in _ADDED)]
"""Any other `flows/NAME.py` is offered under that name."""
