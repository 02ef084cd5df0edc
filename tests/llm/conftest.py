from contextlib import ExitStack

import pytest

from assay.llm.gateway import Gateway
from assay.llm.routing import routes_from
from assay.offline import load_litellm
from assay.settings import Settings
from tests.support import providers

SERVERS = {
    "anthropic": providers.Anthropic,
    "openai": providers.OpenAI,
    "gemini": providers.Gemini,
    "openrouter": providers.OpenRouter,
    "deepseek": providers.DeepSeek,
}


@pytest.fixture
def gateway(store):
    def build(budget=None, fresh=False, **overrides):
        settings = Settings(**overrides)
        return Gateway(routes_from(settings), store, settings, budget=budget, fresh=fresh)

    return build


@pytest.fixture
def account(monkeypatch):
    """Call it with a provider's name. Its key alone is set, as a new user's is, and its server is on loopback."""
    with ExitStack() as stack:

        def open_account(name):
            server = stack.enter_context(SERVERS[name]())
            monkeypatch.setenv(f"{name.upper()}_API_KEY", "a-test-key")
            # Moved inside LiteLLM, so that Assay takes it for the provider's own address.
            monkeypatch.setattr(load_litellm(), "api_base", server.url)
            if name in ("deepseek", "openrouter"):
                monkeypatch.setenv(f"{name.upper()}_API_BASE", server.url)
            return server

        yield open_account
