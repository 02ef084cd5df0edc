"""Whether words on a page that serves a whole family are about this release or about a relative."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from assay.evidence.scores import parse_model
from assay.evidence.scores.names import ModelName


def names_release(text: str, name: str) -> bool:
    """Whether the first model of the family that the text names is this one, perhaps by a shorter name."""
    return any(_fits(found, parse_model(name)) for found in list(_family_names(text, name))[:1])


def is_on_a_relative(texts: Sequence[str], name: str, *, sized_only: bool = False) -> bool:
    """`texts` are a sentence and then what it stands under, nearest first. In each, the first name is the subject.

    A paper compares its work with earlier releases throughout, so there only names with a size count.
    """
    own = parse_model(name)
    for text in texts:
        named = [found for found in _family_names(text, name) if found.sizes or not sized_only]
        if any(_spelled(found) == _spelled(own) for found in (named if sized_only else named[:1])):
            return False
        if named and not _fits(named[0], own):
            return True
    return False


def _family_names(text: str, name: str) -> Iterator[ModelName]:
    """Words that begin with the brand, each with the versions and capitals after it: `Wren 2 OCR`."""
    if brand := "".join(takewhile(str.isalpha, name)):
        pattern = rf"(?<![\w-])(?i:{brand})[\w.-]*(?: (?:[A-Z]?\d[\w.-]*|[A-Z]{{2,}}\b))*"
        found = re.findall(pattern, text, re.ASCII)
        yield from (parse_model(printed) for printed in found if printed[0] in (brand[0], brand[0].upper()))


def _fits(found: ModelName, own: ModelName) -> bool:
    return _spelled(found) == _spelled(own) or {*found.words, *found.sizes} <= {*own.words, *own.sizes}


def _spelled(name: ModelName) -> str:
    return "".join([*name.words, *name.sizes])
