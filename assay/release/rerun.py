"""A run that would only write the same report again leaves that report standing.

A whole run leaves a receipt: what the web told it, and the files that it wrote. In doubt there is none, and the next
run goes through every stage, from the memo.
"""

import sysconfig
from pathlib import Path

from pydantic import BaseModel, SecretStr

from assay.evidence.gates.waivers import WAIVERS
from assay.release.bundle import PAGE
from assay.release.packaging import Published
from assay.release.run import ReleaseRun
from assay.render.folder import published, sha256
from assay.reports.marks import wishes_in
from assay.sources.addresses import HUB_HOST, web_address
from assay.sources.http import Asked
from assay.sources.search import search_provider
from assay.sources.tokens import token_header
from assay.store.calls import usage_of
from assay.store.catalogue import is_current
from assay.store.memo import code_version, fingerprint, recall, remember
from assay.store.reports import share_report
from assay.store.tables import now
from assay.threads import in_parallel


class Receipt(BaseModel):
    conditions: str
    asked: list[Asked]
    files: dict[str, str]
    published: Published


def leave_receipt(run: ReleaseRun, result: Published) -> None:
    """Only for a run's first try, since a later one does not ask again for all that the report rests on."""
    is_whole = result.state == "completed" and is_current(str(result.folder))
    has = run.journal.has
    unseen = run.options.code or has("private") or has("unrepeatable") or has("stand-in")
    if is_whole and not unseen and not wishes_in(result.folder / PAGE):  # a mark may have been made during the run
        asked = [Asked(**entry) for entry in run.journal.entries("asked")]
        receipt = Receipt(conditions=_conditions(run), asked=asked, files=_files(result.folder), published=result)
        remember(run.store, _key(run), receipt)


def standing_report(run: ReleaseRun) -> Published | None:
    """The last run's result as this run's, if nothing that it rests on has changed."""
    receipt = None if run.options.fresh else recall(run.store, _key(run), Receipt)
    if receipt is None or receipt.conditions != _conditions(run) or receipt.files != _files(receipt.published.folder):
        return None
    if not all(in_parallel(run.context.fetcher.unrestricted.answers_the_same, receipt.asked)):
        return None
    last = receipt.published
    share_report(run.store, last.run_id, run.id)
    remark = f"Nothing has changed since run {last.run_id}, so its report stands."
    return last.model_copy(update={"run_id": run.id, "usage": usage_of(run.store, run.id), "placement": remark})


def _key(run: ReleaseRun) -> tuple[object, ...]:
    options = run.options.model_dump(mode="json", exclude={"fresh", "budget", "email"})
    return "receipt", options, [*map(code_version, ("assay", "tasks", "flows"))]


def _conditions(run: ReleaseRun) -> str:
    """With the date, because web searches are kept for the day."""
    settings, gateway = run.context.settings, run.context.gateway
    chosen = {name: value.get_secret_value() if isinstance(value, SecretStr) else value for name, value in settings}
    del chosen["use_blocks"], chosen["library_url"]  # they only tell which server is running
    models = gateway and [(route, gateway.abilities(tier)) for tier, route in gateway.routes.items()]
    access = search_provider(settings), token_header(settings, web_address(f"https://{HUB_HOST}"))
    libraries = sorted(path.name for path in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    return fingerprint(chosen, models, access, libraries, now().date())


def _files(folder: Path) -> dict[str, str]:
    paths = {name: folder / name for name in [*published(folder), WAIVERS]}
    return {name: sha256(path.read_bytes()) for name, path in paths.items() if path.is_file()}
