"""A model that may look things up before it answers.

Its requests are typed fields of its reply, and not a provider's tool calls, so they work with any model.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, Field

from assay.errors import AssayError
from assay.evidence.lookup import listing, shown
from assay.evidence.model import Evidence
from assay.llm.gateway import Gateway
from assay.llm.messages import IMAGE_TOKENS, Message, estimate_tokens, fitting, leading_text, with_image, with_text
from assay.llm.routing import Tier

MOST_REQUESTS = 12
"""In one round."""
TOKENS_A_REQUEST = 3_000
CLOSING_TOKENS = 200


class LookUp(BaseModel):
    tool: str
    argument: str


class Inquiring(BaseModel):
    """The base of a reply that may ask for more."""

    look_ups: list[LookUp] = Field([], description="What you need before you answer. Empty in your final answer.")


Reply = TypeVar("Reply", bound=Inquiring)


@dataclass(frozen=True)
class Found:
    text: str = ""
    evidence: Sequence[Evidence] = ()
    """Most wanted first."""
    png: bytes | None = None


@dataclass(frozen=True)
class Tool:
    name: str
    help: str
    """What it gives and what its argument is, for the model."""
    run: Callable[[str], Found]
    """An AssayError's message goes to the model."""


@dataclass
class Investigation:
    """One question. Each round's prompt starts with the one before, so a provider's cache can serve it."""

    gateway: Gateway
    tools: Sequence[Tool]
    rounds: int
    """Of look-ups, before the answer."""
    tier: Tier = "strong"
    most_tokens: int | None = None
    """For the whole prompt, if less than the model's room."""
    seen: dict[str, Evidence] = field(default_factory=dict)
    """All that the look-ups have shown."""

    def ask(self, messages: Sequence[Message], shape: type[Reply], purpose: str) -> Reply:
        asked = with_text(messages, self._menu()) if self.rounds else list(messages)
        reused: list[int] = []
        for left in range(self.rounds, 0, -1):
            reused = sorted({*reused, len(leading_text(asked))})
            reply = self.gateway.ask(self.tier, asked, shape, purpose=purpose, reused=reused)
            if not reply.look_ups:
                return reply
            asked = self._with_results(asked, reply.look_ups, share=left)
            if left == 1 or self._room(asked) < TOKENS_A_REQUEST:
                asked = with_text(asked, "No look-ups are left. Give your final answer now, with `look_ups` empty.")
                break
            asked = with_text(asked, f"Rounds of look-ups left: {left - 1}.")
        return self.gateway.ask(self.tier, asked, shape, purpose=purpose, reused=reused)

    def _menu(self) -> str:
        tools = "\n".join(f"- `{tool.name}`: {tool.help}" for tool in self.tools)
        return (
            f"If you need more than you have been shown, put up to {MOST_REQUESTS} requests in `look_ups` and leave "
            f"the other fields empty. You will be asked again with the results. Rounds of look-ups: {self.rounds}. "
            f"The tools:\n{tools}"
        )

    def _room(self, asked: Sequence[Message]) -> int:
        room = self.gateway.room(self.tier)
        return min(room, self.most_tokens or room) - estimate_tokens(asked) - CLOSING_TOKENS

    def _with_results(self, asked: list[Message], look_ups: Sequence[LookUp], share: int) -> list[Message]:
        """A round may take half of the room that is left, and the last one all of it."""
        wanted = list(dict.fromkeys((each.tool.strip().lower(), each.argument.strip()) for each in look_ups))
        room, wanted = self._room(asked) // min(share, 2), wanted[:MOST_REQUESTS]
        for done, (name, argument) in enumerate(wanted):
            found, before = self._run(name, argument), estimate_tokens(asked)
            allowed = min(TOKENS_A_REQUEST * 2, room // (len(wanted) - done))
            if found.png and room > IMAGE_TOKENS * 2:
                asked = with_image(asked, found.png)
            result = self._result(found, allowed)
            asked = with_text(asked, f"<look_up>\n{name[:40]}: {argument[:200]}\n{result}\n</look_up>")
            room -= estimate_tokens(asked) - before
        return asked

    def _run(self, name: str, argument: str) -> Found:
        if tool := next((tool for tool in self.tools if tool.name == name), None):
            try:
                return tool.run(argument)
            except AssayError as error:
                return Found(str(error))
        return Found("There is no such tool.")

    def _result(self, found: Found, tokens: int) -> str:
        """What does not fit is named, so that the model never takes a cut for an absence."""
        lines = found.text.splitlines()
        kept = _leading(lines, tokens)
        fresh = [item for item in found.evidence if item.id not in self.seen]
        items = fitting(fresh, tokens - estimate_tokens("\n".join(kept)), lambda item: shown(item) + item.context[:300])
        again = [item.id for item in found.evidence if item.id in self.seen]
        left_out = [item.id for item in fresh if item not in items]
        self.seen |= {item.id: item for item in items}
        parts = [
            *kept,
            f"({len(lines) - len(kept)} more lines did not fit.)" if len(kept) < len(lines) else "",
            listing(items),
            f"Shown above: {', '.join(again[:20])}." if again else "",
            f"Did not fit, so ask for them by id: {', '.join(left_out[:20])}." if left_out else "",
        ]
        return "\n".join(filter(None, parts)) or "Nothing was found."


def _leading(lines: list[str], tokens: int) -> list[str]:
    for count, line in enumerate(lines):
        if (tokens := tokens - estimate_tokens(line)) < 0:
            return lines[:count]
    return lines
