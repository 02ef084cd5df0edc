"""Peers from other organisations: the baselines in the release's own tables, each with its own card."""

import re
from collections import Counter
from functools import partial

from assay.context import Context
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.scores import table_of
from assay.release.gathering.identity import maker_words, same_release, split_remarks
from assay.release.gathering.model import Gathered, absent, gather
from assay.release.repos import pin_repo
from assay.release.scope import Scope
from assay.sources import hub
from assay.sources.http import Fetcher, RefusedError
from assay.sources.model_ids import ModelRef
from assay.sources.model_names import parse_name

MOST_PEERS = 5
MOST_LOOKED_UP = 12
LISTED = 100


def competitors(context: Context, scope: Scope, dossier: Dossier) -> Gathered:
    names = _baselines(dossier)[:MOST_LOOKED_UP]
    if not names:
        return absent(f"The tables of {scope.release.id} name no model from another organisation.")
    found = gather({f"The card of {name}": partial(_peer, context, scope, name) for name in names})
    found.holdings = found.holdings[:MOST_PEERS]
    return found


def _baselines(dossier: Dossier) -> list[str]:
    """The most compared first. Tuned models come before base ones, because they are what people choose between."""
    own = tuple(f"{holding.alias}." for holding in dossier.about(dossier.model_id))
    # A paper about a family also compares its other sizes, with models of another class.
    tables = {table_of(score) for score in dossier.scores if score.whose == "own" and score.evidence.startswith(own)}
    weights: Counter[str] = Counter()
    for score in dossier.scores:
        if score.whose == "baseline" and table_of(score) in tables:
            weights[split_remarks(score.model)[0]] += 1 if "base" in score.setting else 10
    distinct: dict[object, str] = {}
    for name, _ in weights.most_common():
        parsed = parse_name(name)
        distinct.setdefault((parsed.family, parsed.series, parsed.version, parsed.size, parsed.tier), name)
    return list(distinct.values())


def _peer(context: Context, scope: Scope, name: str) -> Gathered:
    listed = _on_the_hub(context.fetcher, name)
    if listed and listed.organisation.lower() == scope.release.organisation.lower():
        return Gathered()
    repo = pin_repo(context.fetcher, ModelRef(listed.id), allow_gated=True) if listed else None
    if not (repo and repo.card and (repo.config or repo.gated or repo.pipeline_tag)):
        return absent(f"The baseline {name.rstrip('.')} has no card of its own on the Hub.")
    alias = "peer-" + re.sub(r"[^a-z0-9]+", "-", repo.name.lower()).strip("-")
    card = repo.read_card(context.store)
    return Gathered(holdings=[Holding(alias=alias, role="card", subject=repo.id, source=repo.card, document=card)])


def _on_the_hub(fetcher: Fetcher, name: str) -> hub.Listed | None:
    """Anyone can upload a repo under a famous name, so it must also be the makers' own."""
    wanted = parse_name(name)
    if not wanted.family:
        return None
    family = _search(fetcher, wanted.family)
    makers = {listed.organisation for listed in family if parse_name(listed.id).family.endswith(wanted.family)}
    leading = next((listed.organisation for listed in family if listed.organisation in makers), None)
    matches = _matching(name, family, leading)
    if not matches and len(family) == LISTED:  # the family has more repos than one listing shows
        matches = _matching(name, _search(fetcher, "-".join(name.split()).strip(".")), leading)
    preferred = [wanted.variant, ""] if wanted.variant else ["instruct", ""]
    fitting = [listed for listed in matches if parse_name(listed.id).variant in preferred]
    return min(fitting, key=lambda listed: preferred.index(parse_name(listed.id).variant), default=None)


def _search(fetcher: Fetcher, text: str) -> list[hub.Listed]:
    try:
        return hub.list_models(fetcher, search=text, most=LISTED)
    except RefusedError:
        return []


def _matching(name: str, listing: list[hub.Listed], leading: str | None) -> list[hub.Listed]:
    brand = parse_name(name).family.split("-")[0]
    return [
        listed
        for listed in listing
        if (listed.organisation == leading or brand in maker_words(f"{listed.organisation}/"))
        and not parse_name(listed.id).is_copy
        and same_release(name, listed.id, listed.created)
    ]
