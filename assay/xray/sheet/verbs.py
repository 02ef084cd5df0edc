"""Counts the verbs with which authors commit themselves, by section."""

import re
from collections import Counter

from pydantic import BaseModel

from assay.evidence.dossier import Holding
from assay.evidence.model import Evidence, computed
from assay.xray.sheet.signs import SIGNS

# The authors or their results must be the subject: "Table 2 shows" only points, and "Lee et al. show" is not theirs.
_SUBJECT = r"\b(?:we|this|(?:our|these|the) (?:\w+ )?(?:results?|experiments?|analysis|findings?|study|observations?))"
_BETWEEN = r"(?: (?:also|can|then|first|now|further|have|will|thus|therefore|\w+ly))*"
VERBS = {name: re.compile(rf"{_SUBJECT}{_BETWEEN} (?:{forms})\b", re.I) for name, forms in SIGNS["verbs"].items()}


class VerbCount(BaseModel):
    section: str
    counts: dict[str, int]
    evidence: Evidence


def verb_map(paper: Holding) -> list[VerbCount]:
    """One row for each top-level section that has any."""
    document = paper.document
    counts: dict[str, Counter[str]] = {}
    places: dict[str, list[str]] = {}
    for passage in document.passages:
        trail = document.trail(passage.section)
        title = trail[0].title if trail else paper.source.title
        if found := Counter(name for name, verb in VERBS.items() for _ in verb.finditer(passage.text)):
            counts.setdefault(title, Counter()).update(found)
            places.setdefault(title, []).append(f"{paper.alias}.{passage.id}")
    rows = []
    for number, (title, counted) in enumerate(counts.items(), 1):
        told = ", ".join(f"“{name}” {counted[name]} times" for name in VERBS)
        text = f"In the section “{title}”, the authors use verbs like {told}."
        evidence = computed(f"verbs-{number}", text, inputs=tuple(places[title]))
        rows.append(VerbCount(section=title, counts={name: counted[name] for name in VERBS}, evidence=evidence))
    return rows
