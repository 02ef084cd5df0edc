"""Parameter types that the UI shows as one box that may stay empty. It shows `X | None` as a choice of two types."""

from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat
from pydantic.json_schema import SkipJsonSchema


def _without_default(schema: dict[str, Any]) -> None:
    """The form would submit the default, and the server would refuse a null that the schema does not list."""
    schema.pop("default", None)


Dollars = Annotated[NonNegativeFloat | SkipJsonSchema[None], Field(json_schema_extra=_without_default)]
Texts = Annotated[list[str] | SkipJsonSchema[None], Field(json_schema_extra=_without_default)]
