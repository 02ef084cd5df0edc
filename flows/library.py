"""The library's pages that can be ordered or scheduled: a comparison, and the digest."""

from prefect import flow
from prefect.client.schemas.objects import State
from prefect.states import Completed

from assay.library.digest import start_of
from assay.mail.delivery import check_mail
from assay.sources.addresses import refuse_passwords
from flows.forms import Texts
from tasks import library as stages
from tasks.runs import short_of_done
from tasks.runtime import current_settings, output_folder


@flow(name="compare")
def compare(models: Texts = (), out: str = "") -> "State[None]":
    """Set models side by side: size, hardware, licence and scores. No language model is used.

    Args:
        models: From two to eight Hub ids or links.
        out: The folder that receives comparisons/. Empty: the reports folder.
    """
    refuse_passwords(list(models or ()))
    comparison = stages.compare(list(models or ()))
    return _ended(f"Published {stages.publish_comparison(comparison, output_folder(out))}.", comparison.gaps)


@flow(name="digest")
def digest(since: str = "7d", running: Texts = (), email: str = "", out: str = "") -> "State[None]":
    """Sum up the releases researched lately, against the models that you run. Add a schedule to get it each week.

    Args:
        since: Such as 7d, 36h or 2w, or a date.
        running: The Hub ids of the models that you run. Empty: those in ASSAY_MY_MODELS.
        email: Also send it here.
        out: The folder that receives digests/. Empty: the reports folder.
    """
    refuse_passwords(list(running or ()))
    if email:
        check_mail(current_settings(), email)
    found = stages.sum_up(start_of(since), list(running or ()))
    page = stages.publish_digest(found, output_folder(out))
    if email:
        stages.send(found, email)
    return _ended(f"Published {page}." + f" Sent to {email}." * bool(email), found.gaps)


def _ended(message: str, gaps: list[str]) -> State[None]:
    return short_of_done("Partial", " ".join([message, *gaps]), None) if gaps else Completed(message=message)
