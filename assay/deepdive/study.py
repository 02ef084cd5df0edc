"""One paper and one codebase, open and searchable: what every stage works on."""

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
from assay.llm.losses import by_cause, losses_in, note_loss
from assay.llm.messages import Message
from assay.llm.prompts import Prompt
from assay.llm.routing import Tier
from assay.sources.codebase import Codebase
from assay.store.journal import Journal

Reply = TypeVar("Reply", bound=BaseModel)


class Study:
    def __init__(self, context: Context, paper: Holding, codebase: Codebase, journal: Journal | None = None) -> None:
        self.context = context
        self.paper = Paper(paper)
        self.repository = Repository(codebase)
        self.locator = Locator(self.repository, self.paper)
        self._journal = journal or (context.gateway.journal if context.gateway else None)

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.paper.dossier)

    def note_gap(self, purpose: str, cause: str) -> None:
        if self._journal:
            note_loss(self._journal, purpose, cause)

    @property
    def gaps(self) -> frozenset[str]:
        """What a model was asked for and did not give, in any of the run's processes. The report names each."""
        return frozenset(purpose for purpose, _ in self._losses())

    def gaps_with_causes(self) -> list[str]:
        return [str(loss) for loss in by_cause(self._losses())]

    def _losses(self) -> list[tuple[str, str]]:
        return losses_in(self._journal) if self._journal else []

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
