"""Which references a passage cites, in numeric or author-year style."""

import re
import unicodedata
from collections import defaultdict

from assay.documents.model import Reference
from assay.documents.pdf.references import YEAR, surname

BRACKETS = re.compile(r"(?<![∈^_] )(?<![∈^_])\[([^\[\]]{1,120})\]")
RANGE = re.compile(r"(\d{1,4}) ?[–-] ?(\d{1,4})")
YEARS = r"(?:19|20)\d\d[a-z]?(?:[,;] ?(?:(?:19|20)\d\d[a-z]?|[a-z])\b)*"
AUTHOR_YEAR = re.compile(
    rf"(?:(?P<first>[\w'’@.-]{{1,40}}) (?:and|&) (?:[a-z]+ )?)?(?<![\w'’@.-])(?P<name>[\w'’@.-]{{1,40}})"
    rf"(?P<others> et al\.?)?(?:,? [(\[]?)(?P<years>{YEARS})"
)
LONGEST_RANGE = 30


class Citations:
    def __init__(self, references: list[Reference]) -> None:
        self._labels = {reference.key for reference in references}
        self._works: dict[tuple[str, str], list[Reference]] = defaultdict(list)
        for reference in references:
            if reference.authors and reference.year:
                suffix = next((found[2] for found in YEAR.finditer(reference.text) if found[2]), "")
                self._works[_fold(surname(reference.authors[0])), f"{reference.year}{suffix}"].append(reference)

    def cited_in(self, text: str) -> list[str]:
        """Keys, in the order of the text."""
        found = [(match.start(), self._labelled(match[1])) for match in BRACKETS.finditer(text)]
        if self._works and YEAR.search(text):
            found += [(match.start(), self._named(match)) for match in AUTHOR_YEAR.finditer(text)]
        return [key for _, keys in sorted(found) for key in keys]

    def _labelled(self, inside: str) -> list[str]:
        labels: list[str] = []
        for part in map(str.strip, re.split("[,;]", inside)):
            span = RANGE.fullmatch(part)
            if span and int(span[2]) - int(span[1]) <= LONGEST_RANGE:
                labels += map(str, range(int(span[1]), int(span[2]) + 1))
            else:
                labels.append(part)
        is_interval = any(re.fullmatch(r"[-−\d.]+", label) and label not in self._labels for label in labels)
        return [] if is_interval else [label for label in labels if label in self._labels]

    def _named(self, match: re.Match[str]) -> list[str]:
        keys, year = [], ""
        for printed in re.split("[,;] ?", match["years"]):
            year = printed if len(printed) > 1 else year[:4] + printed
            pair = self._works.get((_fold(match["first"] or ""), year), []) if not match["others"] else []
            works = pair or self._works.get((_fold(match["name"]), year), [])
            authors = 2 if pair else 3 if match["others"] else 1
            keys += [work.key for work in sorted(works, key=lambda work: min(len(work.authors), 3) != authors)[:1]]
        return keys


def _fold(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.lower())))
