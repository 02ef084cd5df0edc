"""Asks a model for a layer plan, where code could not settle an architecture by itself."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate

from assay.context import Context
from assay.documents.text import decode
from assay.errors import FetchError, NotFoundError, ReplyError, UnreadableError
from assay.evidence.dossier import Dossier
from assay.llm.messages import estimate_tokens
from assay.llm.prompts import Prompt
from assay.release.configs.layers import all_known
from assay.release.configs.unread import unread_keys
from assay.release.configs.view import ConfigView
from assay.release.configs.vocabulary import is_bookkeeping
from assay.release.repos import Repo
from assay.release.sizing import Published, Sizing
from assay.release.sizing.measure import layers_in
from assay.release.sizing.model import Planned
from assay.release.sizing.plan import Grounds, LayerPlan, accept
from assay.sources import hub
from assay.sources.local import read_file

MOST_TOKENS = 30_000
PASSAGE_SHARE = 0.3
MOST_FILES = 3
LINES_TO_A_PLACE = 25
LONGEST_VALUE = 3000
TOPICS = ("layer", "attention", "param", "expert", "window", "head", "cache", "encoder", "embedding", "hybrid")
_PROMPT = Prompt("assay.release", "layer_plan", "model", "config", "open", "passages", "code")


def needs_plan(sizing: Sizing, view: ConfigView) -> bool:
    """Only a model that generates text has the layers and cache that a plan describes."""
    if not sizing.keeps_cache:
        return False
    lacks_active = view.count("n_routed_experts") > 1 and not sizing.active
    return not (all_known(sizing.layers) and sizing.cache and sizing.total) or lacks_active


def ask_for_plan(
    context: Context, repo: Repo, published: Published, sizing: Sizing, dossier: Dossier
) -> Planned | None:
    """None if the model cannot tell, or gives no plan that passes the checks."""
    if not (gateway := context.gateway):
        return None
    view = ConfigView(repo.config_values)
    config = "\n".join(
        f"{key}: {json.dumps(value)[:LONGEST_VALUE]}" for key, value in view.leaves.items() if not is_bookkeeping(key)
    )
    room = min(gateway.room("strong"), MOST_TOKENS) - _PROMPT.tokens - 2 * estimate_tokens(config)
    code = _within(_code(context, repo), room * (1 - PASSAGE_SHARE))
    passages = _within(_passages(dossier, repo.id), room * PASSAGE_SHARE)
    grounds = Grounds(view, sizing, layers_in(published, view), passages | code)
    messages = _PROMPT(
        model=repo.id,
        config=config,
        open="\n".join(unread_keys(view, "shapes", "layout")),
        passages=_listed(passages),
        code=_listed(code),
    )

    def check(plan: LayerPlan) -> None:
        if plan.can_tell:
            accept(plan, grounds)

    try:
        plan = gateway.ask("strong", messages, LayerPlan, purpose="plan the layers", validate=check)
    except ReplyError:
        return None
    if not plan.can_tell:
        return None
    planned = accept(plan, grounds)
    return planned.model_copy(update={"passages": tuple(place for place in planned.places if place in passages)})


def _passages(dossier: Dossier, model_id: str) -> list[tuple[str, str]]:
    """The makers' passages and tables, those that touch most on architecture first."""
    held = [item for holding in dossier.about(model_id, "card", "paper") for item in holding.evidence()]
    hits = {item.id: sum(topic in item.text.lower() for topic in TOPICS) for item in held}
    telling = [item for item in held if item.kind in ("passage", "table") and hits[item.id]]
    return [(item.id, item.text) for item in sorted(telling, key=lambda item: -hits[item.id] - (item.source == "card"))]


def _code(context: Context, repo: Repo) -> Iterator[tuple[str, str]]:
    """The repo's modelling code, as text. It is never run."""
    paths = [path for path in repo.files if path.endswith(".py") and path.rpartition("/")[2].startswith("model")]
    for path in sorted(paths, key=lambda path: (len(path), path))[:MOST_FILES]:
        try:
            if repo.folder:
                content = read_file(repo.folder / path)
            else:
                content = hub.fetch_file(context.fetcher, repo.id, repo.revision, path).content
            lines = decode(content).splitlines()
        except (FetchError, NotFoundError, UnreadableError):
            continue
        # An id for every line would take as much room as the code.
        for start in range(0, len(lines), LINES_TO_A_PLACE):
            kept = [line for line in lines[start : start + LINES_TO_A_PLACE] if line.strip()[:1] not in ("", "#")]
            yield f"{path}:{start + 1}", "\n" + "\n".join(kept)


def _within(places: Iterable[tuple[str, str]], room: float) -> dict[str, str]:
    listed = list(places)
    spent = accumulate(estimate_tokens(f"[{name}] {text}") for name, text in listed)
    return {name: text for (name, text), tokens in zip(listed, spent, strict=True) if tokens <= room}


def _listed(places: dict[str, str]) -> str:
    return "\n".join(f"[{name}] {text}" for name, text in places.items())
