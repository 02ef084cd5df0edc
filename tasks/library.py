"""The tasks of a comparison and of the digest."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from assay.context import open_context
from assay.library.compare import Comparison, compare_models
from assay.library.compare_page import write_comparison
from assay.library.digest import Digest, build_digest
from assay.library.digest_mail import mail_digest
from assay.library.digest_page import write_digest
from tasks.artifacts import show_page
from tasks.runtime import current_settings, stage_task


@stage_task("compare")
def compare(models: list[str]) -> Comparison:
    context = open_context(current_settings(), use_models=False)
    with closing(context.store):
        return compare_models(context, models)


@stage_task("publish")
def publish_comparison(comparison: Comparison, out: Path) -> Path:
    page = write_comparison(comparison, out)
    show_page("comparison", page)
    return page


@stage_task("sum up")
def sum_up(since: datetime, running: list[str]) -> Digest:
    context = open_context(current_settings(), use_models=False)
    with closing(context.store):
        return build_digest(context, since, running or context.settings.my_models)


@stage_task("publish")
def publish_digest(digest: Digest, out: Path) -> Path:
    page = write_digest(digest, out)
    show_page("digest", page)
    return page


@task(name="email", cache_policy=NO_CACHE, persist_result=False)
def send(digest: Digest, address: str) -> None:
    """Never retried, since a message that the server did not answer for may still have gone."""
    mail_digest(current_settings(), digest, address)
