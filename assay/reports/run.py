"""One run of any kind of report. All that it knows is in the store, so any process can open it."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel

from assay.context import Context
from assay.llm.estimate import Tokens
from assay.llm.losses import Loss, by_cause, losses_in
from assay.llm.routing import Tier
from assay.store.calls import Usage
from assay.store.journal import Journal
from assay.store.runs import find_run
from assay.store.stages import Stage, get_stage, put_stage, stage_digests

Options = TypeVar("Options", bound=BaseModel)
Value = TypeVar("Value")

_stages_read: ContextVar[set[str] | None] = ContextVar("stages_read", default=None)
"""By the derived value that is being built."""


class MissingStageError(LookupError):
    """A flow asked for a result before the task that makes it had ended."""


class Finished(BaseModel):
    """How a run ended."""

    run_id: str
    path: Path
    """The file that a reader opens."""
    gaps: list[str]
    """What faults left undone, and why."""
    usage: Usage
    placement: str = ""
    """What became of the report that was in the folder."""


class _Built(NamedTuple):
    value: Any
    digests: dict[str, str | None]
    """Of the stages that it was built from. None for one that had no result."""


class Run(Generic[Options]):
    """Each kind of report subclasses it. Safe to share between threads."""

    kind: ClassVar[str]
    steps: ClassVar[tuple[str, ...]]
    """In order, for the progress bar."""
    kept: ClassVar[tuple[Stage[Any], ...]] = ()
    """The stages that a retry starts from. The memo makes the others again."""
    usual_tokens: ClassVar[tuple[tuple[Tier, Tokens], ...]] = ()
    """What a full report has been measured to take, for the estimate."""
    options_shape: type[Options]

    def __init__(self, context: Context, run_id: str) -> None:
        self.context, self.store, self.id = context, context.store, run_id
        self.options = self.options_shape.model_validate(find_run(self.store, run_id).options)
        self.journal = Journal(self.store, run_id)
        self._built: dict[str, _Built] = {}
        self._building = threading.RLock()

    def put(self, stage: Stage[Value], value: Value) -> Value:
        put_stage(self.store, self.id, stage, value)
        return value

    def find(self, stage: Stage[Value]) -> Value | None:
        self._rests_on(stage.name)
        return get_stage(self.store, self.id, stage)

    def get(self, stage: Stage[Value]) -> Value:
        if (value := self.find(stage)) is None:
            raise MissingStageError(f"The stage {stage.name} of run {self.id} has not run.")
        return value

    def losses(self) -> list[Loss]:
        """What faults left undone, in any process. They make the run Partial."""
        return by_cause(losses_in(self.journal))

    @cached_property
    def without_models(self) -> Self:
        """The same run, for doing a stage by rule."""
        return type(self)(replace(self.context, gateway=None), self.id)

    def _rests_on(self, *names: str) -> None:
        if (read := _stages_read.get()) is not None:
            read.update(names)

    def _current(self, name: str, build: Callable[[Any], Value]) -> Value:
        with self._building:
            digests, built = stage_digests(self.store, self.id), self._built.get(name)
            if built is None or any(digests.get(stage) != digest for stage, digest in built.digests.items()):
                read: set[str] = set()
                outer = _stages_read.set(read)
                try:
                    built = self._built[name] = _Built(build(self), {})
                finally:
                    _stages_read.reset(outer)
                built.digests.update({stage: digests.get(stage) for stage in read})
        self._rests_on(*built.digests)
        value: Value = built.value
        return value


class derived(Generic[Value]):  # noqa: N801  (it is used as `property` is)
    """A property of a run that is costly to build, such as a dossier or a checker.

    It is built once a process, and again if a stage that it read has changed. So it does not matter who asks first.
    """

    def __init__(self, build: Callable[[Any], Value]) -> None:
        self._build, self.__doc__ = build, build.__doc__

    def __get__(self, run: Run[Any], owner: type | None = None) -> Value:
        return run._current(self._build.__name__, self._build)
