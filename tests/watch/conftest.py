from datetime import timedelta

import pytest

from assay.context import Context
from assay.release.scope import settle_scope
from assay.release.stages import SCOPE
from assay.sources.http import Fetcher
from assay.store.calls import record_call
from assay.store.runs import end_run, find_run
from assay.store.stages import put_stage
from assay.store.tables import CallRow, ReplyRow, now
from assay.watch.check import check_watches, watch_statuses
from assay.watch.editing import set_watch
from tests.support.web import ORGANISATION


class Watcher:
    """The watcher on the invented Hub, with a clock that the test moves and runs that the test ends."""

    def __init__(self, web, settings, store):
        self.web, self.settings, self.store, self.at = web, settings, store, now()

    def watch(self, pattern=ORGANISATION, **filters):
        set_watch(Fetcher(self.settings, self.store), pattern, filters)
        return self.check()

    def publish(self, name, card="It is a language model.", **info):
        self.web.publish(f"{ORGANISATION}/{name}", card and f"# {name}\n\n{card}\n", **info)

    def check(self, hours=0):
        """The runs that are queued, by the name of their model."""
        self.at += timedelta(hours=hours)
        queued = check_watches(Fetcher(self.settings, self.store), self.at)
        return {run.model_id.partition("/")[2]: run.run_id for run in queued}

    def end(self, run_id, state="completed", error=None, cost=None, tokens=2):
        context = Context(self.settings, self.store, Fetcher(self.settings, self.store), None)
        put_stage(self.store, run_id, SCOPE, settle_scope(context, find_run(self.store, run_id).subject))
        if cost or tokens > 2:
            facts = {"request_hash": run_id, "model": "m"}
            used = {"input_tokens": tokens - 1, "output_tokens": 1}
            call = CallRow(**facts, **used, run_id=run_id, purpose="", tier="fast", cost_usd=cost, at=self.at)
            record_call(self.store, ReplyRow(**facts, text="", finish_reason="stop"), call)
        end_run(self.store, run_id, state, error)

    def repos(self):
        return {repo.model_id.partition("/")[2]: repo for watch in watch_statuses(self.store) for repo in watch.repos}

    def states(self):
        return {name: repo.state for name, repo in self.repos().items()}

    def use_model(self, price=1.0):
        self.settings.fast_model, self.settings.fast_window = "openai/invented", 8192
        self.settings.fast_input_price = self.settings.fast_output_price = price


@pytest.fixture
def watcher(fetcher, web, settings, store):
    return Watcher(web, settings, store)
