"""Adding, changing and removing watches."""

from collections.abc import Callable, Mapping
from typing import Any

from sqlmodel import col, delete

from assay.errors import UsageError
from assay.mail.smtp import checked_address
from assay.sources.http import Fetcher
from assay.store.database import Store
from assay.store.tables import SightingRow, WatchRow, now
from assay.watch.listing import listing
from assay.watch.rules import Rule, parse_pattern, parse_size
from assay.watch.sightings import set_baseline

SHORTEST_SEARCH = 3


def parse_changes(**typed: Any) -> dict[str, Any]:
    """A rule's fields from what was typed for them. None leaves a field as it is, and an empty text clears it."""
    parsers: dict[str, Callable[[Any], object]] = {
        "tasks": _parse_tasks,
        "min_size": parse_size,
        "max_size": parse_size,
        "email": str.strip,
    }
    given = {name: value for name, value in typed.items() if value is not None}
    return {name: parsers[name](value) if name in parsers else value for name, value in given.items()}


def set_watch(fetcher: Fetcher, typed: str, changes: Mapping[str, Any]) -> tuple[Rule, int | None]:
    """Changes only the given fields of a watch, or adds it. For a new one, also gives how many repos it found."""
    store, blank = fetcher.store, Rule(pattern=parse_pattern(typed))
    if blank.organisation is None and len(blank.search_term) < SHORTEST_SEARCH:
        raise UsageError(f"{blank.pattern!r} would match most of the Hub. Name an organisation, or more of the model.")
    with store.read() as session:
        known = session.get(WatchRow, blank.key)
    new = WatchRow(key=blank.key, rule=_changed(blank, changes).model_dump(mode="json"), checked_at=now())
    if known is None:
        set_baseline(new, listing(fetcher, blank))  # now, or what appears before the first check would be missed
    with store.write() as session:
        row = session.get(WatchRow, blank.key) or new
        rule = _changed(Rule.model_validate(row.rule), changes)
        row.rule = rule.model_dump(mode="json")
        session.add(row)
    return rule, len(new.baseline or []) if row is new else None


def remove_watch(store: Store, typed: str) -> None:
    """What it has researched stays known, so that watching again does not repeat it."""
    key = parse_pattern(typed).lower()
    with store.write() as session:
        if (row := session.get(WatchRow, key)) is None:
            raise UsageError(f"{typed!r} is not watched. `assay watch list` shows what is.")
        session.delete(row)
        unstarted = col(SightingRow.state) != "taken"
        session.exec(delete(SightingRow).where(col(SightingRow.watch) == key, unstarted))


def _parse_tasks(typed: str) -> list[str]:
    return typed.replace(",", " ").lower().split()


def _changed(rule: Rule, changes: Mapping[str, Any]) -> Rule:
    rule = Rule.model_validate(rule.model_dump() | dict(changes))
    if rule.min_size and rule.max_size and rule.min_size > rule.max_size:
        raise UsageError("The smallest size is larger than the largest, so nothing could match.")
    if rule.email:
        checked_address(rule.email)
    return rule
