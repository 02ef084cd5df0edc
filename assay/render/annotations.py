"""A reader's highlights, comments and marks, as a saved page stores them: one block of JSON in the HTML file."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from assay.errors import UnreadableError

VERSION = 1
HINT = "Select any passage in {page} to highlight it, comment on it or mark it; Save keeps your notes in the file."
EMPTY = f'<script type="application/json" id="assay-annotations">{{"version":{VERSION},"annotations":[]}}</script>'
# The page's script writes `<` as an escape, so the block's text holds none.
_BLOCK = re.compile(rb'<script\b[^<>]*\bid="assay-annotations"[^<>]*>(.*?)</script>', re.S)


class Annotation(BaseModel, frozen=True):
    id: str
    kind: Literal["highlight", "comment", "lost", "too long", "got it"]
    created: AwareDatetime
    quote: str
    """The passage is found again by its words, and among equals by `prefix` and `suffix`."""
    prefix: str = ""
    suffix: str = ""
    comment: str = ""
    section: str = ""
    concept: str = ""
    passage: str = ""
    """The kind of passage."""
    route: str = ""
    """How the concept was being explained."""


class Saved(BaseModel):
    version: int
    annotations: list[Annotation]


def read_annotations(page: bytes) -> list[Annotation]:
    if not (block := _BLOCK.search(page)):
        raise UnreadableError("It is not a page that Assay wrote.")
    try:
        saved = Saved.model_validate_json(block[1])
    except ValidationError:
        raise UnreadableError("Its annotations are damaged, or from a later version of Assay.") from None
    return saved.annotations


def with_changes(page: bytes, written: Sequence[Annotation], removed: Collection[str]) -> bytes:
    """The page with some annotations added or replaced, and others gone."""
    notes = {note.id: note for note in [*read_annotations(page), *written] if note.id not in removed}
    text = Saved(version=VERSION, annotations=list(notes.values())).model_dump_json().replace("<", "\\u003c")
    return _BLOCK.sub(lambda block: block[0].partition(b">")[0] + b">" + text.encode() + b"</script>", page, count=1)


def carried_over(old: bytes, new: bytes) -> bytes:
    """The new page with the old one's block, byte for byte, so that even one we cannot read is not lost."""
    kept = _BLOCK.search(old)
    return new.replace(EMPTY.encode(), kept[0], 1) if kept else new


def without_annotations(page: bytes) -> bytes:
    """The page as it was written."""
    return _BLOCK.sub(lambda _: EMPTY.encode(), page, count=1)
