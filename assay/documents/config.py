"""A model's JSON config, as a dict and as a Document with one passage a key."""

import json
import re
from collections.abc import Iterator
from typing import Any

from assay.documents.model import Document, Passage
from assay.documents.text import decode
from assay.errors import UnreadableError

MAX_DEPTH = 64
_STRING = r'"(?:[^"\\]|\\.)*"'
_UNSTORABLE_ESCAPE = re.compile(r"\\ud[89a-f]", re.I)
_TOKEN = re.compile(rf"({_STRING})(\s*:)?|[{{}}\[\]]")


def parse_config(content: bytes) -> dict[str, Any]:
    """`Infinity` and `NaN` come back as floats, whether bare or wrapped as `{"__float__": ...}`."""
    return _parse(decode(content))


def flatten(config: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested objects under dotted keys. Lists and empty objects stay whole."""
    flat: dict[str, Any] = {}
    for key, value in config.items():
        if isinstance(value, dict) and value:
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def read_config(content: bytes) -> Document:
    text = decode(content)
    flat = flatten(_parse(text))
    lines = dict(_key_lines(text))
    return Document(
        passages=[
            Passage(id=key, kind="config", text=f"{key}: {_shown(value)}", order=order, line=lines.get(key))
            for order, (key, value) in enumerate(flat.items(), 1)
        ]
    )


def _parse(text: str) -> dict[str, Any]:
    start = text.lstrip()
    if not start:
        raise UnreadableError("The config is empty.")
    if start.startswith("version https://git-lfs"):
        raise UnreadableError("The config is a Git LFS pointer, not the file itself. Fetch it with `git lfs pull`.")
    if start.startswith("<"):
        raise UnreadableError("The config is a web page, not JSON. Download the raw file.")
    try:
        config = json.loads(text, object_hook=_unwrapped, strict=False)
    except json.JSONDecodeError as error:
        raise UnreadableError(
            f"The config is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except (RecursionError, ValueError):
        raise UnreadableError("The config is nested too deeply or holds a number too long to read.") from None
    if not isinstance(config, dict):
        raise UnreadableError("The config must be a JSON object of keys and values.")
    if _too_deep(config, MAX_DEPTH):
        raise UnreadableError(f"The config is nested more than {MAX_DEPTH} levels deep.")
    return _storable(config) if _UNSTORABLE_ESCAPE.search(text) else config


def _storable(config: dict[str, Any]) -> dict[str, Any]:
    """JSON can spell half a character, which no store can hold."""
    text = json.dumps(config, ensure_ascii=False).encode("utf-8", "replace")
    mended: dict[str, Any] = json.loads(text)
    return mended


def _too_deep(value: Any, room: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    return room == 0 or any(_too_deep(v, room - 1) for v in (value.values() if isinstance(value, dict) else value))


def _unwrapped(item: dict[str, Any]) -> Any:
    if item.keys() == {"__float__"} and item["__float__"] in ("Infinity", "-Infinity", "NaN"):
        return float(item["__float__"])
    return item


def _shown(value: Any) -> str:
    return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)


def _key_lines(text: str) -> Iterator[tuple[str, int]]:
    """The line of each dotted key in valid JSON."""
    path: list[str] = []
    line, seen = 1, 0
    for token in _TOKEN.finditer(text):
        if token[0] in "{[":
            path.append("[]")
        elif token[0] in "}]":
            path.pop()
        elif token[2]:
            line, seen = line + text.count("\n", seen, token.start()), token.start()
            path[-1] = json.loads(token[1], strict=False)
            yield ".".join(path), line
