"""What a model can do, and one request to it, through LiteLLM."""

import os
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel

from assay.errors import ModelAccessError
from assay.llm.failures import explained, redacted
from assay.llm.messages import Message, estimate_tokens, fewest_tokens
from assay.llm.routing import Route, Tier
from assay.llm.schemas import Schema
from assay.llm.self_hosted import Ollama, address_of, served_model
from assay.offline import load_litellm
from assay.store.database import Store
from assay.store.memo import derived

ASSUMED_WINDOW = 128_000
LONGEST_REPLY = 24_000  # thinking counts towards it
ASSUMED_CACHE_WRITE = 1.25  # what OpenAI and Anthropic charge, as a multiple of the input price
SCHEMA_ENFORCERS = ("anthropic", "openai", "gemini")  # Ollama enforces one too, but never shows it to the model
CACHE_MARK_TAKERS = ("anthropic", "openai")  # Gemini and DeepSeek cache a repeated opening unasked
DECLINED = "content_filter"  # LiteLLM's finish reason for every provider's refusal
SHORTEST_CUT = 1_024  # half the smallest window; a lower count is a server's way of leaving out what it had cached


@dataclass(frozen=True)
class Abilities:
    provider: str
    window: int
    may_cut_prompts: bool
    """Whether the server may have a smaller window than this, and not say so."""
    longest_reply: int
    input_price: float | None
    """Dollars a million tokens, like `output_price`."""
    output_price: float | None
    cache_read: float
    """A multiple of the input price, like `cache_write`."""
    cache_write: float
    sees_images: bool
    enforces_schema: bool
    """Whether the provider shows the model the schema and holds it to it, so that the prompt need not."""
    takes_cache_marks: bool
    ollama: Ollama | None

    def cost(
        self, input_tokens: int, output_tokens: int, *, cache_reads: int = 0, cache_writes: int = 0
    ) -> float | None:
        """`input_tokens` includes those read from the provider's cache and those written to it."""
        if self.input_price is None or self.output_price is None:
            return None
        billed = input_tokens + cache_reads * (self.cache_read - 1) + cache_writes * (self.cache_write - 1)
        return (billed * self.input_price + output_tokens * self.output_price) / 1e6


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: str
    input_tokens: int
    output_tokens: int
    cache_reads: int
    cache_writes: int
    refusal: str
    """Why the model declined, in the provider's words. Empty if it did not."""


class _Entry(BaseModel):
    """What LiteLLM knows of a model."""

    name: str
    provider: str
    listed: dict[str, Any]


