"""The watcher: a scheduled check, the run that it starts for a release, and the form that edits what is watched."""

from collections.abc import Sequence
from typing import Literal

from prefect import flow
from prefect.client.schemas.objects import State
from prefect.runtime import deployment
from prefect.states import Completed, Failed

from assay.release.packaging import Published
from assay.store.runs import RunBusyError
from assay.watch.editing import parse_changes, remove_watch
from flows.release import pipeline
from tasks.advice import advising_the_ui
from tasks.runtime import opened_store, thread_pool
from tasks.scope import stored_options
from tasks.watch import add_or_change, check, show_watches, still_queued, submit, tokens_granted

ModeChoice = Literal["unchanged", "quick", "standard", "deep", "ultradeep"]
Clearable = Literal["tasks", "min_size", "max_size", "min_likes", "email", "out"]


@flow(name="watch")
@advising_the_ui
def watch() -> "State[None]":
    """Look for new releases under every watch, and start the research that they are owed."""
    for queued in check():
        if deployment.id:
            submit(queued)
        elif still_queued(queued):  # nothing is served, so the runs happen here, one by one
            research_watched(queued.run_id, queued.model_id, return_state=True)
    errors = show_watches()
    return Failed(message=" ".join(errors)) if errors else Completed()


@flow(name="research-watched", flow_run_name="{model}", task_runner=thread_pool())
@advising_the_ui
def research_watched(run: str, model: str) -> "State[Published]":
    """Research a release that the watcher queued. The watcher starts this; by hand, use research.

    Args:
        run: The queued run's id.
        model: Its release, which names the flow run.
    """
    try:
        return pipeline(*stored_options(run, None), only=[], token_cap=tokens_granted(run))
    except RunBusyError:
        return Completed(name="Skipped", message=f"Another process is researching {model}.")


@flow(name="edit-watch", flow_run_name="watch {pattern}")
@advising_the_ui
def edit_watch(
    pattern: str,
    remove: bool = False,
    tasks: str = "",
    min_size: str = "",
    max_size: str = "",
    min_likes: int = 0,
    mode: ModeChoice = "unchanged",
    email: str = "",
    out: str = "",
    clear: Sequence[Clearable] = (),
) -> None:
    """Add a watch, change it, or remove it. What is left empty or 0 stays as it is. The artifacts list all watches.

    Args:
        pattern: An organisation on the Hub, or ORG/NAME with * and ?.
        remove: Stop watching this pattern.
        tasks: Only these Hub tasks, separated by commas, such as text-generation.
        min_size: Only models of at least this many parameters, such as 7B.
        max_size: Only models of at most this many parameters.
        min_likes: Wait until a repo has this many likes.
        mode: How much to read. A new watch reads all: ultradeep.
        email: Send each report here.
        out: The folder that receives the reports. A new watch uses the reports folder.
        clear: The fields to empty.
    """
    if remove:
        with opened_store() as store:
            remove_watch(store, pattern)
    else:
        texts = {"tasks": tasks, "min_size": min_size, "max_size": max_size, "email": email, "out": out}
        typed = {name: "" if name in clear else text.strip() or None for name, text in texts.items()}
        likes = 0 if "min_likes" in clear else min_likes or None
        add_or_change(pattern, parse_changes(min_likes=likes, mode=None if mode == "unchanged" else mode, **typed))
    show_watches()
