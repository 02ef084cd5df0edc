"""Rows of an ablation, such as `w/o merging`, and whether a sentence speaks of one."""

import re
from dataclasses import dataclass

from assay.evidence.parser.polarity import GONE
from assay.evidence.parser.words import find_terms, term_set

ROW = re.compile(r"(.+?)\s\(?(?:(w/o|without|no|[-−] )|w/|with|\+)\s?(.+)", re.IGNORECASE)
LEFT_OUT = re.compile(
    r"\b(?:w/o|without|no|not|minus|skip\w*|omit\w*|remov\w+|drop\w*|exclud\w+|ablat\w+|disabl\w+"
    r"|(?:leav\w+|left|taking) out)"
    r"(?: [\w-]+){0,2}[ -]$",
    re.IGNORECASE,
)
TAKEN_AWAY = re.compile(rf"(?:[\w-]+ ){{1,4}}{GONE}")


@dataclass(frozen=True, slots=True)
class Variant:
    of: str
    """The model's name."""
    terms: frozenset[str]
    is_removal: bool

    def is_mentioned(self, text: str) -> bool:
        return bool(self.terms) and self.terms <= term_set(text)

    def is_meant(self, text: str) -> bool:
        """Whether the text names the ingredient, and has it in or out as the row does."""
        if not self.is_mentioned(text):
            return False
        start = min(term.start for term in find_terms(text) if term.text in self.terms)
        return bool(LEFT_OUT.search(text[:start]) or TAKEN_AWAY.match(text, start)) == self.is_removal


def variant_of(label: str) -> Variant | None:
    match = ROW.fullmatch(label)
    return Variant(match[1], term_set(match[3]), bool(match[2])) if match else None
