"""How long a prompt a self-hosted server takes, by its own account."""

import os
from typing import Any

import httpx

from assay.errors import ModelAccessError
from assay.llm.routing import Route, Tier

OLLAMA_WINDOW = 32_768  # sent as num_ctx, because Ollama otherwise cuts long prompts without a word
OLLAMA_ADDRESS = "http://localhost:11434"
TIMEOUT = 5
_NO_ANSWER = (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError, AttributeError)


def ollama_window(route: Route, name: str, key: str | None) -> int:
    """Ollama lowers `num_ctx` to the length that the model was trained for, and cuts the prompt to fit."""
    wanted = route.window or OLLAMA_WINDOW
    base = route.base_url or os.environ.get("OLLAMA_API_BASE") or OLLAMA_ADDRESS
    try:
        shown = httpx.post(f"{base.rstrip('/')}/api/show", json={"model": name}, headers=_bearer(key), timeout=TIMEOUT)
        facts = shown.json()["model_info"]
        return min(wanted, int(facts[f"{facts['general.architecture']}.context_length"]) or wanted)
    except _NO_ANSWER:
        return wanted


def served_window(route: Route, tier: Tier, provider: str, name: str, key: str | None) -> int | None:
    """vLLM and llama.cpp list their models with the window they were started with."""
    prefix = provider.upper()
    base = route.base_url or os.environ.get(f"{prefix}_BASE_URL") or os.environ.get(f"{prefix}_API_BASE")
    if not base:
        return None
    headers = _bearer(key or os.environ.get(f"{prefix}_API_KEY"))
    try:
        models = httpx.get(f"{base.rstrip('/')}/models", headers=headers, timeout=TIMEOUT).json()["data"]
        if any(listed.get("owned_by") == "library" for listed in models):  # the namespace of Ollama's own models
            raise ModelAccessError(
                f"{route.model} is served by Ollama's OpenAI route, which cuts long prompts silently. Use "
                f"ollama_chat/{name} with a base URL without /v1, or set ASSAY_{tier.upper()}_WINDOW to the "
                "server's OLLAMA_CONTEXT_LENGTH."
            )
        model: dict[str, Any] = next((m for m in models if m["id"] == name), models[0] if len(models) == 1 else {})
        meta = model.get("meta") or {}
        return int(model.get("max_model_len") or meta.get("n_ctx") or meta["n_ctx_train"])
    except _NO_ANSWER:
        return None


def _bearer(key: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}
