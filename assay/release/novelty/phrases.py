"""The shapes in which authors name a technique."""

import re
from collections.abc import Iterator

from assay.release.novelty.terms import core_words, is_coinage, known_term, word_list

SALES_TALK = re.compile(
    r"\b(?:advanced|superior|enhanced|improved|better|strong(?:er)?|powerful|leading|exceptional|state-of-the-art|sota"
    r"|permissive|licen[sc]e|performance|efficien\w+|intelligence|capabilit\w+|open|fair|results?|high|fast(?:er)?|full"
    r"|scalable|global|next-generation|versatil\w+|flexib\w+|significant\w*|note|type|number|size|length|parameters"
    r"|models?|(?:pre|post)-training)\b",
    re.IGNORECASE,
)
COINING = re.compile(
    r"\b(?:we|this (?:work|paper|report))\s+(?:\w+ly\s+|also\s+|further\s+|have\s+|then\s+|first\s+)?"
    r"(?:propose|introduce|pioneer|design|develop|devise|contribute|present)(?:s|d|ed)?\s+(?:and \w+\s+)?",
    re.IGNORECASE,
)
NAMING = re.compile(r"\b(?:called|termed|dubbed|named|we (?:call|term|name)(?: it| this)?)\s+")
# The authors speak of their own model.
FIRST_PERSON = re.compile(r"\b(?:we|our|the model|this model)\b|我们|本模型", re.IGNORECASE)
# What follows these, in the same clause, is something that the model does not use.
DISOWNING = re.compile(
    r"\b(?:unlike|instead of|rather than|without|not|no|than|compared? (?:to|with)|(?:prior|previous|existing|other)"
    r" (?:work|stud|method|approach|model)\w*|could|might|may|can (?:also )?be)\b[^,;:]*$",
    re.IGNORECASE,
)
CHANGE = re.compile(
    r"\b(?:introduc\w+|propos\w+|pioneer\w*|add(?:s|ed|itionally)?|new(?:ly)?|novel|innovations?|replac\w+|switch\w*"
    r"|for the first time|upgrades?|unlike|except(?:ion)?|expand\w+|remov\w+)\b|新增|增加了|引入了|首次|全新",
    re.IGNORECASE,
)
# The words of change that say that what follows them is new. What follows "remove" or "replace" is not.
ANNOUNCING = re.compile(
    r"\b(?:introduc(?:e[sd]?|ing)|pioneers?|adds?|new(?:ly)?|novel|innovations?|upgrades?)\b|新增|增加了|引入了|首次|全新",
    re.IGNORECASE,
)
PROPOSING = re.compile(r"\bwe (?:\w+ )?(?:propose|pioneer|devise)", re.IGNORECASE)
COMPONENT = re.compile(r"\b(?:powered by|driven by|components?:)\s+")
DEFINITION = re.compile(r"((?:[^\W_][\w-]*\s+){1,7})\(([A-Za-z]?[A-Z][\w-]{1,9}?)s?[),;]")
# Chinese text gives a technique's English name in brackets after its own.
GLOSS = re.compile(r"(?<=[\u4e00-\u9fff]) ?[(（]([A-Z][A-Za-z -]{5,60})[,，] ?([A-Z][A-Za-z-]{1,8}[A-Z]|[A-Z]{2})[)）]")
PROPOSING_GLOSSED = re.compile(rf"我们[^，。]{{0,6}}(?:提出|设计|首创)[^，。(（]{{1,24}}{GLOSS.pattern}")
APPOSITIVE = re.compile(r"(?:\s*\([^)]*\))?,\s+(?=an?\s|[A-Z])")
# What authors also introduce, and is no technique.
ARTEFACT = re.compile(r"(?:bench(?:mark)?|eval|data ?set|corpus|suite|model|library|toolkit)s?$", re.IGNORECASE)
LABEL = re.compile(r"([^\W\d_][^:：.!?]{2,70}?)\s*(?:[:：]\s*\S|\.$)")
PHRASE_WORD = re.compile(r"\s*([^\W_][\w+:/-]*(?:\.\d[\w-]*)*)")
VERSION = re.compile(r"[vV]\d+")
LONGEST_NAME = 6


