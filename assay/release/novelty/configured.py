"""What a model's config proves that it uses."""

import json
from typing import Any

from assay.evidence.dossier import Dossier, Holding
from assay.release.configs import techniques_in
from assay.release.novelty.terms import Term, term_for


def configured_terms(dossier: Dossier, subject: str | None) -> list[tuple[Term, list[str]]]:
    """Each with the evidence ids of the keys that show it."""
    found = []
    for holding in dossier.about(subject, "config")[:1]:
        held = {passage.id for passage in holding.document.passages}
        for technique in techniques_in(_config_of(holding)):
            acronym = "" if technique.acronym in technique.name else technique.acronym
            evidence = [f"{holding.alias}.{key}" for key in technique.keys if key in held]
            found.append((term_for(technique.name, tuple(technique.aliases), acronym), evidence))
    return found


def _config_of(holding: Holding) -> dict[str, Any]:
    """The config again, from its document's passages: one `dotted.key: value` each."""
    config: dict[str, Any] = {}
    for passage in holding.document.passages:
        *parents, key = passage.id.split(".")
        level = config
        for parent in parents:
            level = level[parent] if isinstance(level.setdefault(parent, {}), dict) else {}
        text = passage.text.removeprefix(f"{passage.id}: ")
        try:
            level[key] = json.loads(text)
        except ValueError:
            level[key] = text
    return config
