"""Markdown that was written when a marker was a number and a letter, `[3b]`, explained in a table of places."""

import re

from assay.render.citations import Citations, Place
from assay.render.markdown.writer import marker

LABEL = r"(?:\d+[a-z]+(?:–[a-z]+)?|c\d+(?:–\d+)?)"
MARKER = re.compile(rf"\[({LABEL}(?:, ?{LABEL})*)\](?!\()")
PLACES = re.compile(r"^### Places cited\s+(?:A marker such as .*\s+)?(?:\|.*\n?)*", re.MULTILINE)


def upgraded(markdown: str, citations: Citations) -> str:
    """The text with today's markers. One that leads nowhere stays, for the gates to find."""

    def rewritten(match: re.Match[str]) -> str:
        found = [citations.labelled(label.strip()) for label in match[1].split(",")]
        places: list[Place] = [place for group in found for place in group]
        return marker(places) if all(found) else match[0]

    return MARKER.sub(rewritten, PLACES.sub("", markdown))
