"""Model replies, and what was paid for them."""

from typing import Any

from pydantic import BaseModel
from sqlmodel import col, func, select

from assay.store.database import Store
from assay.store.tables import CallRow, ReplyRow


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    known_cost: float = 0.0
    unpriced_calls: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def cost_usd(self) -> float | None:
        """None if any call's price is unknown."""
        return None if self.unpriced_calls else round(self.known_cost, 6)


def stored_reply(store: Store, request_hash: str) -> ReplyRow | None:
    with store.read() as session:
        return session.get(ReplyRow, request_hash)


def record_call(store: Store, reply: ReplyRow | None, call: CallRow) -> None:
    with store.write() as session:
        if reply:
            session.merge(reply)
        session.add(call)


def usage_of(store: Store, run_id: str) -> Usage:
    return usage_where(store, col(CallRow.run_id) == run_id)


def usage_by_model(store: Store, run_id: str) -> dict[str, Usage]:
    of_run = col(CallRow.run_id) == run_id
    with store.read() as session:
        models = sorted(session.exec(select(CallRow.model).where(of_run).distinct()))
    return {model: usage_where(store, of_run & (col(CallRow.model) == model)) for model in models}


def usage_where(store: Store, condition: Any) -> Usage:
    sums = (func.coalesce(func.sum(c), 0) for c in (CallRow.input_tokens, CallRow.output_tokens, CallRow.cost_usd))
    columns: list[Any] = [func.count(), func.count(col(CallRow.cost_usd)), *sums]
    with store.read() as session:
        calls, priced, tokens_in, tokens_out, cost = session.exec(select(*columns).where(condition)).one()
    return Usage(
        calls=calls, input_tokens=tokens_in, output_tokens=tokens_out, known_cost=cost, unpriced_calls=calls - priced
    )
