"""Tells a model that a sentence names in passing from one that it gives a figure to."""

import re
from collections.abc import Sequence

from assay.evidence.parser.models import LISTED, ModelMention, attribute
from assay.evidence.quantities import Quantity

BREAK = re.compile(r"[,;] | and (?=its |\w+ed )")
OPENS_A_CLAUSE = re.compile(
    r"(?:^|[,;:] |\b(?:and|but|while|whereas|yet|so|though|although|because|that|says?) )"
    r"(?:(?:in|for|with) )?(?:(?:the|its|an?) (?:[\w-]+ ){0,2})?$",
    re.IGNORECASE,
)
GOES_ON_ABOUT_IT = re.compile(r"(?:['’]s(?: [\w-]+){1,3})?,? (?:which|whose|that|where|with|an?|\w+ed (?:on|with))\b")
HAS_ITS_FIGURE = re.compile(r"\d\w? for $")
PARTICIPLE = re.compile(r", (?:\w+ing|and)\b")
NEXT_PHRASE = re.compile(r"[^,;]*, ((?:\w+ ){0,3})")
OPENING_PHRASE = re.compile(r"(?:With|At|After|On|In|Using|\w+ed)\b[^;]*, (?:the )?")
YARDSTICK = re.compile(r" (?:that of |as \w+ as |\w+ than )?")


def without_asides(text: str, figure: Quantity, mentions: Sequence[ModelMention]) -> list[ModelMention]:
    """The mentions that may own the figure, or be what it is measured against."""
    said = attribute(text, figure, mentions)
    return [
        mention
        for mention in mentions
        if (said.attached and mention.models == said.models) or not _is_aside(text, figure, mention, mentions)
    ]


def _is_aside(text: str, figure: Quantity, mention: ModelMention, mentions: Sequence[ModelMention]) -> bool:
    if mention.start >= figure.end:
        return _is_an_afterthought(text, figure, mention)
    earlier = [other for other in mentions if other.end <= mention.start]
    if GOES_ON_ABOUT_IT.match(text, mention.end):
        return False
    is_listed = earlier and LISTED.fullmatch(text, earlier[-1].end, mention.start)
    if is_listed and _is_aside(text, figure, earlier[-1], mentions) and BREAK.search(text, mention.end, figure.start):
        return True
    if OPENS_A_CLAUSE.search(text, 0, mention.start):
        return False
    if BREAK.search(text, mention.end, figure.start):  # its phrase is over: `, also used since X,`
        is_inserted = ", " in text[: mention.start] and not PARTICIPLE.match(text, mention.end)
        is_inserted = is_inserted or bool(HAS_ITS_FIGURE.search(text, 0, mention.start))
        return bool(earlier or is_inserted) or ", for which " in text[mention.end : figure.start]
    has_subject = any(OPENS_A_CLAUSE.search(text, 0, other.start) for other in earlier)
    return has_subject and text[: mention.start].endswith("ing of ")  # `Y comes from the training of X on ...`


def _is_an_afterthought(text: str, figure: Quantity, mention: ModelMention) -> bool:
    """`at most 4 nodes, echoing X`, or the X of `two times X's`."""
    if figure.unit == "times" and YARDSTICK.fullmatch(text, figure.end, mention.start):
        return True
    if OPENING_PHRASE.fullmatch(text, 0, mention.start):
        return False
    if (phrase := NEXT_PHRASE.fullmatch(text, figure.end, mention.start)) and (mention.governed or not phrase[1]):
        return False
    return bool(BREAK.search(text, figure.end, mention.start))
