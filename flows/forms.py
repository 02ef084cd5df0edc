"""Parameter types that the UI shows as one box that may stay empty. It shows `X | None` as a choice of two types."""

from pydantic import NonNegativeFloat
from pydantic.json_schema import SkipJsonSchema

Dollars = NonNegativeFloat | SkipJsonSchema[None]
Texts = list[str] | SkipJsonSchema[None]
