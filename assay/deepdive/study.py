"""One paper and one codebase, open and searchable: what every stage works on."""

from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from pydantic import BaseModel

from assay.context import Context
from assay.deepdive.code.locate import Locator
from assay.deepdive.code.repository import Repository
from assay.deepdive.paper import Paper
from assay.errors import ReplyError
from assay.evidence.checker import Checker
from assay.evidence.dossier import Holding
from assay.llm.losses import by_cause
from assay.llm.messages import Message
from assay.llm.prompts import Prompt
from assay.llm.routing import Tier
from assay.sources.codebase import Codebase

Reply = TypeVar("Reply", bound=BaseModel)


class Study:
    def __init__(self, context: Context, paper: Holding, codebase: Codebase) -> None:
        self.context = context
        self.paper = Paper(paper)
        self.repository = Repository(codebase)
        self.locator = Locator(self.repository, self.paper)
        self.gaps: set[str] = set()
        """What a model was asked for and did not give. The report names each."""
        self._causes: dict[str, str] = {}

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.paper.dossier)

    def note_gap(self, purpose: str, cause: str) -> None:
        self.gaps.add(purpose)
        self._causes[purpose] = cause

    def give_up_on_models(self, purpose: str, cause: str) -> None:
        """The rest of the run goes by rule."""
        self.note_gap(purpose, cause)
        self.context = replace(self.context, gateway=None)

    def gaps_with_causes(self) -> list[str]:
        return [str(loss) for loss in by_cause((gap, self._causes.get(gap, "")) for gap in self.gaps)]

    @property
    def has_model(self) -> bool:
        return self.context.gateway is not None

    def room(self, tier: Tier, prompt: Prompt, most: int) -> int:
        """Tokens of material to put in a prompt."""
        gateway = self.context.gateway
        return min(most, gateway.room(tier) - prompt.tokens) if gateway else 0

    def ask(self, tier: Tier, messages: list[Message], shape: type[Reply], purpose: str) -> Reply | None:
        """None if there is no model or no usable reply; the stage then does what it can by rule."""
        if self.context.gateway is None:
            return None
        try:
            return self.context.gateway.ask(tier, messages, shape, purpose=purpose)
        except ReplyError as error:
            self.note_gap(purpose, str(error))
            return None
