"""Starts a release run from the command line, and sums it up."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from assay.llm.routing import HOW_TO_CONFIGURE, routes_from
from assay.mail.smtp import account_from, checked_address
from assay.release.options import ResearchOptions
from assay.render.annotations import HINT
from assay.render.folder import check_writable
from assay.settings import Settings
from deployments.launch import launch
from deployments.prefect_api import settings_in_force
from deployments.results import result_of
from deployments.terminal import Board, say, spending

if TYPE_CHECKING:
    from assay.release.packaging import Published

GAPS_EXIT = 3


def start_research(options: ResearchOptions, *, strict: bool) -> int:
    def load(_: Board) -> Callable[[], object]:
        from flows.release import research

        return partial(research, **options.model_dump(), return_state=True)

    settings = settings_in_force()
    check_writable(Path(options.out))
    if options.code:
        from assay.sources.code import settled

        settled(options.code)
    _check_email(settings, options.email)
    return _run(settings, options, load, partial(_read_ahead, settings, options), strict=strict)


def start_retry(typed: str, clusters: list[str], budget: float | None, email: str, *, strict: bool) -> int:
    from assay.release.run import options_to_retry
    from assay.store.database import Store
    from assay.store.mails import ask_again

    def load(_: Board) -> Callable[[], object]:
        from flows.retry import retry

        return partial(retry, run_id, clusters, budget, return_state=True)

    settings = settings_in_force()
    with closing(Store(settings.store_url)) as store:
        run_id, options = options_to_retry(store, typed, budget)
        if email:
            _check_email(settings, email)
            ask_again(store, run_id, email)
    return _run(settings, options, load, None, strict=strict)


def _check_email(settings: Settings, address: str) -> None:
    """What can be told without waiting for Prefect. The flow also signs in."""
    if address:
        checked_address(address)
        account_from(settings)


def _run(
    settings: Settings,
    options: ResearchOptions,
    load: Callable[[Board], Callable[[], object]],
    meanwhile: Callable[[], None] | None,
    *,
    strict: bool,
) -> int:
    began = time.monotonic()
    with_models = not options.no_llm and routes_from(settings) is not None
    state = launch(settings, load, with_models=with_models, meanwhile=meanwhile)
    from assay.release.packaging import Published

    published = result_of(state, Published)
    _sum_up(published, time.monotonic() - began)
    if not with_models and not options.no_llm:
        say(f"No model is configured, so this is an evidence report. {HOW_TO_CONFIGURE}")
    if published.state == "draft":
        return 1
    warned = any(not finding.waiver for finding in published.findings)
    return GAPS_EXIT if strict and (published.has_gaps or warned) else 0


def _read_ahead(settings: Settings, options: ResearchOptions) -> None:
    """Fetches and parses the sources while Prefect starts. No model is called."""
    from assay.context import open_context
    from assay.release.scope import core_dossier, settle_scope

    if not options.fresh:
        context = open_context(settings, use_models=False)
        with closing(context.store):
            core_dossier(context, settle_scope(context, options.model, options.predecessor or None, options.papers))


def _sum_up(published: "Published", seconds: float) -> None:
    for path in published.files:
        print(path)
    for cluster, error in published.failed_clusters.items():
        say(f"Gap: {cluster} failed. {error}", "yellow")
    for loss in published.losses:
        say(f"Gap: could not {loss}.", "yellow")
    if published.failed_clusters or published.losses:
        say(f"Redo just that with: assay retry {published.run_id}", "yellow")
    if published.fallback_sections:
        say(
            f"Gap: quotations stand in for prose in {', '.join(published.fallback_sections)}.",
            "yellow",
        )
    if published.mail_error:
        say(f"The report was not mailed. {published.mail_error}", "yellow")
        if "assay retry" not in published.mail_error:
            say(f"Send it with: assay retry {published.run_id}", "yellow")
    if published.state != "draft":
        say(HINT.format(page="research_report.html"), "dim")
    for remark in filter(None, [*published.remarks, published.placement]):
        say(remark, "yellow")
    for finding in published.findings:
        level = "waived" if finding.waiver else finding.level
        say(f"{level}: {finding.gate}: {finding.message}", "red" if level == "error" else "dim")
    if published.state == "draft":
        say(
            f"A gate failed, so this is an unexported draft. Mend or waive it, then: assay export {published.folder}",
            "red",
        )
    claims = published.claims
    checked = f"{claims['checked']:,} claims checked, {claims['removed']:,} removed; " if claims["checked"] else ""
    say(f"Run {published.run_id} {published.state} in {seconds:.0f} s: {checked}{spending(published.usage)}.", "bold")
