"""What a run is likely to cost, told before it spends."""

from collections.abc import Sequence
from typing import NamedTuple

from assay.llm.gateway import Gateway
from assay.llm.routing import Tier


class Tokens(NamedTuple):
    sent: int
    received: int


def estimate(gateway: Gateway, usual: Sequence[tuple[Tier, Tokens]]) -> str:
    costs = [gateway.abilities(tier).cost(*tokens) for tier, tokens in usual]
    price = "at an unknown price" if None in costs else f"or ${sum(filter(None, costs)):.2f}"
    size = round(sum(sum(tokens) for _, tokens in usual), -4)
    return f"a full report takes about {size:,} tokens, {price}; thinking adds to that, and stored replies are free"
