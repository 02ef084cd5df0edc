"""A question to a model, and its wording in one request."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from assay.llm.messages import Message, with_text
from assay.llm.replies import Shape
from assay.llm.schemas import Schema, outline, schema_of


@dataclass
class Question(Generic[Shape]):
    messages: list[Message]
    shape: type[Shape]
    purpose: str
    validate: Callable[[Shape], None] | None
    reused: Sequence[int] = ()
    """The lengths, rising, of the openings of its user message that other requests have too."""
    attempt: int = 0
    """Part of the request's hash, so that asking again keeps the replies that failed."""
    asked_in_this_run: bool = False


@dataclass(frozen=True)
class Request(Generic[Shape]):
    """The question, or its re-ask: what was wrong with the last reply, and that reply if there is room for it."""

    question: Question[Shape]
    correction: str = ""
    last_reply: str = ""

    @cached_property
    def canonical(self) -> list[Message]:
        """What is hashed and measured. It does not depend on how a provider takes the schema, so replies stay found."""
        printed = json.dumps(schema_of(self.question.shape), separators=(",", ":"), ensure_ascii=False)
        return self._with(f"Reply with one JSON object of this schema, and nothing else:\n{printed}")

    def worded(self, schema: Schema | None) -> list[Message]:
        """None leaves the schema to the provider."""
        if schema is None:
            return self._with(
                "Reply with one JSON object, and nothing else. Leave empty any field that does not apply."
            )
        return self._with(f"Reply with one JSON object of the type Reply, and nothing else:\n{outline(schema)}")

    def _with(self, instruction: str) -> list[Message]:
        asked = with_text(self.question.messages, instruction)
        if self.last_reply:
            return [
                *asked,
                {"role": "assistant", "content": self.last_reply},
                {"role": "user", "content": self.correction},
            ]
        return with_text(asked, self.correction) if self.correction else asked