def abilities_of(route: Route, tier: Tier, store: Store | None = None) -> Abilities:
    """What the user set, else LiteLLM's table, else what the endpoint says of itself."""
    # LiteLLM takes seconds to import, and a run whose replies are all stored needs nothing else of it.
    key = ("litellm", version("litellm"), route.model, route.base_url)
    entry = derived(store, key, _Entry, lambda: _entry(route, tier)) if store else _entry(route, tier)
    name, provider, listed = entry.name, entry.provider, entry.listed
    if "max_input_tokens" in listed:
        window, ollama = route.window or listed["max_input_tokens"], None
    else:
        window, ollama = served_model(route, tier, provider, name, _key(route))
    may_cut_prompts = not ollama.is_native if ollama else window is None
    window = window or ASSUMED_WINDOW

    def price(stated: float | None, key: str) -> float | None:
        if stated is not None or ollama:
            return stated or 0.0
        return listed[key] * 1e6 if key in listed else None

    def multiple(key: str) -> float:
        usual = listed.get("input_cost_per_token")
        return float(listed[key] / usual) if usual and listed.get(key) else 1.0

    # At an address of the user's, any server may stand behind a provider's name.
    is_the_providers_own = provider in SCHEMA_ENFORCERS and address_of(route, provider) is None
    return Abilities(
        provider=provider,
        window=window,
        may_cut_prompts=may_cut_prompts,
        longest_reply=min(LONGEST_REPLY, window // 4, listed.get("max_output_tokens") or LONGEST_REPLY),
        input_price=price(route.input_price, "input_cost_per_token"),
        output_price=price(route.output_price, "output_cost_per_token"),
        cache_read=multiple("cache_read_input_token_cost"),
        cache_write=multiple("cache_creation_input_token_cost") if listed else ASSUMED_CACHE_WRITE,
        sees_images=bool(listed.get("supports_vision")) if route.sees_images is None else route.sees_images,
        enforces_schema=is_the_providers_own and bool(listed.get("supports_response_schema")),
        takes_cache_marks=is_the_providers_own and provider in CACHE_MARK_TAKERS,
        ollama=ollama,
    )


def complete(
    route: Route, abilities: Abilities, messages: list[Message], schema: Schema | None, timeout: float
) -> Completion:
    """One request, never retried here."""
    options: dict[str, Any] = {"model": route.model, "api_base": route.base_url}
    options |= _format_options(abilities, schema) if schema else {}
    options |= _ollama_options(abilities.ollama, abilities.window) if abilities.ollama else {}
    try:
        reply = load_litellm().completion(
            messages=[dict(message) for message in messages],
            api_key=_key(route),
            max_tokens=abilities.longest_reply,
            timeout=timeout,
            max_retries=0,
            drop_params=True,
            **options,
        )
        choice = reply.choices[0]
    except Exception as error:  # LiteLLM lets its providers' own exceptions through
        raise explained(error, route.model, _key(route), with_format=bool(schema)) from None
    done = _completion(route, messages, choice, getattr(reply, "usage", None))
    if abilities.may_cut_prompts and SHORTEST_CUT <= done.input_tokens < fewest_tokens(messages):
        raise ModelAccessError(
            f"The server of {route.model} cut a prompt to {done.input_tokens:,} tokens. Set ASSAY_FAST_WINDOW and "
            "ASSAY_STRONG_WINDOW to its context length, or give it a longer one (for Ollama, OLLAMA_CONTEXT_LENGTH)."
        )
    return done


def _entry(route: Route, tier: Tier) -> _Entry:
    try:
        name, provider, *_ = load_litellm().get_llm_provider(route.model, api_base=route.base_url)
    except load_litellm().BadRequestError:
        raise ModelAccessError(
            f"LiteLLM cannot tell the provider of {route.model!r}. Set ASSAY_{tier.upper()}_MODEL to "
            "provider/model, such as ollama_chat/NAME or hosted_vllm/NAME."
        ) from None
    return _Entry(name=name, provider=provider, listed=_listing(route.model, provider, name))


def _listing(model: str, provider: str, name: str) -> dict[str, Any]:
    if provider.startswith("ollama"):
        return {}
    table = load_litellm().model_cost
    bare = table.get(name, {})
    return (
        table.get(model)
        or table.get(f"{provider}/{name}")
        or (bare if bare.get("litellm_provider") == provider else {})
    )


def _format_options(abilities: Abilities, schema: Schema) -> dict[str, Any]:
    if abilities.provider == "deepseek":  # it takes no schema
        return {"response_format": {"type": "json_object"}}
    if abilities.provider == "gemini" and abilities.enforces_schema:
        # For a name with no version in it, LiteLLM would use the older field, which cannot hold all of our enums.
        return {"response_mime_type": "application/json", "response_json_schema": schema}
    strict = {"strict": True} if abilities.enforces_schema else {}
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema, **strict}}}


def _ollama_options(ollama: Ollama, window: int) -> dict[str, Any]:
    """Thinking is off, because Ollama counts it against the reply's length."""
    if not ollama.is_native:
        return {"extra_body": {"reasoning_effort": "none"}}
    return {"model": f"ollama_chat/{ollama.model}", "api_base": ollama.address, "num_ctx": window, "think": False}


def _completion(route: Route, messages: list[Message], choice: Any, usage: Any) -> Completion:
    text = (choice.message.content or "").replace("\0", "").encode("utf-8", "replace").decode()
    native_reason = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    extras = getattr(choice.message, "provider_specific_fields", None) or {}
    refusal = getattr(choice.message, "refusal", None) or extras.get("refusal") or ""
    if choice.finish_reason == DECLINED:
        refusal = refusal or native_reason or DECLINED
    cached = getattr(usage, "prompt_tokens_details", None)
    return Completion(
        text=text,
        finish_reason=choice.finish_reason or "stop",
        input_tokens=getattr(usage, "prompt_tokens", 0) or estimate_tokens(messages),
        output_tokens=getattr(usage, "completion_tokens", 0) or estimate_tokens(text),
        cache_reads=getattr(cached, "cached_tokens", 0) or 0,
        cache_writes=getattr(cached, "cache_write_tokens", 0) or 0,
        refusal=redacted(str(refusal), _key(route)),
    )


def _key(route: Route) -> str | None:
    if route.api_key:
        return route.api_key.get_secret_value()
    keyless_server = route.base_url and route.model.startswith("openai/") and not os.environ.get("OPENAI_API_KEY")
    return "none" if keyless_server else None  # the OpenAI client insists on one
