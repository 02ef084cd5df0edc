"""What config keys mean, and what each architecture implies, read from this package's data files."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

TASK_SUFFIX = re.compile(r"(For[A-Z]\w*|LMHeadModel|Model)$")


@dataclass(frozen=True)
class Meaning:
    """One entry of keys.toml, which describes the fields."""

    name: str
    group: str
    says: str = ""
    also: tuple[str, ...] = ()
    default: Any = None
    needs: str | None = None
    trait: bool = False
    unsized: str | None = None


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def meanings() -> dict[str, Meaning]:
    """By every spelling, in the file's order."""
    found: dict[str, Meaning] = {}
    for group, entries in data_file("keys")["groups"].items():
        for name, entry in entries.items():
            meaning = Meaning(name, group, **{**entry, "also": tuple(entry.get("also", ()))})
            found |= dict.fromkeys((name, *meaning.also), meaning)
    return found


def groups() -> list[str]:
    return list(data_file("keys")["groups"])


def meaning_of(name: str) -> Meaning:
    """For a key that is not listed, a guess at its group and no phrase."""
    if name in meanings():
        return meanings()[name]
    part, _, rest = name.partition(".")
    if part in meanings() and meanings()[part].group == "modality":
        inner = meanings().get(rest)
        return Meaning(name, "modality", f"{inner.says}, in that encoder" if inner else "")
    guesses = data_file("keys")["guesses"].items()
    return Meaning(name, next((group for group, pattern in guesses if re.search(pattern, name)), "other"))


@cache
def _bookkeeping() -> re.Pattern[str]:
    return re.compile(data_file("keys")["bookkeeping"], re.VERBOSE)


def is_bookkeeping(key: str) -> bool:
    return any(_bookkeeping().fullmatch(part) for part in key.split("."))


@cache
def _architectures() -> dict[str, dict[str, Any]]:
    entries = data_file("architectures")

    def resolved(name: str) -> dict[str, Any]:
        entry = entries[name]
        inherited = resolved(entry["like"]) if "like" in entry else {}
        return inherited | {key: value for key, value in entry.items() if key not in ("like", "also")}

    return {_folded(kind): resolved(name) for name, entry in entries.items() for kind in (name, *entry.get("also", ()))}


def traits_of(model_type: object, classes: object = None) -> dict[str, Any] | None:
    """A known architecture's traits. A new `model_type` that is loaded by a known class has that class's."""
    names = [model_type] if isinstance(model_type, str) else []
    if isinstance(classes, list):
        names += [TASK_SUFFIX.sub("", name) for name in classes if isinstance(name, str)]
    return next((_architectures()[name] for name in map(_folded, names) if name in _architectures()), None)


def _folded(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
