"""The well-known mechanisms that a config proves its model to have."""

import re
from typing import Any

from pydantic import BaseModel

from assay.release.configs.summary import summarise
from assay.release.configs.view import ConfigView
from assay.release.configs.vocabulary import data_file

MOST_KEYS = 3


class Technique(BaseModel, frozen=True):
    name: str
    acronym: str = ""
    aliases: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    """The dotted keys that prove it, as the config spells them; `model_type` where the architecture implies it."""


def techniques_in(config: dict[str, Any]) -> list[Technique]:
    view = ConfigView(config)
    facts = summarise(view)
    found: dict[str, Technique] = {}
    for rule in data_file("techniques")["technique"]:
        if _holds(rule, view, facts) and ("only_with" not in rule or rule["only_with"] in found):
            names = [*rule.get("set", ()), *rule.get("values", ()), *rule.get("keys", ())]
            keys = view.keys_of(*names)[:MOST_KEYS] or view.keys_of("language_model_type", "model_type")[:1]
            found[rule["name"]] = Technique(
                name=rule["name"], acronym=rule.get("acronym", ""), aliases=rule.get("aliases", ()), keys=tuple(keys)
            )
    return list(found.values())


def _holds(rule: dict[str, Any], view: ConfigView, facts: dict[str, Any]) -> bool:
    return (
        any(re.search(pattern, str(facts[name])) for name, pattern in rule.get("facts", {}).items())
        or any(view.get(name) for name in rule.get("set", ()))
        or any(re.search(pattern, str(view.get(name))) for name, pattern in rule.get("values", {}).items())
    )
