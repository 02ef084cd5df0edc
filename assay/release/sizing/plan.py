"""A model's layer plan, and the checks by which code accepts it. The plan points; code counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from pydantic import BaseModel

from assay.release.configs.layers import ATTENTION, FeedForward, Layer, all_known, layers_of, limits_attention
from assay.release.configs.unread import named, unread_keys
from assay.release.configs.view import MOST_LAYERS, ConfigView
from assay.release.sizing.cache import Kept, cache_of
from assay.release.sizing.expressions import Expressions
from assay.release.sizing.model import Count, Planned, Share, Sizing, Statement
from assay.release.sizing.stack import Stored
from assay.release.sizing.stated import printed_figure
from assay.release.sizing.terms import NOTHING, Term, gathered

TENSOR_AGREEMENT = 0.01
WINDOW_KEYS = ("sliding_window", "local_attention", "attention_chunk_size")


class Figure(BaseModel):
    name: str
    printed: str
    place: str


class MixerGroup(BaseModel):
    where: str
    kind: Literal["full", "sliding", "chunked", "linear", "state-space", "convolution", "none"]
    window: str
    cached: str
    shares_cache: bool
    weights: str


class BlockGroup(BaseModel):
    where: str
    always_used: str
    one_expert: str
    experts: str
    experts_per_token: str


class LayerPlan(BaseModel):
    """prompts/layer_plan.md describes the fields."""

    can_tell: bool
    figures: list[Figure]
    depth: str
    mixers: list[MixerGroup]
    blocks: list[BlockGroup]
    embeddings: str
    lookup_tables: str
    encoders: str
    makers_total: str
    no_effect_on_cache: list[str]
    places: list[str]


@dataclass(frozen=True)
class Grounds:
    """What a plan is checked against."""

    view: ConfigView
    sizing: Sizing
    """As code alone settled it."""
    stored: Mapping[int, Stored]
    places: Mapping[str, str]
    """The passages and lines of code that the model was shown, by id."""


Group = TypeVar("Group", MixerGroup, BlockGroup)


def accept(plan: LayerPlan, grounds: Grounds) -> Planned:
    """Raises ValueError with the first fault, in words for the model."""
    view = grounds.view
    places = tuple(dict.fromkeys([*plan.places, *(figure.place for figure in plan.figures)]))
    if missing := [place for place in places if place not in grounds.places]:
        raise ValueError(f"no passage or line has the id {named(missing)}")
    figures = {figure.name: _read(figure, grounds) for figure in plan.figures}
    # The makers' total is what the count is checked against, so it cannot be a term of that count.
    totals = {total.value for total in (figures.get(plan.makers_total), grounds.sizing.stated("total")) if total}
    terms = {name: figure.value for name, figure in figures.items() if figure.value not in totals}
    expressions = Expressions(terms | view.leaves)
    depth = expressions.amount(plan.depth).value
    if not 0 < depth <= MOST_LAYERS or depth != (len(grounds.sizing.layers) or depth):
        raise ValueError(f"`depth` gives {depth}, which is not the config's number of layers")
    mixers, blocks = _spread(plan.mixers, depth, expressions), _spread(plan.blocks, depth, expressions)
    layers = [Layer(i, mixers[i].kind, _block_kind(blocks[i]), mixers[i].shares_cache) for i in range(depth)]
    kept = [_kept(group, index, expressions) for index, group in enumerate(mixers)]
    cache_keys = tuple(name for name in expressions.used if name in view.leaves)
    _check_layers(layers, kept, grounds)
    count, encoders = _count(plan, mixers, blocks, expressions)
    _check_keys(plan, layers, expressions, view)
    _check_count(count.total, encoders, figures.get(plan.makers_total), grounds.sizing)
    keys = tuple(name for name in expressions.used if name in view.leaves)
    return Planned(
        layers=layers,
        count=count.model_copy(update={"keys": keys}),
        is_whole=bool(encoders or not view.encoders),
        cache=cache_of(kept, cache_keys),
        places=places,
    )


def _read(figure: Figure, grounds: Grounds) -> Statement:
    if not (read := printed_figure(figure.printed, grounds.places[figure.place], figure.place)):
        raise ValueError(f"{figure.place} does not print the number `{figure.printed}`")
    return read


def _spread(groups: Sequence[Group], depth: int, expressions: Expressions) -> list[Group]:
    """Each layer's group."""
    spread = []
    for index in range(depth):
        fitting = [group for group in groups if expressions.holds(group.where, index)]
        if len(fitting) != 1:
            conditions = named(group.where for group in groups)
            raise ValueError(f"layer {index} meets {len(fitting)} of the conditions {conditions}, and must meet one")
        spread += fitting
    return spread


