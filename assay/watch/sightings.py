"""Compares the Hub's listing with the repos already seen.

Dates are no guide, since a repo is made long before it is public. Nor are names, which change: a repo is known by the
Hub's `_id`, and by its name only where that is missing.

A new repo is `skipped` (a copy), `filtered` or `waiting` (both judged again at every check), `grouped` under a
sibling, `due`, or `taken` by a run.
"""

import re
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, select

from assay.errors import AssayError, NotFoundError
from assay.release.repos import pin_repo
from assay.sources.http import Fetcher
from assay.sources.hub import Listed
from assay.sources.model_ids import ModelRef
from assay.sources.model_names import parse_name
from assay.store.tables import SightingRow, WatchRow
from assay.watch.listing import hub_id_of, listing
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
            listed = _listing_with_ids(fetcher, watch, rule)
        except AssayError as failure:
            error = str(failure)
        new = _new_repos(fetcher, watch.key, listed, error, at)
        found += [_judge(fetcher, rule, key, repo, at) for key, repo in new.items()]
    with fetcher.store.write() as session:
        for sighting in sorted(found, key=lambda row: row.state == "waiting"):  # it says more than `filtered`
            known = session.get(SightingRow, sighting.key)
            watched = session.get(WatchRow, sighting.watch)
            if watched and (known is None or known.state in UNSETTLED):
                session.merge(sighting)
        _group(session)


def set_baseline(watch: WatchRow, listed: list[Listed]) -> None:
    watch.baseline = sorted(repo.id.lower() for repo in listed)
    watch.hub_ids = {repo.id.lower(): repo.hub_id for repo in listed}


def _listing_with_ids(fetcher: Fetcher, watch: WatchRow, rule: Rule) -> list[Listed]:
    """Also finds the `_id` of each repo that the watch knows by name alone, which may have been renamed since."""
    listed = listing(fetcher, rule)
    ids = {repo.id.lower(): repo.hub_id for repo in listed}
    if not any(ids.values()):
        return listed
    unidentified = select(SightingRow).where(SightingRow.watch == watch.key, col(SightingRow.hub_id).is_(None))
    with fetcher.store.read() as session:
        sighted = {row.model_id.lower() for row in session.exec(unidentified)}
    unknown = [name for name in watch.baseline or [] if name not in (watch.hub_ids or {})]
    ids |= {name: hub_id_of(fetcher, name) for name in {*unknown, *sighted} - ids.keys()}
    with fetcher.store.write() as session:
        if unknown and (row := session.get(WatchRow, watch.key)):
            row.hub_ids = {name: ids[name] for name in unknown} | (row.hub_ids or {})
        for sighting in session.exec(unidentified):
            sighting.hub_id = ids.get(sighting.model_id.lower())
    return listed


def _new_repos(
    fetcher: Fetcher, key: str, listed: list[Listed] | None, error: str | None, at: datetime
) -> dict[str, Listed]:
    """Records the check, and gives the repos to judge, by the key of their sighting."""
    with fetcher.store.write() as session:
        if (watch := session.get(WatchRow, key)) is None:
            return {}
        watch.checked_at, watch.error = at, error
        if listed is None:
            return {}
        if watch.baseline is None:  # it was added when that was left to the first check
            set_baseline(watch, listed)
        rows = session.exec(select(SightingRow)).all()
        by_id = {row.hub_id: row for row in rows if row.hub_id}
        by_name = {row.model_id.lower(): row for row in rows}
        new = {}
        for repo in _outside_baselines(session, watch, listed):
            row, namesake = by_id.get(repo.hub_id or ""), by_name.get(repo.id.lower())
            if row is None and namesake and not (namesake.hub_id and repo.hub_id):
                row = namesake
            if row:
                row.model_id = repo.id
            if row is None or row.state in UNSETTLED:
                new[row.key if row else repo.hub_id or repo.id.lower()] = repo
    return new


def _outside_baselines(session: Session, watch: WatchRow, listed: list[Listed]) -> list[Listed]:
    """Another watch's baseline counts only for a repo that has moved: it may be younger than this watch's."""
    names, ids = set(watch.baseline or []), watch.hub_ids or {}
    own = set(ids.values())
    former = {hub_id: name for row in session.exec(select(WatchRow)) for name, hub_id in (row.hub_ids or {}).items()}

    def is_old(repo: Listed) -> bool:
        name = repo.id.lower()
        if repo.hub_id is None or (name in names and not ids.get(name)):
            return name in names
        return repo.hub_id in own or former.get(repo.hub_id, name) != name

    return [repo for repo in listed if not is_old(repo)]


def _judge(fetcher: Fetcher, rule: Rule, key: str, listed: Listed, at: datetime) -> SightingRow:
    name = parse_name(listed.id)

    def sighting(state: str, detail: str = "", size: float | None = name.size) -> SightingRow:
        where: dict[str, Any] = {"key": key, "model_id": listed.id, "hub_id": listed.hub_id, "watch": rule.key}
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
    return name.variant == "base", -(row.size or 0), not name.variant, len(row.model_id), row.model_id.lower()


def _release(row: SightingRow) -> tuple[object, ...]:
    """What is left of a name without its size and its stage of training."""
    name = parse_name(row.model_id)
    words = [word for word in name.extras if not re.match(r"\d", word)]
    owner = row.model_id.lower().partition("/")[0]
    return owner, name.family, name.series, name.version, name.update, name.specialities, name.preview, words
