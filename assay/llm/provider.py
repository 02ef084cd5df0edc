"""What a model can do, and one request to it, through LiteLLM."""

import os
import re
from dataclasses import dataclass
from typing import Any

from assay.errors import AssayError, ModelAccessError, ModelError, TooLongError
from assay.llm.messages import Message, estimate_tokens
from assay.llm.routing import Route, Tier
from assay.llm.windows import ollama_window, served_window
from assay.offline import load_litellm

ASSUMED_WINDOW = 128_000
LONGEST_REPLY = 24_000  # thinking counts towards it
_OVERFLOW = re.compile(r"context (?:size|length|window)|too many tokens|prompt is too long", re.I)
_BAD_KEY = re.compile(r"api[ _-]?key|credentials|credit balance|insufficient[ _](?:quota|balance)", re.I)
_SECRET = re.compile(r"\b(?:sk|key|AIza)[-_\w*]{8,}|(?<=key=)[\w-]+|(?<=://)[^/@\s]+(?=@)")


class FormatRefusedError(ModelError):
    """The endpoint answered 400 to a request that carried `response_format`."""


class UnreachableError(ModelError):
    """No connection to the endpoint could be made or kept."""


@dataclass(frozen=True)
class Abilities:
    window: int
    longest_reply: int
    input_price: float | None
    """Dollars a million tokens, like `output_price`."""
    output_price: float | None
    sees_images: bool

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        if self.input_price is None or self.output_price is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: str
    input_tokens: int = 0
    output_tokens: int = 0


def abilities_of(route: Route, tier: Tier) -> Abilities:
    """What the user set, else LiteLLM's table, else what the endpoint says of itself."""
    litellm = load_litellm()
    try:
        name, provider, *_ = litellm.get_llm_provider(route.model, api_base=route.base_url)
    except litellm.BadRequestError:
        raise ModelAccessError(
            f"LiteLLM cannot tell the provider of {route.model!r}. Set ASSAY_{tier.upper()}_MODEL to "
            "provider/model, such as ollama_chat/NAME or hosted_vllm/NAME."
        ) from None
    local = provider.startswith("ollama")
    listed = {} if local else litellm.model_cost.get(route.model) or litellm.model_cost.get(f"{provider}/{name}")
    if listed is None:
        bare = litellm.model_cost.get(name, {})
        listed = bare if bare.get("litellm_provider") == provider else {}
    window = ollama_window(route, name, _key(route)) if local else route.window or listed.get("max_input_tokens")
    window = window or served_window(route, tier, provider, name, _key(route)) or ASSUMED_WINDOW

    def price(stated: float | None, key: str) -> float | None:
        if stated is not None or local:
            return stated or 0.0
        return listed[key] * 1e6 if key in listed else None

    return Abilities(
        window=window,
        longest_reply=min(LONGEST_REPLY, window // 4, listed.get("max_output_tokens") or LONGEST_REPLY),
        input_price=price(route.input_price, "input_cost_per_token"),
        output_price=price(route.output_price, "output_cost_per_token"),
        sees_images=bool(listed.get("supports_vision")) if route.sees_images is None else route.sees_images,
    )


def complete(
    route: Route, abilities: Abilities, messages: list[Message], schema: dict[str, Any] | None, timeout: float
) -> Completion:
    """One request, never retried here."""
    litellm = load_litellm()
    options: dict[str, Any] = {}
    if schema:
        options["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
    if route.model.startswith("ollama"):
        options["num_ctx"] = abilities.window
    try:
        reply = litellm.completion(
            model=route.model,
            messages=[dict(message) for message in messages],
            api_base=route.base_url,
            api_key=_key(route),
            max_tokens=abilities.longest_reply,
            timeout=timeout,
            max_retries=0,
            drop_params=True,
            **options,
        )
        choice = reply.choices[0]
    except Exception as error:  # LiteLLM lets its providers' own exceptions through
        raise _explained(error, route, with_format=bool(schema)) from None
    text = (choice.message.content or "").replace("\0", "").encode("utf-8", "replace").decode()
    usage = getattr(reply, "usage", None)
    return Completion(
        text,
        choice.finish_reason or "stop",
        getattr(usage, "prompt_tokens", 0) or estimate_tokens(messages),
        getattr(usage, "completion_tokens", 0) or estimate_tokens(text),
    )


def _key(route: Route) -> str | None:
    if route.api_key:
        return route.api_key.get_secret_value()
    keyless_server = route.base_url and route.model.startswith("openai/") and not os.environ.get("OPENAI_API_KEY")
    return "none" if keyless_server else None  # the OpenAI client insists on one


def _explained(error: Exception, route: Route, *, with_format: bool) -> AssayError:
    status = getattr(error, "status_code", None)
    said = " ".join(str(getattr(error, "message", None) or error).split())
    detail = _redacted(re.sub(r"^(?:[\w.]+(?:Error|Exception)\s*[:-]\s*)+", "", said), route)[:200].rstrip(". ")
    if status in (401, 402, 403) or (_BAD_KEY.search(said) and (status != 429 or "insufficient" in said)):
        return ModelAccessError(f"The provider of {route.model} refused the key ({detail}). Check the key and account.")
    if status == 404:
        return ModelAccessError(f"The endpoint does not know the model {route.model} ({detail}). Check its name.")
    if status in (400, 413) and _OVERFLOW.search(said):
        return TooLongError(f"The prompt is too long for {route.model}. Set ASSAY_FAST_WINDOW and ASSAY_STRONG_WINDOW.")
    if status in (400, 422) and with_format:
        return FormatRefusedError(f"{route.model} refused the request: {detail}.")
    if "connection" in said.lower() and "timed out" not in said.lower():
        return UnreachableError(f"Cannot reach the endpoint of {route.model}. Check its base URL, and that it is up.")
    return ModelError(f"{route.model} failed: {detail or type(error).__name__}.")


def _redacted(text: str, route: Route) -> str:
    keys = [value for name, value in os.environ.items() if name.endswith("_API_KEY")] + [_key(route) or ""]
    for key in keys:
        if len(key) >= 6:
            text = text.replace(key, "***")
    return _SECRET.sub("***", text)
