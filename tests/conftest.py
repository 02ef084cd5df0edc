"""Every test gets its own home and no keys, and may reach loopback only."""

import os
import re
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import httpx
import pytest

from assay.llm.gateway import Gateway
from assay.llm.routing import routes_from
from assay.settings import Settings
from assay.sources.http import Fetcher
from assay.store.database import Store
from tests.support.model import ScriptedModel
from tests.support.prefect import prefect_api_url
from tests.support.web import FakeWeb

SHARED = Path(__file__).resolve().parents[2] / "shared"
AMBIENT = re.compile(r"^(ASSAY_(?!TEST_)|PREFECT_API|OPENAI_|SEARXNG_)|_API_KEY$|^(HF_ENDPOINT|HF_TOKEN|GITHUB_TOKEN)$")


@cache
def hub_answers():
    try:
        return httpx.get("https://huggingface.co/api/models/HuggingFaceTB/SmolLM2-135M-Instruct", timeout=20).is_success
    except httpx.HTTPError:
        return False


NEEDS = {
    "hub": (hub_answers, "huggingface.co cannot be reached"),
    "shared": (lambda: (SHARED / "corpus").is_dir(), "../shared is absent"),
    "chromium": (lambda: shutil.which("chromium"), "chromium is not on PATH"),
    "postgres": (lambda: os.environ.get("ASSAY_TEST_POSTGRES_URL"), "ASSAY_TEST_POSTGRES_URL is not set"),
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "prefect_server" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
        for marker, (present, reason) in NEEDS.items():
            if item.get_closest_marker(marker) and not present():
                item.add_marker(pytest.mark.skip(reason=reason))
        if item.get_closest_marker("hub"):
            item.add_marker(pytest.mark.enable_socket)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in filter(AMBIENT.search, list(os.environ)):
        monkeypatch.delenv(name)
    monkeypatch.setenv("ASSAY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_TOKEN_PATH", str(tmp_path / "hf-token"))
    monkeypatch.setenv("ASSAY_ARXIV_INTERVAL", "0")
    # The socket guard does not reach child processes; a mirror that nothing listens on does.
    monkeypatch.setenv("ASSAY_MIRROR", "http://127.0.0.1:1")


@pytest.fixture
def settings():
    return Settings()


@pytest.fixture
def store(settings):
    opened = Store(settings.store_url)
    yield opened
    opened.close()


@pytest.fixture
def web(settings, monkeypatch):
    """The invented Hub, arXiv and GitHub, as this test's mirror."""
    with FakeWeb() as fake:
        fake.configure(monkeypatch)
        settings.mirror = fake.url
        yield fake


@pytest.fixture
def fetcher(web, settings, store, monkeypatch):
    """Reads `web`, and retries without waiting."""
    monkeypatch.setattr("assay.sources.rate_limits.BACKOFF", (0, 0, 0))
    return Fetcher(settings, store)


@pytest.fixture
def shared():
    return SHARED


@pytest.fixture(scope="session")
def prefect_home(tmp_path_factory):
    return tmp_path_factory.mktemp("prefect")


@pytest.fixture(scope="session")
def prefect_server(prefect_home):
    with prefect_api_url(prefect_home) as url:
        yield url


@pytest.fixture
def prefect_url(prefect_server, isolated, monkeypatch):
    """Commands started by this test use the test run's one Prefect API."""
    monkeypatch.setenv("PREFECT_API_URL", prefect_server)
    return prefect_server


@pytest.fixture
def scripted(store, monkeypatch):
    """Call it with a script, and any settings, to get a gateway and the model behind it."""
    with ExitStack() as stack:

        def start(script, **overrides):
            model = stack.enter_context(ScriptedModel(script)).configure(monkeypatch)
            settings = Settings(**overrides)
            return Gateway(routes_from(settings), store, settings), model

        yield start