def coined_names(text: str) -> Iterator[str]:
    """The objects of "we propose" and the like, or the name that stands in apposition to one."""
    yield from (match[1] for match in PROPOSING_GLOSSED.finditer(text) if is_technique(match[1]))
    for cue in [*COINING.finditer(text), *NAMING.finditer(text)]:
        name, end = _noun_phrase(text, cue.end())
        if NAMING.match(text[end:].lstrip(", ")):  # "a new router, called X" is X, which its own cue finds
            continue
        second = APPOSITIVE.match(text, end)
        other = _noun_phrase(text, second.end())[0] if second else ""
        if not (ARTEFACT.search(name) or ARTEFACT.search(other)):
            # "X, a new router" describes X; "a new router, X" names it.
            named = [other, name] if second and text[second.end()].isupper() else [name]
            yield from [phrase for phrase in named if is_technique(phrase) or is_proper_name(phrase)][:1]


def component_names(text: str) -> Iterator[str]:
    for cue in COMPONENT.finditer(text):
        name, end = _noun_phrase(text, cue.end())
        other = _noun_phrase(text, end + len(" and"))[0] if text.startswith(" and ", end) else ""
        yield from (phrase for phrase in (name, other) if is_technique(phrase))


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """Each long name with the acronym in brackets after it."""
    yield from GLOSS.findall(text)
    for match in DEFINITION.finditer(text):
        words, acronym = match[1].split(), match[2]
        if sum(map(str.isupper, acronym)) < 2:
            continue
        letters = ".*".join(re.escape(letter) for letter in acronym.lower() if letter.isalnum())
        phrases = (" ".join(words[-count:]) for count in range(1, len(words) + 1))
        spelled = [
            p for p in phrases if re.match(letters, p.lower()) and p.split()[0].lower() not in word_list("boundaries")
        ]
        by_initials = [
            p for p in spelled if re.fullmatch(letters, "".join(w[0] for w in re.findall(r"\w+", p.lower())))
        ]
        if spelled:
            yield (by_initials or spelled)[0], acronym


def label_of(text: str) -> str:
    """The words before the colon of a feature bullet, or a run-in heading, unless they only praise."""
    match = LABEL.match(text)
    label = re.sub(r"\s*\(.*", "", match[1]) if match else ""
    if known_term(label):
        return label
    words = label.split()
    capitalised = all(word[0].isupper() or word in word_list("boundaries") for word in words)
    return label if capitalised and len(words) <= LONGEST_NAME and not SALES_TALK.search(label) else ""


def is_technique(phrase: str) -> bool:
    """A coined word such as `DualStep`, or at least two telling words that end in a noun like "loss"."""
    words = [word for word in core_words(phrase) if not VERSION.fullmatch(word)]
    if len(words) == 1:
        return is_coinage(words[0])
    return len(words) > 1 and any(map(is_kind, [words[-1], phrase.split()[-1]]))


def is_kind(word: str) -> bool:
    return bool({word.lower(), word.lower().removesuffix("s")} & word_list("kinds"))


def is_proper_name(phrase: str) -> bool:
    words = [word for word in phrase.split() if word not in word_list("boundaries")]
    return len(words) > 1 and all(word[0].isupper() for word in words)


def _noun_phrase(text: str, start: int) -> tuple[str, int]:
    """The noun phrase that starts here, without its article and praise, and where it ends."""
    words: list[str] = []
    end = start
    while match := PHRASE_WORD.match(text, end):
        word = match[1].rstrip(":")
        skipped = not words and word.lower() in word_list("praise")
        if not skipped and word.lower() in word_list("boundaries"):
            break
        words += [] if skipped else [word]
        end = match.end()
        if match[1].endswith(":"):
            break
    return " ".join(words) if len(words) <= LONGEST_NAME else "", end
