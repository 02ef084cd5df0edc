"""Pictures: the release's score pictures are fetched, and read if a model sees images."""

from assay.release.pictures import Viewed, view_picture
from assay.release.run import ReleaseRun
from assay.release.stages import PICTURE
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


def pictures_of(handle: RunHandle) -> list[int]:
    return list(range(len(opened(handle, ReleaseRun).pictures)))


@stage_task("picture", "picture-{number}")
def read_picture(handle: RunHandle, number: int) -> Viewed:
    run = opened(handle, ReleaseRun)
    holding, figure = run.pictures[number]
    with step(run, "pictures", f"{holding.alias}.{figure.id}") as outcome:
        viewed = view_picture(run.context, run.scope.release, holding, figure)
        outcome.detail = viewed.viewing.state
    return run.put(PICTURE.of(number), viewed)
