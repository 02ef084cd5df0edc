"""The watcher: a scheduled check, the run that it starts for a release, and the form that edits what is watched."""

from prefect import flow
from prefect.client.schemas.objects import State
from prefect.runtime import deployment
from prefect.states import Completed, Failed

from assay.release.options import Mode
from assay.release.packaging import Published
from assay.store.runs import RunBusyError
from assay.watch.rules import Rule, add_watch, parse_pattern, parse_size, remove_watch
from flows.release import pipeline
from tasks.runtime import opened_store, thread_pool
from tasks.scope import stored_options
from tasks.watch import check, show_watches, still_queued, submit


@flow(name="watch")
def watch() -> State[None]:
    """Look for new releases under every watch, and start the research that they are owed."""
    for queued in check():
        if deployment.id:
            submit(queued)
        elif still_queued(queued):  # nothing is served, so the runs happen here, one by one
            research_watched(queued.run_id, queued.model_id, return_state=True)
    errors = show_watches()
    return Failed(message=" ".join(errors)) if errors else Completed()


@flow(name="research-watched", flow_run_name="{model}", task_runner=thread_pool())
def research_watched(run: str, model: str) -> State[Published]:
    """Research a release that the watcher queued. The watcher starts this; by hand, use research.

    Args:
        run: The queued run's id.
        model: Its release, which names the flow run.
    """
    try:
        return pipeline(*stored_options(run, None), only=[])
    except RunBusyError:
        return Completed(name="Skipped", message=f"Another process is researching {model}.")


@flow(name="edit-watch", flow_run_name="watch {pattern}")
def edit_watch(
    pattern: str,
    remove: bool = False,
    tasks: str = "",
    min_size: str = "",
    max_size: str = "",
    min_likes: int = 0,
    mode: Mode = Mode.ULTRADEEP,
    email: str = "",
    out: str = "",
) -> None:
    """Add a watch, change its filters, or remove it. The run's artifacts list all watches.

    Args:
        pattern: An organisation on the Hub, or ORG/NAME with * and ?.
        remove: Stop watching this pattern.
        tasks: Only these Hub tasks, separated by commas, such as text-generation.
        min_size: Only models of at least this many parameters, such as 7B.
        max_size: Only models of at most this many parameters.
        min_likes: Wait until a repo has this many likes.
        mode: How much to read.
        email: Send each report here.
        out: The folder that receives the reports. Empty: the reports folder.
    """
    with opened_store() as store:
        if remove:
            remove_watch(store, pattern)
        else:
            rule = Rule(
                pattern=parse_pattern(pattern),
                tasks=tasks.replace(",", " ").lower().split(),
                min_size=parse_size(min_size),
                max_size=parse_size(max_size),
                min_likes=min_likes,
                mode=mode,
                email=email.strip(),
                out=out.strip(),
            )
            add_watch(store, rule)
    show_watches()
