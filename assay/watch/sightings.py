"""Compares the Hub's listing with the ids already seen. Dates are no guide: a repo is made long before it is public.

A new repo is `skipped` (a copy), `filtered` or `waiting` (both judged again at every check), `grouped` under a
sibling, `due`, or `taken` by a run.
"""

import re
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from assay.errors import AssayError, NotFoundError
from assay.release.repos import pin_repo
from assay.sources.http import Fetcher
from assay.sources.hub import Listed, list_models
from assay.sources.model_ids import ModelRef
from assay.sources.model_names import parse_name
from assay.store.tables import SightingRow, WatchRow
from assay.watch.rules import Rule, size_text

UNSETTLED = ("filtered", "waiting")
TOGETHER = timedelta(days=2)
"""Sizes of one version that appear within this long are one release."""


def survey(fetcher: Fetcher, watches: list[WatchRow], at: datetime) -> None:
    """Brings the sightings up to date. A watch whose listing fails records the error and changes nothing."""
    found: list[SightingRow] = []
    for watch in watches:
        rule, listed, error = Rule.model_validate(watch.rule), None, None
        try:
            listed = [repo for repo in _listing(fetcher, rule) if rule.names(repo.id)]
        except AssayError as failure:
            error = str(failure)
        found += [_judge(fetcher, rule, repo, at) for repo in _new_repos(fetcher, watch.key, listed, error, at)]
    with fetcher.store.write() as session:
        for sighting in sorted(found, key=lambda row: row.state == "waiting"):  # it says more than `filtered`
            known = session.get(SightingRow, sighting.key)
            watched = session.get(WatchRow, sighting.watch)
            if watched and (known is None or known.state in UNSETTLED):
                session.merge(sighting)
        _group(session)


def _listing(fetcher: Fetcher, rule: Rule) -> list[Listed]:
    if rule.organisation is None:
        return list_models(fetcher, search=rule.search_term)
    if listed := list_models(fetcher, author=rule.organisation):
        return listed
    # The Hub lists an author only under its exact spelling. Its search ignores case.
    owners = {repo.organisation for repo in list_models(fetcher, search=f"{rule.organisation}/", most=100)}
    spelled = next((owner for owner in owners if owner.lower() == rule.organisation.lower()), None)
    return list_models(fetcher, author=spelled) if spelled else []


def _new_repos(
    fetcher: Fetcher, key: str, listed: list[Listed] | None, error: str | None, at: datetime
) -> list[Listed]:
    """Records the check. The first one that succeeds sets the baseline."""
    with fetcher.store.write() as session:
        if (watch := session.get(WatchRow, key)) is None:
            return []
        watch.checked_at, watch.error = at, error
        if listed is None:
            return []
        if watch.baseline is None:
            watch.baseline = sorted(repo.id.lower() for repo in listed)
        settled = session.exec(select(SightingRow.key).where(col(SightingRow.state).not_in(UNSETTLED)))
        seen = {*watch.baseline, *settled}
    return [repo for repo in listed if repo.id.lower() not in seen]


def _judge(fetcher: Fetcher, rule: Rule, listed: Listed, at: datetime) -> SightingRow:
    name = parse_name(listed.id)

    def sighting(state: str, detail: str = "", size: float | None = name.size) -> SightingRow:
        where = {"key": listed.id.lower(), "model_id": listed.id, "watch": rule.key}
        return SightingRow(**where, state=state, detail=detail, size=size, seen_at=at)

    if listed.is_copy or _quantises_own(listed):
        return sighting("skipped", "a quantisation or another format")
    if name.accessory or listed.base_relation == "adapter":
        return sighting("skipped", "an accessory of another model")
    if misfit := _misfit(rule, listed) or (name.size and _wrong_size(rule, name.size)):
        return sighting("filtered", misfit)
    try:
        repo = pin_repo(fetcher, ModelRef(listed.id))
    except NotFoundError as closed:
        return sighting("waiting", str(closed))
    except AssayError as error:
        return sighting("waiting", f"It could not be checked. {error}")
    if repo.card is None and repo.config is None:
        return sighting("waiting", "the repo is still empty")
    size = name.size or (repo.safetensors or {}).get("total") or (repo.gguf or {}).get("total")
    if size and (misfit := _wrong_size(rule, size)):
        return sighting("filtered", misfit, size)
    return sighting("due", size=size)


def _quantises_own(listed: Listed) -> bool:
    """Marked as quantised, and named as its base with something added."""
    extends = any(listed.id.lower().startswith(f"{base.lower()}-") for base in listed.base_model)
    return listed.base_relation == "quantized" and extends and bool(parse_name(listed.id).extras)


def _misfit(rule: Rule, listed: Listed) -> str:
    if rule.tasks and listed.pipeline_tag not in rule.tasks:
        return f"its task is {listed.pipeline_tag or 'not stated'}"
    return f"it has {listed.likes} of {rule.min_likes} likes" if listed.likes < rule.min_likes else ""


def _wrong_size(rule: Rule, size: float) -> str:
    fits = (rule.min_size or 0) <= size <= (rule.max_size or size)
    return "" if fits else f"it has {size_text(size)} parameters"


def _group(session: Session) -> None:
    """The largest tuned model leads, unless a sibling's run has begun."""
    rows = session.exec(select(SightingRow).where(col(SightingRow.state).in_(("due", "taken")))).all()
    leads = [row for row in rows if row.state == "taken"]
    for row in sorted((row for row in rows if row.state == "due"), key=_precedence):
        siblings = (lead for lead in leads if _release(lead) == _release(row))
        if (lead := next((one for one in siblings if abs(one.seen_at - row.seen_at) <= TOGETHER), None)) is None:
            leads.append(row)
            continue
        for member in [row, *session.exec(select(SightingRow).where(SightingRow.lead == row.key))]:
            member.state, member.lead, member.detail = "grouped", lead.key, f"with {lead.model_id}"


def _precedence(row: SightingRow) -> tuple[object, ...]:
    name = parse_name(row.model_id)
    return name.variant == "base", -(row.size or 0), not name.variant, len(row.key), row.key


def _release(row: SightingRow) -> tuple[object, ...]:
    """What is left of a name without its size and its stage of training."""
    name = parse_name(row.model_id)
    words = [word for word in name.extras if not re.match(r"\d", word)]
    owner = row.key.partition("/")[0]
    return owner, name.family, name.series, name.version, name.update, name.specialities, name.preview, words
