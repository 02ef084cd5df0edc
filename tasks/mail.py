"""Email: checked before anything is spent, and sent once after the report is safe."""

from assay.errors import AssayError
from assay.mail.delivery import check_mail, deliver
from assay.release.bundle import pdf_name, read_bundle
from assay.release.packaging import Published
from assay.store.mails import mail_state
from assay.store.reports import is_watched
from tasks.runtime import context_of, stage_task, step


def prepare_mail(run_id: str, address: str) -> None:
    """Nobody is there to mend the settings of a run that the watcher started, so it writes its report regardless."""
    context = context_of(run_id)
    if address and mail_state(context.store, run_id) is None and not is_watched(context.store, run_id):
        check_mail(context.settings, address)


def mailed(published: Published, address: str) -> Published:
    """With the cause, if the mail did not go. A draft is never sent."""
    try:
        if address and published.state != "draft":
            send(published, address)
    except AssayError as error:
        return published.model_copy(update={"mail_error": str(error)})
    return published


@stage_task("email")
def send(published: Published, address: str) -> None:
    context, folder = context_of(published.run_id), published.folder
    with step(published.run_id, "email") as outcome:
        report, pdf = read_bundle(folder).report, folder / pdf_name(published.model_id)
        sent = deliver(context.settings, context.store, published.run_id, address, report, pdf)
        outcome.detail = f"sent to {address}" if sent else "sent before, so not again"
