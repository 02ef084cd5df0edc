"""Web search, through SearXNG or one of LiteLLM's search providers. A run goes on without it."""

import os
from datetime import UTC, datetime
from typing import Any

import httpx
from pydantic import BaseModel

from assay.errors import FetchError, NotFoundError
from assay.offline import load_litellm
from assay.settings import Settings
from assay.sources.http import DAY, Fetcher, RefusedError, is_json
from assay.store.memo import derived

TIMEOUT = 15
KEYLESS_PROVIDER = "you_com"
_ANY_PROVIDER = httpx.URL("https://web-search")  # LiteLLM knows the real address, which is no private thing's own host
_PROVIDER_KEYS = {
    "tavily": "TAVILY_API_KEY",
    "brave": "BRAVE_API_KEY",
    "exa_ai": "EXA_API_KEY",
    "serper": "SERPER_API_KEY",
    "perplexity": "PERPLEXITYAI_API_KEY",
}


class Hit(BaseModel):
    url: str
    title: str = ""
    snippet: str = ""


class _Hits(BaseModel):
    hits: list[Hit]


def search_provider(settings: Settings) -> str | None:
    """The provider in force, or None when search is off."""
    chosen = (settings.search_provider or "").lower()
    if chosen == "none":
        return None
    if settings.searxng_url and chosen in ("", "searxng"):
        return "searxng"
    if settings.mirror or chosen == "searxng":  # LiteLLM's own requests would bypass the mirror
        return None
    return chosen or next((name for name, key in _PROVIDER_KEYS.items() if os.environ.get(key)), KEYLESS_PROVIDER)


def search_web(fetcher: Fetcher, query: str, most: int = 8) -> list[Hit]:
    """Best first; nothing when search is off. Answers are kept for the day.

    Raises NotFoundError when the provider refuses (a bad key, a spent quota), and FetchError when it fails.
    """
    provider = search_provider(fetcher.settings)
    if provider is None:
        return []
    if provider == "searxng":
        return _from_searxng(fetcher, query)[:most]
    fetcher.permit(_ANY_PROVIDER)
    key = ("web search", provider, query, most, datetime.now(UTC).date())
    try:
        return derived(fetcher.store, key, _Hits, lambda: _Hits(hits=_from_litellm(provider, query, most))).hits
    except (FetchError, NotFoundError):
        fetcher.note_unrepeatable("web search")
        raise


def _from_searxng(fetcher: Fetcher, query: str) -> list[Hit]:
    url, params = f"{fetcher.settings.searxng_url}/search", {"q": query, "format": "json"}
    try:
        answer = fetcher.get(url, params=params, max_age=DAY, trusted=True, sound=is_json).json()
    except RefusedError as refusal:
        raise NotFoundError(f"SearXNG answered {refusal.status}. Check its address, and that it allows JSON.") from None
    rows = answer.get("results") if isinstance(answer, dict) else None
    return _hits(
        [(row.get("url"), row.get("title"), row.get("content")) for row in rows or [] if isinstance(row, dict)]
    )


def _from_litellm(provider: str, query: str, most: int) -> list[Hit]:
    try:
        answer = load_litellm().search(query=query, search_provider=provider, max_results=most, timeout=TIMEOUT)
    except Exception as error:  # LiteLLM lets its providers' own exceptions through, and their text may hold a key
        status = getattr(error, "status_code", None)
        if status in (400, 401, 402, 403, 404):
            raise NotFoundError(
                f"The search provider {provider} refused ({status}). Check its key and quota."
            ) from None
        raise FetchError(f"The search provider {provider} failed. Check ASSAY_SEARCH_PROVIDER and its key.") from None
    return _hits([(row.url, row.title, row.snippet) for row in answer.results])[:most]


def _hits(rows: list[tuple[Any, Any, Any]]) -> list[Hit]:
    return [
        Hit(url=url, title=str(title or ""), snippet=str(snippet or ""))
        for url, title, snippet in rows
        if isinstance(url, str) and url.startswith(("http://", "https://"))
    ]
