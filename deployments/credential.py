"""The password that `assay serve` asks for, and the link that signs a browser in with it."""

import base64
import os
import secrets
from pathlib import Path

from assay.errors import AssayError, UsageError
from assay.settings import Settings

SIGN_IN_PATH = "/sign-in"
# A browser sends no fragment, so the password reaches no log. Prefect's UI looks for it under this key.
SIGN_IN_PAGE = """<!doctype html>
<title>Signing in to Assay</title>
<script>
if (location.hash) localStorage.setItem("prefect-password", location.hash.slice(1));
location.replace("/");
</script>
"""


def credential_file(settings: Settings) -> Path:
    return settings.home / "server-auth"


def server_credential(settings: Settings) -> str:
    """`user:password`: ASSAY_SERVER_AUTH, or else the one that the first start made."""
    if settings.server_auth:
        name, credential = "ASSAY_SERVER_AUTH", settings.server_auth.get_secret_value()
    else:
        name, credential = str(credential_file(settings)), _kept_or_new(credential_file(settings))
    if not all(credential.partition(":")):
        raise UsageError(f"{name} must look like user:password.")
    return credential


def basic_token(credential: str) -> str:
    return base64.b64encode(credential.encode()).decode()


def sign_in_link(address: str, credential: str) -> str:
    return f"{address}{SIGN_IN_PATH}#{basic_token(credential)}"


def write_private(path: Path, text: str) -> None:
    """The file is never readable by others, even for a moment."""
    path.unlink(missing_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
        file.write(text)


def _kept_or_new(path: Path) -> str:
    try:
        if not path.exists() or not path.stat().st_size:
            write_private(path, f"assay:{secrets.token_urlsafe(24)}\n")
        path.chmod(0o600)
        return path.read_text("utf-8").strip()
    except (OSError, ValueError) as error:
        raise AssayError(f"Cannot use {path} ({error}). Delete it, or set ASSAY_SERVER_AUTH.") from None
