"""Chat messages, and how large they are."""

import base64
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypedDict, TypeVar

IMAGE_TOKENS = 1_600
Item = TypeVar("Item")


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str | list[dict[str, Any]]


def estimate_tokens(content: str | Sequence[Message]) -> int:
    """Errs high for prose, so that tables and LaTeX fit too. A digit or a non-Latin character is often a token."""
    if isinstance(content, str):
        dense = len(content) - len(content.encode("ascii", "ignore")) + sum(map(content.count, "0123456789"))
        return dense + int((len(content) - dense) / 3.5) + 1
    parts = (part for message in content for part in _parts(message))
    return sum(estimate_tokens(part["text"]) if "text" in part else IMAGE_TOKENS for part in parts)


def fewest_tokens(messages: Sequence[Message]) -> int:
    """Errs low: a word takes at least one token, and tokens are not six characters long on average."""
    text = " ".join(part.get("text", "") for message in messages for part in _parts(message))
    return min(len(text.split()), len(text) // 6)


def with_image(messages: Sequence[Message], png: bytes) -> list[Message]:
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{base64.b64encode(png).decode()}"}}
    return [*messages[:-1], {"role": "user", "content": [*_parts(messages[-1]), image]}]


def has_image(messages: Sequence[Message]) -> bool:
    return any("text" not in part for message in messages for part in _parts(message))


def with_text(messages: Sequence[Message], text: str) -> list[Message]:
    content = messages[-1]["content"]
    longer = f"{content}\n\n{text}" if isinstance(content, str) else [*content, {"type": "text", "text": text}]
    return [*messages[:-1], {"role": "user", "content": longer}]


def batches(items: Iterable[Item], tokens: int, text: Callable[[Item], str] = str) -> list[list[Item]]:
    """All the items, in order, in runs of at most `tokens`. An item larger than that stands alone."""
    runs: list[list[Item]] = []
    used = 0
    for item in items:
        size = estimate_tokens(text(item))
        if not runs or used + size > tokens:
            runs.append([])
            used = 0
        runs[-1].append(item)
        used += size
    return runs


def fitting(items: Iterable[Item], tokens: int, text: Callable[[Item], str] = str) -> list[Item]:
    """The items that fit in `tokens`, taken in order, so give the most wanted first."""
    kept = []
    for item in items:
        if (size := estimate_tokens(text(item))) <= tokens:
            kept.append(item)
            tokens -= size
    return kept


def _parts(message: Message) -> list[dict[str, Any]]:
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content
