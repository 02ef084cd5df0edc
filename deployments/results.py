"""What a flow left in its final state."""

from typing import TypeVar

from assay.errors import AssayError

Result = TypeVar("Result")


def result_of(state: object, kind: type[Result]) -> Result:
    """A partial run ends in a failed state that still holds its result. Any other failure is raised."""
    data = getattr(state, "data", None)
    result = getattr(data, "result", data)  # Prefect may wrap it in a record
    if isinstance(result, kind):
        return result
    raise result if isinstance(result, BaseException) else AssayError(f"The run ended early: {state}")
