"""Which token goes with a request."""

import os
from pathlib import Path

import httpx

from assay.errors import UsageError
from assay.settings import Settings
from assay.sources.addresses import GITHUB_API, GITHUB_FILE_HOSTS, HUB_HOST, route


def hub_token(settings: Settings) -> str:
    """`HF_TOKEN`, or else the one that `hf auth login` saved. Empty if there is none."""
    if settings.hf_token:
        return settings.hf_token.get_secret_value().strip()
    if os.environ.get("HF_HUB_DISABLE_IMPLICIT_TOKEN", "").upper() in ("1", "ON", "YES", "TRUE"):
        return ""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    try:
        return Path(os.environ.get("HF_TOKEN_PATH") or Path(home, "token")).expanduser().read_text("utf-8").strip()
    except (OSError, RuntimeError, ValueError):
        return ""


def token_header(settings: Settings, address: httpx.URL) -> dict[str, str]:
    """A token goes to its own service over TLS, and never to a mirror."""
    host = address.netloc.decode() if address.scheme == "https" and not route(settings, address).mirrored else ""
    name, token = "", ""
    if host == HUB_HOST:
        name, token = "HF_TOKEN" if settings.hf_token else "The token of `hf auth login`", hub_token(settings)
    elif host in (GITHUB_API, *GITHUB_FILE_HOSTS) and settings.github_token:
        name, token = "GITHUB_TOKEN", settings.github_token.get_secret_value().strip()
    if not (token.isascii() and token.isprintable()):
        raise UsageError(f"{name} holds characters that no token has. Copy it again.")
    return {"Authorization": f"Bearer {token}"} if token else {}


def may_have_expired(address: httpx.URL, status: int) -> bool:
    """Whether an answer may be about the token. GitHub's file hosts give a bad one 404, even for public files."""
    return status == 401 or (status == 404 and address.host in GITHUB_FILE_HOSTS)
