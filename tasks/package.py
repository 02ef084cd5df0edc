"""Package: gates, files, and the record in the store."""

from importlib import import_module

from assay.evidence.checker.words import dictionary
from assay.release.packaging import Published, publish_run
from assay.release.rerun import leave_receipt
from assay.release.run import ReleaseRun
from assay.render.pdf import has_pango
from tasks.artifacts import show_gates
from tasks.runs import RunHandle, finish, opened
from tasks.runtime import stage_task
from tasks.steps import step


@stage_task("load-libraries")
def load_libraries() -> None:
    """What the checker and the typesetter take seconds to load fills the first wait for a model."""
    dictionary()
    has_pango()
    import_module("ziamath")


@stage_task("package")
def package(handle: RunHandle, is_anew: bool) -> Published:
    run = opened(handle, ReleaseRun)
    with step(run, "package"):
        published = publish_run(run)
        if is_anew:
            leave_receipt(run, published)
        finish(run, published.state)
        link = None if published.state == "draft" else run.context.settings.report_link(run.id)
        show_gates(published.model_id, published.findings, link)
    return published
