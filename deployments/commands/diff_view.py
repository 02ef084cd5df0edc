"""A model against its predecessor as a short report, for the terminal and for an agent."""

from assay.context import Context
from assay.errors import FetchError, NotFoundError
from assay.evidence.report import Block, Bullets, Notice, Report, ReportSection
from assay.release.anatomy import Anatomy, architecture_grid, diff_grid, examine, memory_grid, parameters_grid
from assay.release.scope import Scope, settle_scope


def examined(context: Context, model: str, predecessor: str | None) -> tuple[Scope, Anatomy, str, list[str]]:
    """With the reason for the choice of predecessor, and warnings."""
    scope = settle_scope(context, model, predecessor, with_papers=False)
    failure = scope.failures.get("predecessor")
    if failure and predecessor:
        raise FetchError(failure)
    anatomy = examine(context, scope)
    if not (scope.release.config_values or anatomy.release.sizing.total):
        raise NotFoundError(f"{scope.release.id} has no readable config, no safetensors and no stated size to compare.")
    warnings = [f"The predecessor could not be checked. {failure}"] if failure else []
    return scope, anatomy, "" if predecessor else scope.lineage.reason, [*warnings, *anatomy.gaps]


def anatomy_report(anatomy: Anatomy, reason: str) -> Report:
    memory = memory_grid(anatomy)
    notes = [] if memory else [f"{model.name}: {note}" for model in anatomy.specimens for note in model.sizing.notes]
    blocks: list[Block] = [
        *(Notice(text=line) for line in (reason, _verdict(anatomy)) if line),
        *filter(None, [diff_grid(anatomy), architecture_grid(anatomy), parameters_grid(anatomy), memory]),
        *(Notice(text=note) for note in notes),
    ]
    sections = [ReportSection(title="", blocks=blocks)]
    if anatomy.oddities:
        oddities = Bullets(items=[[claim] for claim in anatomy.oddities])
        sections.append(ReportSection(title="What does not add up", blocks=[oddities]))
    return Report(title=" against ".join(model.sizing.model_id for model in anatomy.specimens), sections=sections)


def _verdict(anatomy: Anatomy) -> str:
    if anatomy.diff:
        return next(item.text for item in anatomy.evidence if item.id == "calc.config-diff")
    if not anatomy.predecessor:
        return "To compare it with another model, name that as the second argument."
    lacking = " and ".join(model.name for model in anatomy.specimens if not model.architecture)
    why = f"there is none for {lacking}" if lacking else "they do not both describe a network"
    return f"The configs cannot be compared: {why}."
