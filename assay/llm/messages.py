"""Chat messages, and how large they are."""

import base64
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal, TypedDict, TypeVar

IMAGE_TOKENS = 1_600
CACHE_MARK = {"cache_control": {"type": "ephemeral"}}  # Anthropic's spelling, which LiteLLM translates for OpenAI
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


def leading_text(messages: Sequence[Message]) -> str:
    """Of the last message, up to its first picture."""
    return str(_parts(messages[-1])[0].get("text", ""))


def with_cache_marks(messages: Sequence[Message], reused: Sequence[int]) -> list[Message]:
    """The same text, with what other requests will repeat marked for the provider's cache.

    That is the system message, and the first user message up to each length in `reused`.
    """
    marked, ends = list(messages), [0, *reused]
    first = next(number for number, message in enumerate(messages) if message["role"] == "user")
    for number in range(first):
        marked[number] = {"role": "system", "content": [part | CACHE_MARK for part in _parts(messages[number])]}
    if reused:
        opening, *others = _parts(messages[first])
        parts: list[dict[str, Any]] = [{"type": "text", "text": opening["text"][a:b]} for a, b in pairwise(ends)]
        parts[-2:] = [part | CACHE_MARK for part in parts[-2:]]  # one to read and one to write; four are allowed
        rest = [{"type": "text", "text": text}] if (text := opening["text"][ends[-1] :]) else []
        marked[first] = {"role": "user", "content": [*parts, *rest, *others]}
    return marked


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
