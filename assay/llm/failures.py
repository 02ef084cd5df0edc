"""What a provider's error means. The status alone does not tell: a 429 may be an empty account, and a 402 may pass."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from assay.errors import AssayError, ModelAccessError, ModelError, ReplyError, TooLongError
from assay.sources.rate_limits import asked_wait

# What providers put in an error's body, in lower case.
_NO_FUNDS = (
    "insufficient_quota",  # OpenAI
    "enforced_spend_limit_reached",  # Anthropic, like the next two
    "api usage limits",
    "credit balance",
    "limit: 0",  # Gemini: the plan does not include the model
    "perday",  # Gemini: the id of a daily quota
    "key limit exceeded",  # OpenRouter
)
_TOO_MUCH_RESERVED = "in_flight_budget_exhausted"  # OpenRouter
_OVER_A_MINUTES_TOKENS = "request too large"  # OpenAI: no wait would let this one request through
_OVERFLOW = ("context size", "context length", "context window", "too many tokens", "prompt is too long")
_BAD_KEY = ("api key", "api_key", "api-key", "apikey", "credentials")
_MODERATION_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")
_SECRET = re.compile(r"\b(?:sk|key|AIza)[-_\w*]{8,}|(?<=key=)[\w-]+|(?<=://)[^/@\s]+(?=@)")


class FormatRefusedError(ModelError):
    """The endpoint answered 400 to a request that carried a schema."""


class UnreachableError(ModelError):
    """No connection to the endpoint could be made or kept."""


class TimedOutError(ModelError):
    """No reply came in time, perhaps because the server had queued the call behind others."""


class DeclinedError(ReplyError):
    """The model, or the provider's filter, would not answer. It may another time, so this is never stored."""


class RateLimitError(ModelError):
    """The gateway waits these out itself, so one that leaves it is not worth a retry."""

    worth_waiting = False

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass
class _Failure:
    status: int | None
    body: str
    error: dict[str, Any] = field(default_factory=dict)
    """The body's `error` object."""
    retry_after: float = 0

    def says(self, *phrases: str) -> bool:
        return any(phrase in self.body.lower() for phrase in phrases)

    @property
    def is_moderation(self) -> bool:
        metadata = self.error.get("metadata")
        return self.error.get("code") in _MODERATION_CODES or (isinstance(metadata, dict) and "reasons" in metadata)


def explained(error: Exception, model: str, key: str | None, *, with_format: bool) -> AssayError:
    failure = _failure_behind(error)
    status = failure.status
    detail = redacted(str(failure.error.get("message") or failure.body), key) or type(error).__name__
    if failure.is_moderation:
        return DeclinedError(f"The filter of {model} declined the request ({detail}).")
    if (status == 402 and not failure.says(_TOO_MUCH_RESERVED)) or failure.says(*_NO_FUNDS):
        return ModelAccessError(
            f"The account for {model} has no credit or quota left ({detail}). Add some and run again; "
            "finished calls are not paid for twice."
        )
    if status == 429 and failure.says(_OVER_A_MINUTES_TOKENS):
        return TooLongError(f"One request is more than this account may send to {model} in a minute ({detail}).")
    if status in (402, 429) or (status in (503, 529) and failure.retry_after):
        return RateLimitError(f"The provider of {model} is limiting the rate of calls.", failure.retry_after)
    if status in (401, 403) or failure.says(*_BAD_KEY):
        return ModelAccessError(f"The provider of {model} refused the key ({detail}). Check the key and account.")
    if status == 404:
        return ModelAccessError(f"The endpoint does not know the model {model} ({detail}). Check its name.")
    if status in (400, 413) and failure.says(*_OVERFLOW):
        return TooLongError(f"The prompt is too long for {model}. Set ASSAY_FAST_WINDOW and ASSAY_STRONG_WINDOW.")
    if status in (400, 422) and with_format:
        return FormatRefusedError(f"{model} refused the request: {detail}.")
    if status == 408:  # LiteLLM gives its own timeouts this status
        return TimedOutError(f"{model} gave no reply in time. ASSAY_MODEL_TIMEOUT sets how long to wait.")
    if failure.says("connection") and not failure.error:
        return UnreachableError(f"Cannot reach the endpoint of {model}. Check its base URL, and that it is up.")
    return ModelError(f"{model} failed: {detail}.")


def redacted(text: str, key: str | None) -> str:
    """A provider's words as a short line with no key in it."""
    for secret in [key or "", *(value for name, value in os.environ.items() if name.endswith("_API_KEY"))]:
        if len(secret) >= 6:
            text = text.replace(secret, "***")
    return " ".join(_SECRET.sub("***", text).split())[:200].rstrip(". ")


def _failure_behind(error: Exception) -> _Failure:
    """LiteLLM rewords an error, and makes up a response for it. The real one is on the HTTP client's, further down."""
    cause: Any = error
    while cause is not None and type(cause).__name__ != "HTTPStatusError":  # httpx's, or httpx2's under OpenAI
        cause = cause.__cause__ or cause.__context__
    if cause is None:
        said = re.sub(r"^(?:[\w.]+(?:Error|Exception)\s*[:-]\s*)+", "", str(getattr(error, "message", None) or error))
        return _Failure(getattr(error, "status_code", None), said)
    response = cause.response
    failure = _Failure(response.status_code, response.text)
    with suppress(ValueError, LookupError, TypeError):
        stated = response.json()["error"]
        failure.error = stated if isinstance(stated, dict) else {"message": stated}  # Ollama's is a string
    failure.retry_after = (
        asked_wait({"retry-after": response.headers.get("retry-after") or _retry_delay(failure.error)}) or 0
    )
    return failure


def _retry_delay(error: dict[str, Any]) -> str:
    """Gemini sends no Retry-After, and says "37s" in the body."""
    details = error.get("details")
    delays = (d.get("retryDelay") for d in details if isinstance(d, dict)) if isinstance(details, list) else ()
    return str(next(filter(None, delays), "")).removesuffix("s")
