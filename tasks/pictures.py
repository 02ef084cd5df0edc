"""Pictures: the release's score pictures are fetched, and read if a model sees images."""

from collections import Counter

from assay.release.pictures import ViewedPictures, view_pictures
from assay.release.run import ReleaseRun
from assay.release.stages import PICTURES
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


@stage_task("pictures")
def read_pictures(handle: RunHandle) -> ViewedPictures:
    run = opened(handle, ReleaseRun)
    with step(run, "pictures") as outcome:
        viewed = view_pictures(run.context, run.scope.release, run.sources)
        states = Counter(picture.viewing.state for picture in viewed.pictures)
        outcome.detail = ", ".join(f"{count} {state}" for state, count in states.items()) or "none of scores"
    return run.put(PICTURES, viewed)
