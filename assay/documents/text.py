"""Bytes to text, however the file was saved."""

import re
import unicodedata

import chardet

from assay.errors import UnreadableError

# Among all encodings, one accent in a page of ASCII fits dozens equally well.
ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "gb18030",
    "big5",
    "cp932",
    "cp949",
)
# Another encoding is taken only where the best of those fits poorly, and it fits so many times better.
POOR_FIT, FAR_BETTER = 0.1, 5
_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]*m")
_UNPRINTED = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\ufeff]")
_LINE_END = re.compile("\r+\n|\r")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\U000e0000-\U000e007f]")  # the last spell ASCII for a model alone


def decode(content: bytes) -> str:
    """The text, with `\\n` line ends and no byte order mark."""
    content = _COLOUR_CODE.sub(b"", content)
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    if found["encoding"] and found["confidence"] < POOR_FIT:
        other = chardet.detect(content)
        found = other if other["confidence"] > max(POOR_FIT, FAR_BETTER * found["confidence"]) else found
    if found["encoding"] is None:
        raise UnreadableError(f"The file holds binary data ({found['mime_type']}), not text. Save it as UTF-8 text.")
    text = content.decode(found["encoding"], "replace")
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", _UNPRINTED.sub("", text)))


def squeeze(text: str) -> str:
    """One line with single spaces and no invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).split())
