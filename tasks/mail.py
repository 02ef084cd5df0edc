"""Email: checked before anything is spent, and sent once after the report is safe."""

from assay.errors import AssayError
from assay.mail.delivery import check_mail, deliver
from assay.release.bundle import pdf_name, read_bundle
from assay.release.packaging import Published
from assay.release.run import ReleaseRun
from assay.store.mails import mail_state
from assay.store.reports import is_watched
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


def prepare_mail(handle: RunHandle, address: str) -> None:
    """Nobody is there to mend the settings of a run that the watcher started, so it writes its report regardless."""
    run = opened(handle, ReleaseRun)
    if address and mail_state(run.store, run.id) is None and not is_watched(run.store, run.id):
        check_mail(run.context.settings, address)


def mailed(handle: RunHandle, published: Published, address: str) -> Published:
    """With the cause, if the mail did not go. A draft is never sent."""
    try:
        if address and published.state != "draft":
            send(handle, published, address)
    except AssayError as error:
        return published.model_copy(update={"mail_error": str(error)})
    return published


@stage_task("email")
def send(handle: RunHandle, published: Published, address: str) -> bool:
    """False if it was sent before."""
    run, folder = opened(handle, ReleaseRun), published.folder
    with step(run, "email") as outcome:
        report, pdf = read_bundle(folder).report, folder / pdf_name(published.model_id)
        sent = deliver(run.context.settings, run.store, run.id, address, report, pdf)
        outcome.detail = f"sent to {address}" if sent else "sent before, so not again"
    return sent
