"""What a model's name says: `Acme-Coder-V2.5-30B-A3B-Instruct-FP8` is family, version, size, variant and format."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import yaml

_WORD = re.compile(r"[a-z0-9]+(?:\.[0-9][a-z0-9]*)*")
_SPELLED_POINT = re.compile(r"(?<=\d)_(?=\d(?:b\b|-|$))")  # `3_1`, `1_8b`
_SIZE = re.compile(r"(?:(\d+)x)?e?(\d+(?:\.\d+)?)([mbt])|(\d+)b(\d)")
_ACTIVE = re.compile(r"a(\d+(?:\.\d+)?)([mb])")
_EXTENT = re.compile(r"\d+[ke]|\d+p|patch\d+|\d{3}")  # context length, experts, resolution
_STAMP = re.compile(r"0\d|\d{4}|\d{6}|\d{8}")
_VERSION = re.compile(r"([a-z]?)(\d{1,2}(?:\.\d+)*)([a-z]?)")
_FAMILY_AND_VERSION = re.compile(r"([a-z]{2,})\.?(\d{1,2}(?:\.\d+)*[a-z]*)")
_SCALE = {"m": 1e6, "b": 1e9, "t": 1e12}


@dataclass(frozen=True)
class ModelName:
    family: str
    """In lower case: the words before the first version, size or known word."""
    series: str = ""
    """The letter before the version: the `r` of `R1`. A `v` says nothing and is left out."""
    version: tuple[int, ...] = ()
    update: tuple[int, ...] = ()
    """A later mark within a version: a date stamp such as `2507`, or a second version such as `v0.2`."""
    size: float | None = None
    active: float | None = None
    tier: str = ""
    """A size in words: `mini`, `flash`, `pro`."""
    variant: str = ""
    """`base`, `instruct`, `thinking`, or empty when the name does not say."""
    specialities: frozenset[str] = frozenset()
    preview: bool = False
    formats: tuple[str, ...] = ()
    accessory: bool = False
    """A draft model, adapter or tokenizer that serves another model."""
    extras: tuple[str, ...] = ()
    """The words that remain."""
    words: tuple[str, ...] = field(default=(), compare=False)

    @property
    def is_copy(self) -> bool:
        """A quantisation or another format of some release, and so no release itself."""
        return bool(self.formats)


@cache
def _vocabulary() -> dict[str, Any]:
    loaded: dict[str, Any] = yaml.safe_load(files(__package__).joinpath("model_names.yaml").read_text("utf-8"))
    return loaded


@lru_cache(maxsize=4096)
def _meaning(word: str) -> tuple[str, str] | None:
    """The kind of a known word, and its usual spelling."""
    known = _vocabulary()
    for kind in ("formats", "packagings", "accessories"):
        if re.fullmatch("|".join(known[kind]), word):
            return kind, word
    for kind in ("variants", "specialities"):
        for name, pattern in known[kind].items():
            if re.fullmatch(pattern, word):
                return kind, name
    if word in known["tiers"]:
        return "tiers", word
    return ("previews", word) if re.fullmatch(known["previews"], word) else None


def _words(name: str) -> list[str]:
    """With a version split from the family that it is written against: `acme2.5` gives `acme`, `2.5`."""
    words: list[str] = []
    for word in _WORD.findall(_SPELLED_POINT.sub(".", name.lower())):
        joined = None if _meaning(word) or _EXTENT.fullmatch(word) else _FAMILY_AND_VERSION.fullmatch(word)
        words += joined.groups() if joined else [word]
    return words


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


def _size(match: re.Match[str]) -> float:
    experts, number, unit, whole, tenths = match.groups()
    return float(f"{whole}.{tenths}") * 1e9 if whole else int(experts or 1) * float(number) * _SCALE[unit]


@lru_cache(maxsize=8192)
def parse_name(name: str) -> ModelName:
    """For a repo id, a repo's name, or a name as a table prints it."""
    words = _words(name.rpartition("/")[2])
    known: dict[str, list[str]] = {}
    found: dict[str, Any] = {}
    family: list[str] = []
    extras: list[str] = []
    for index, word in enumerate(words):
        if meaning := _meaning(word):
            known.setdefault(meaning[0], []).append(meaning[1])
        elif active := _ACTIVE.fullmatch(word):
            found["active"] = float(active[1]) * _SCALE[active[2]]
        elif "size" not in found and (size := _SIZE.fullmatch(word)):
            found["size"] = _size(size)
        elif _SIZE.fullmatch(word) or _EXTENT.fullmatch(word):
            extras.append(word)
        elif _STAMP.fullmatch(word) and ("version" in found or len(word) > 2 or _dated(words, index)):
            found["update"] = (*found.get("update", ()), int(word))
        elif family and (version := _VERSION.fullmatch(word)):
            if "version" in found:
                found["update"] = (*found.get("update", ()), *_numbers(version[2]))
            else:
                found |= {"series": version[1].replace("v", ""), "version": _numbers(version[2])}
            if version[3] == "v":  # `4V`
                known.setdefault("specialities", []).append("vision")
            elif version[3]:
                extras.append(version[3])
        elif not family or (index == len(family) and not found):
            family.append(word)
        else:
            extras.append(word)
    variants = known.get("variants", [""])
    return ModelName(
        family="-".join(family or words[:1]),
        tier=known.get("tiers", [""])[0],
        variant="thinking" if "thinking" in variants else variants[-1],
        specialities=frozenset(known.get("specialities", ())),
        preview="previews" in known,
        formats=tuple(known.get("formats", ())),
        accessory="accessories" in known,
        extras=(*extras, *known.get("tiers", [])[1:]),
        words=tuple(words),
        **found,
    )


def _dated(words: list[str], index: int) -> bool:
    """Whether two digits are the month of `08-2024`."""
    return index + 1 < len(words) and re.fullmatch(r"20\d\d", words[index + 1]) is not None


def tier_distance(first: str, second: str) -> int:
    tiers: list[str] = _vocabulary()["tiers"]
    return abs(tiers.index(first) - tiers.index(second))


def printed_family(model_id: str) -> str:
    """The family as its makers spell it."""
    name = model_id.rpartition("/")[2]
    spelled = re.search(r"[\W_]*".join(map(re.escape, parse_name(name).family.split("-"))), name, re.I)
    return spelled[0] if spelled and spelled[0] else name