def _block_kind(group: BlockGroup) -> FeedForward:
    return "experts" if group.one_expert else "dense" if group.always_used else "none"


def _kept(group: MixerGroup, index: int, expressions: Expressions) -> Kept:
    if group.kind == "none" or group.shares_cache:
        return Kept()
    if group.kind not in ATTENTION:
        return Kept(state=None)
    cached, window = expressions.amount(group.cached, index), expressions.amount(group.window, index).value
    if not cached or bool(window) == (group.kind == "full"):
        raise ValueError("every attention layer needs `cached`, and those that are not full need a `window`")
    return Kept(per_window_token=cached, window=window) if window else Kept(per_token=cached)


def _check_layers(layers: list[Layer], kept: list[Kept], grounds: Grounds) -> None:
    """Windows and shared caches change no count, so they are held against all else that is known."""
    for ours, theirs in zip(grounds.sizing.layers, layers, strict=False):
        if ours.mixer not in ("unknown", theirs.mixer) or (ours.shares_cache and not theirs.shares_cache):
            sharing = " that shares a cache" if ours.shares_cache else ""
            raise ValueError(f"the config or the tensors show that layer {ours.index} is a {ours.mixer} one{sharing}")
    for index, stored in grounds.stored.items():
        cached = kept[index].per_token.value + kept[index].per_window_token.value
        if cached and stored.plain and cached < stored.cached:
            raise ValueError(f"the key and value tensors of layer {index} give {stored.cached} values, not {cached}")
    if not any(item.per_token or item.window for item in kept) and any(layer.shares_cache for layer in layers):
        raise ValueError("layers share a cache that no layer keeps")


def _check_keys(plan: LayerPlan, layers: list[Layer], expressions: Expressions, view: ConfigView) -> None:
    open_keys = unread_keys(view, "shapes", "layout")
    if limits_attention(view) and not any(layer.mixer in ("sliding", "chunked") for layer in layers):
        open_keys += view.keys_of(*WINDOW_KEYS)
    if passed_over := [key for key in open_keys if key not in expressions.used and key not in plan.no_effect_on_cache]:
        raise ValueError(f"use these keys, or list them in `no_effect_on_cache`: {', '.join(passed_over)}")
    if not plan.places and (plan.no_effect_on_cache or not all_known(layers_of(view))):
        raise ValueError("`places` must name the passages or lines that show what the config's own keys mean")


def _count(
    plan: LayerPlan, mixers: list[MixerGroup], blocks: list[BlockGroup], expressions: Expressions
) -> tuple[Count, int]:
    """The count, and how much of it is in encoders."""
    always: list[Term] = [expressions.amount(plan.embeddings)]
    always += [expressions.amount(group.weights, index) for index, group in enumerate(mixers)]
    routed, chosen = [], []
    for index, group in enumerate(blocks):
        expert, experts, used = (
            expressions.amount(text, index) for text in (group.one_expert, group.experts, group.experts_per_token)
        )
        if expert and not 0 < used.value <= experts.value:
            raise ValueError("`experts_per_token` must be between 1 and `experts`")
        always.append(expressions.amount(group.always_used, index))
        routed.append(experts * expert)
        chosen.append(used * expert)
    tables, encoders = expressions.amount(plan.lookup_tables), expressions.amount(plan.encoders)
    total = gathered([*always, *routed, tables, encoders])
    # Makers do not agree on how much of a lookup table is active.
    active = NOTHING if tables else gathered([*always, *chosen]) if any(routed) else total
    whole = Share(count=total.value, formula=total.text)
    return Count(components={"other": whole}, active=active.value or None, active_formula=active.text), encoders.value


def _check_count(total: int, encoders: int, pointed_at: Statement | None, sizing: Sizing) -> None:
    if sizing.basis == "tensors" and sizing.count and sizing.count.itemised:
        counted = sizing.count.total - sizing.count.of("encoders")
        if abs(total - encoders - counted) > TENSOR_AGREEMENT * counted:
            raise ValueError(
                f"without encoders the plan gives {total - encoders:,} parameters, the tensors {counted:,}"
            )
        return
    found = sizing.stated("total")
    stated = found if found and (found.evidence or not pointed_at) else pointed_at
    if not stated:
        raise ValueError("`makers_total` must name the figure that gives this model's parameters")
    if not (stated.matches(total) or stated.matches(total - encoders)):
        raise ValueError(f"the plan gives {total:,} parameters, and the makers {stated.printed}")
