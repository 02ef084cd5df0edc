"""Whether a name that someone else printed means a given repo, and not a sibling or a later snapshot."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

from assay.sources.model_names import ModelName, parse_name

# A hosted snapshot is named for its launch, which follows the repo's creation by up to a few weeks.
DAYS_BEFORE, DAYS_AFTER = 15, 45
_BRACKETED = re.compile(r"\(([^()]*)\)")
_DASHED_DATE = re.compile(r"(?<![\d.])(20\d\d)-(\d\d)-(\d\d)(?!\d)")
_EXPERT_COUNT = re.compile(r"\d+e")
_GENERIC = frozenset({"ai", "org", "inc", "lab", "labs", "team", "research", "community", "local"})


def split_remarks(printed: str) -> tuple[str, list[str]]:
    """The name, and what its brackets say of the setting. Brackets that tell models apart stay in the name."""
    remarks: list[str] = []

    def sort(bracket: re.Match[str]) -> str:
        inside = parse_name(f"x-1-{bracket[1].replace('/', ' ')}")
        if (inside.update or inside.preview or inside.size) and not inside.extras:
            return f" {bracket[1]} "
        remarks.append(bracket[1].strip())
        return " "

    return " ".join(_BRACKETED.sub(sort, _DASHED_DATE.sub(r"\1\2\3", printed)).split()), remarks


def maker_words(model_id: str) -> set[str]:
    """The words that the makers go by: their organisation's and the family's."""
    organisation = model_id.rpartition("/")[0].lower()
    words = {*re.findall(r"[a-z]+", organisation), parse_name(model_id).family.split("-")[0]}
    return {word for word in words | {word.removesuffix("ai") for word in words} if len(word) > 2} - _GENERIC


def same_release(printed: str, model_id: str, created: date | None) -> bool:
    """Leaves aside whether the two are base, instruct or thinking forms."""
    theirs, ours = parse_name(printed.replace("/", " ") if " " in printed else printed), parse_name(model_id)
    if theirs.update != ours.update:
        if ours.update or not stamp_fits(theirs.update, created):
            return False
        theirs = replace(theirs, preview=ours.preview)  # an API calls its first snapshot a preview
    unsized = theirs.size is None and bool(ours.tier or any(map(str.isalpha, ours.extras)))  # a word names the size
    return (
        _family(theirs, model_id) == _family(ours, model_id)
        and _line(theirs) == _line(ours)
        and (theirs.size == ours.size or unsized)
        and theirs.active in (None, ours.active)
    )


def stamp_fits(update: tuple[int, ...], created: date | None) -> bool:
    """Whether a stamp such as `0711`, `2507` or `20250711` is the date on which the repo came out."""
    if created is None or len(update) != 1:
        return False
    digits = f"{update[0]:04}"
    readings = [f"{created.year + shift}{digits}" for shift in (0, 1)] + [f"20{digits}15", f"20{digits}", digits]
    for reading in (reading for reading in readings if len(reading) == 8):
        with suppress(ValueError):
            if -DAYS_BEFORE <= (date.fromisoformat(reading) - created).days <= DAYS_AFTER:
                return True
    return False


def names_release(text: str, model_id: str) -> bool:
    """Whether a text names the release's family and version, and not only a later version."""
    name = parse_name(model_id)
    version = rf"[\W_]*v?{name.series}{'[._]'.join(map(str, name.version))}(?!\.?\d)" if name.version else ""
    family = r"[\W_]*".join(map(re.escape, _family(name, model_id).split("-")))
    return bool(re.search(rf"{family}(?:[\W_]*[a-z]+)??{version}", text, re.I))


def _family(name: ModelName, model_id: str) -> str:
    """Without the organisation's name in front."""
    first, _, rest = name.family.partition("-")
    return rest if rest and first in re.findall(r"[a-z]+", model_id.rpartition("/")[0].lower()) else name.family


def _line(name: ModelName) -> tuple[object, ...]:
    extras = [word for word in name.extras if not _EXPERT_COUNT.fullmatch(word)]
    version = name.version[:-1] if name.version[1:] == (0,) else name.version
    return name.series, version, name.tier, name.specialities, name.preview, name.accessory, extras
