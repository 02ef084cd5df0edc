"""What the stages of a run hand to each other, typed."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, TypeVar, cast

from pydantic import TypeAdapter
from sqlmodel import col, delete, select

from assay.store.database import Store
from assay.store.tables import BriefRow, StageRow

Value = TypeVar("Value")

BRIEFS = "briefs"
"""Stands for all of a run's briefs in `stage_digests`."""


@dataclass(frozen=True)
class Stage(Generic[Value]):
    """Names one result of a run, and says what type it has."""

    name: str
    shape: type[Value]

    @property
    def adapter(self) -> TypeAdapter[Value]:
        return _adapter(cast(Any, self.shape))

    def of(self, piece: str | int) -> "Stage[Value]":
        """For a stage that is mapped: the result of one section, shard or innovation."""
        return replace(self, name=f"{self.name}:{piece}")


def put_stage(store: Store, run_id: str, stage: Stage[Value], value: Value) -> None:
    text = stage.adapter.dump_json(value).decode()
    with store.write() as session:
        session.merge(StageRow(run_id=run_id, name=stage.name, value=text, digest=digest_of(text)))


def get_stage(store: Store, run_id: str, stage: Stage[Value]) -> Value | None:
    with store.read() as session:
        row = session.get(StageRow, (run_id, stage.name))
    return stage.adapter.validate_json(row.value) if row else None


def stage_digests(store: Store, run_id: str) -> dict[str, str]:
    """By stage name. It tells what has changed without reading the results, which are large."""
    with store.read() as session:
        stages = session.exec(select(StageRow.name, StageRow.digest).where(StageRow.run_id == run_id)).all()
        briefs = session.exec(select(BriefRow.cluster, BriefRow.digest).where(BriefRow.run_id == run_id)).all()
    return dict(stages) | {BRIEFS: repr(sorted(briefs))}


def drop_stages(store: Store, run_id: str, keep: Iterable[Stage[Any]] = ()) -> None:
    """Stages are large, and the memo can make them again."""
    kept = [stage.name for stage in keep]
    with store.write() as session:
        session.exec(delete(StageRow).where(col(StageRow.run_id) == run_id, col(StageRow.name).not_in(kept)))


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
