"""What a self-hosted server says of itself: whether it is Ollama, and how long a prompt it takes."""

import os
from dataclasses import dataclass
from typing import Any

import httpx

from assay.errors import ModelAccessError
from assay.llm.routing import Route, Tier

OLLAMA_WINDOW = 32_768  # sent as num_ctx, because Ollama otherwise cuts long prompts without a word
OLLAMA_ADDRESS = "http://localhost:11434"
TIMEOUT = 5
_NO_ANSWER = (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True)
class Ollama:
    address: str
    model: str
    is_native: bool = True
    """False if only its OpenAI route can be reached, which cannot be told a window."""


def address_of(route: Route, provider: str) -> str | None:
    """The endpoint that the user named, if any, in our setting or in LiteLLM's variables."""
    prefix = provider.upper().removesuffix("_CHAT")
    base = route.base_url or os.environ.get(f"{prefix}_BASE_URL") or os.environ.get(f"{prefix}_API_BASE")
    return base.rstrip("/") if base else None


def served_model(
    route: Route, tier: Tier, provider: str, name: str, key: str | None
) -> tuple[int | None, Ollama | None]:
    """The model's window, if it can be known, and the Ollama that serves it, if one does."""
    base = address_of(route, provider)
    key = key or os.environ.get(f"{provider.upper()}_API_KEY")
    if provider.startswith("ollama") or (base and _is_ollama(base.removesuffix("/v1"), key)):
        ollama = Ollama((base or OLLAMA_ADDRESS).removesuffix("/v1"), name)
        return _ollama_window(ollama, route.window or OLLAMA_WINDOW, key), ollama
    models = _listed_models(base, key) if base else []
    if base and any(model.get("owned_by") == "library" for model in models):  # the namespace of Ollama's own models
        if route.window is None:
            raise ModelAccessError(
                f"{route.model} is served by Ollama's OpenAI route alone, which cuts long prompts silently. Use "
                f"ollama_chat/{name} with Ollama's own address, or set ASSAY_{tier.upper()}_WINDOW to the "
                "server's OLLAMA_CONTEXT_LENGTH."
            )
        return route.window, Ollama(base, name, is_native=False)
    return route.window or _listed_window(models, name), None


def _is_ollama(address: str, key: str | None) -> bool:
    try:
        return httpx.get(address, headers=_bearer(key), timeout=TIMEOUT).text == "Ollama is running"
    except _NO_ANSWER:
        return False


def _ollama_window(ollama: Ollama, wanted: int, key: str | None) -> int:
    """Ollama lowers `num_ctx` to the length that the model was trained for, and cuts the prompt to fit."""
    try:
        url = f"{ollama.address}/api/show"
        facts = httpx.post(url, json={"model": ollama.model}, headers=_bearer(key), timeout=TIMEOUT).json()[
            "model_info"
        ]
        return min(wanted, int(facts[f"{facts['general.architecture']}.context_length"]) or wanted)
    except _NO_ANSWER:
        return wanted


def _listed_models(base: str, key: str | None) -> list[dict[str, Any]]:
    try:
        return [dict(m) for m in httpx.get(f"{base}/models", headers=_bearer(key), timeout=TIMEOUT).json()["data"]]
    except _NO_ANSWER:
        return []


def _listed_window(models: list[dict[str, Any]], name: str) -> int | None:
    """vLLM and llama.cpp list their models with the window they were started with."""
    try:
        model = next((m for m in models if m["id"] == name), models[0] if len(models) == 1 else {})
        meta = model.get("meta") or {}
        return int(model.get("max_model_len") or meta.get("n_ctx") or meta["n_ctx_train"])
    except _NO_ANSWER:
        return None


def _bearer(key: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}
