"""An anatomy in the terminal."""

from assay.release.anatomy import Anatomy, architecture_grid, diff_grid, memory_grid, parameters_grid
from deployments.report_view import print_grid, text_of, wide_console


def print_anatomy(anatomy: Anatomy, reason: str) -> None:
    console = wide_console()
    console.print(text_of(" against ".join(model.sizing.model_id for model in anatomy.specimens), "bold"))
    for line in filter(None, [reason, _verdict(anatomy)]):
        console.print(text_of(line))
    memory = memory_grid(anatomy)
    for grid in filter(None, [diff_grid(anatomy), architecture_grid(anatomy), parameters_grid(anatomy), memory]):
        print_grid(console, grid)
    for model in [] if memory else anatomy.specimens:
        for note in model.sizing.notes:
            console.print(text_of(f"{model.name}: {note}"))
    if anatomy.oddities:
        console.print(text_of("\nWhat does not add up", "bold"))
    for claim in anatomy.oddities:
        console.print(text_of(claim.text, "yellow"))


def _verdict(anatomy: Anatomy) -> str:
    if anatomy.diff:
        return next(item.text for item in anatomy.evidence if item.id == "calc.config-diff")
    if not anatomy.predecessor:
        return "To compare it with another model, name that as the second argument."
    lacking = " and ".join(model.name for model in anatomy.specimens if not model.architecture)
    why = f"there is none for {lacking}" if lacking else "they do not both describe a network"
    return f"The configs cannot be compared: {why}."
