"""Pictures: the release's score pictures are fetched, and read if a model sees images."""

from collections import Counter

from assay.release.pictures import view_pictures
from assay.release.run import ReleaseRun
from tasks.runtime import stage_task, state_of, step, will_be_retried


@stage_task("pictures")
def read_pictures(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "pictures") as outcome:
        viewed = view_pictures(run.context, run.scope.release, run.sources, will_be_retried)
        run.save("pictures", viewed)
        states = Counter(picture.viewing.state for picture in viewed.pictures)
        outcome.detail = ", ".join(f"{count} {state}" for state, count in states.items()) or "none of scores"
