"""Parameter types for the UI's forms. A form submits the defaults, so each default must fit its field's schema."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

Dollars = Annotated[float, Field(ge=0, title="Dollars")] | Annotated[None, Field(title="No cap")]
Texts = Sequence[str] | SkipJsonSchema[None]
"""Give it the default `()`."""
