"""Redoes clusters of a release run, and what depends on them."""

from prefect import flow
from prefect.client.schemas.objects import State

from assay.release.packaging import Published
from flows.forms import Dollars, Texts
from flows.release import pipeline
from tasks.advice import advising_the_ui
from tasks.runtime import name_flow_run, thread_pool
from tasks.scope import stored_options


@flow(name="retry", flow_run_name="retry {run}", task_runner=thread_pool())
@advising_the_ui
def retry(run: str, clusters: Texts = (), budget: Dollars = None, email: str = "") -> "State[Published]":
    """Redo clusters of an earlier research run, at the same revision and with the same options.

    Args:
        run: The run's tag, or its flow run's id, or the address of its page.
        clusters: The clusters to redo, such as framework-docs. Empty: all that failed.
        budget: A larger budget, in dollars, for a run that stopped at its own.
        email: Send the PDF to this address, even if it was sent before.
    """
    run_id, options = stored_options(run, budget, email.strip())
    name_flow_run(f"retry {options.model} ({run_id})")
    return pipeline(run_id, options, only=list(clusters or ()))
