"""Citations as a reader sees them: `1 §2.2, Table 9; 2 L42; c4` is three places in two sources, and a calculation."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from assay.render.citations import Place

EXHIBIT, KEY = r"(?:Table|Figure|Fig\.|Eq\.) [A-Z\d][A-Za-z\d.]*", r"[a-z][a-z\d]*(?:_[a-z\d]+)+"
LOCATOR = rf"{EXHIBIT}|{KEY}|L\d+|p\. \d+|§[\w.]+(?: \w+){{0,2}}"
# The forms of `Evidence.place`, which is all that a stored report keeps of a place. The most exact comes first.
SHORTENINGS = (
    (re.compile(rf"^({EXHIBIT})(?:,|$)"), r"\1"),
    (re.compile(r"(?:^|, )line (\d+)$"), r"L\1"),
    (re.compile(r"^(§(?:\d+|[A-Z])(?:\.\d+)*(?=\.? )|§Abstract\b)"), r"\1"),
    (re.compile(r"(?:^|, )(p\. \d+)$"), r"\1"),
    (re.compile(r"^(§[^\W_]+(?: [^\W_]+){0,2})"), r"\1"),
)


class Mark(NamedTuple):
    """One label, with the places that it stands for."""

    label: str
    places: list[Place]


def label_of(place: Place) -> str:
    """`1 §2.2` or `c4`. A source that is cited as a whole has its number alone."""
    return f"{place.source} {_locator(place)}".strip() if place.source else place.label


def marks(places: Sequence[Place]) -> list[Mark]:
    """Each label once, by source. Three or more calculations in a row become `c3–9`."""
    by_label: dict[str, list[Place]] = {}
    for place in sorted((place for place in places if place.source), key=lambda place: (place.source, place.serial)):
        by_label.setdefault(label_of(place), []).append(place)
    located = {str(place.source) for place in places if _locator(place)}
    found = [Mark(label, group) for label, group in by_label.items() if label not in located]
    calculations = sorted((place for place in places if not place.source), key=lambda place: place.serial)
    for _, numbered in groupby(enumerate(calculations), key=lambda pair: pair[1].serial - pair[0]):
        run = [place for _, place in numbered]
        found += [Mark(f"{run[0].label}–{run[-1].serial}", run)] if len(run) > 2 else [Mark(p.label, [p]) for p in run]
    return found


def by_source(places: Sequence[Place]) -> list[Mark]:
    """One mark for each source, which gives its number once, and one for the calculations."""
    found = []
    for source, same in groupby(marks(places), key=lambda mark: mark.places[0].source):
        first, *rest = same
        label = ", ".join([first.label, *(mark.label.removeprefix(f"{source} ") for mark in rest)])
        found.append(Mark(label, [place for place in places if place.source == source]))
    return found


def _locator(place: Place) -> str:
    evidence = place.evidence
    if evidence.kind == "config":
        key = evidence.place.rpartition(".")[2]
        return key if re.fullmatch(KEY, key) and not place.whole else ""
    found = (match.expand(short) for pattern, short in SHORTENINGS if (match := pattern.search(evidence.place)))
    return next(found, "")
