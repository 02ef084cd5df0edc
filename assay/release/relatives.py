"""Whether words on a page that serves a whole family are about this release or about a relative."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from assay.evidence.scores import parse_model
from assay.evidence.scores.names import ModelName

OPENING_WORDS = 3


def names_release(text: str, name: str) -> bool:
    """Whether the first model of the family that the text names is this one, perhaps by a shorter name."""
    return any(_fits(found, parse_model(name)) for found in list(_family_names(text, name))[:1])


def is_on_a_relative(texts: Sequence[str], name: str, *, sized_only: bool = False) -> bool:
    """`texts` are a sentence and then what it stands under, nearest first. In each, the first name is the subject.

    A paper compares its work with earlier releases throughout, so there only names with a size count, and those that
    add a word to this release's own.
    """
    own = parse_model(name)
    for text in texts:
        named = [found for found in _family_names(text, name) if found.sizes or not sized_only or _extends(found, own)]
        if any(_spelled(found) == _spelled(own) for found in (named if sized_only else named[:1])):
            return False
        if named and not _fits(named[0], own):
            return True
    return False


def may_be_on_another(words: Sequence[str], passage: str, section: Sequence[str], name: str) -> bool:
    """For a card that is quoted with no model to read it. `words` are a sentence and those quoted before it.

    Beside another model, only the release's full name shows whom they are about. So does its short name, if the other
    model is only elsewhere in the section.
    """
    own = parse_model(name)
    if any(_is_itself(found, own) for text in words for found in list(_family_names(text, name))[:1]):
        return False
    if _names_another(passage, name):
        return True
    return any(_names_another(text, name) for text in section) and not any(names_release(text, name) for text in words)


def _names_another(text: str, name: str) -> bool:
    """Another size, stage or offshoot of this generation, or any relative that opens the text.

    An earlier generation that is named in passing is there for comparison.
    """
    own = parse_model(name)
    if is_on_a_relative([" ".join(text.split()[:OPENING_WORDS])], name):
        return True
    if any(_version(found) == _version(own) and not _is_covered(found, own) for found in _family_names(text, name)):
        return True
    # Makers drop the brand too: beside Wren-H3-14B stand `H3-Upscaler` and `I2V-5B`.
    marks = {part for part in name.split("-")[1:] if part[:1].isalpha() and any(map(str.isdigit, part))}
    coined = (word for word in re.findall(r"[A-Z][\w.]*(?:-[\w.]*\w)+", text, re.ASCII) if word not in name)
    return any(
        not _fits(found, own) and (word.partition("-")[0] in marks or bool(found.sizes and own.sizes))
        for word in coined
        if (found := parse_model(word))
    )


def _version(name: ModelName) -> str:
    return next((word for word in name.words if word[0].isdigit()), "")


def _is_covered(found: ModelName, own: ModelName) -> bool:
    stages = [{"base", "chat"} & set(side.tags) for side in (found, own)]
    return _fits(found, own) and (not all(stages) or stages[0] == stages[1])


def _is_itself(found: ModelName, own: ModelName) -> bool:
    return _spelled(found) == _spelled(own) and _is_covered(found, own)


def _family_names(text: str, name: str) -> Iterator[ModelName]:
    """Words that begin with the brand, each with the versions and capitals after it: `Wren 2 OCR`."""
    if brand := "".join(takewhile(str.isalpha, name)):
        pattern = rf"(?<![\w-])(?i:{brand})[\w.-]*(?: (?:[A-Z]?\d[\w.-]*|[A-Z]{{2,}}\b))*"
        found = re.findall(pattern, text, re.ASCII)
        yield from (parse_model(printed) for printed in found if printed[0] in (brand[0], brand[0].upper()))


def _fits(found: ModelName, own: ModelName) -> bool:
    return _spelled(found) == _spelled(own) or {*found.words, *found.sizes} <= {*own.words, *own.sizes}


def _extends(found: ModelName, own: ModelName) -> bool:
    added = found.words[len(own.words) :]
    return found.words[: len(own.words)] == own.words and bool(added) and added[0].isalpha() and len(added[0]) > 1


def _spelled(name: ModelName) -> str:
    return "".join([*name.words, *name.sizes])
