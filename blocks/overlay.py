"""Lays the blocks over the environment. It does not import Prefect, so that quick commands can use it."""

from typing import Any, Final

import httpx

from assay.errors import AssayError, UsageError
from assay.llm.routing import Route
from assay.settings import Settings, load_settings

BLOCK_NAME = "default"
SLUGS = ("assay-models", "assay-sources", "assay-store", "assay-mail", "assay-watcher")
PATH: Final = "/block_documents/filter"
QUERY = {
    "block_types": {"slug": {"any_": SLUGS}},
    "block_documents": {"name": {"any_": [BLOCK_NAME]}},
    "include_secrets": True,
}


def settings_under(answer: httpx.Response) -> Settings:
    """`answer` is the server's to QUERY. A block's fields bear the settings' names, and an empty one is unset."""
    if not answer.is_success:
        hint = " Set PREFECT_API_AUTH_STRING." * (answer.status_code == 401)
        raise AssayError(f"The Prefect server did not give Assay's blocks ({answer.status_code}).{hint}")
    stated = {name: value for document in answer.json() for name, value in (document["data"] or {}).items()}
    return overlaid(load_settings(), stated)


def overlaid(environment: Settings, stated: dict[str, Any]) -> Settings:
    tidy = {name: value.strip() if isinstance(value, str) else value for name, value in stated.items()}
    given = {name: value for name, value in tidy.items() if value not in (None, "") and name in Settings.model_fields}
    for tier in ("fast", "strong"):
        if f"{tier}_model" in given:  # the environment's key and endpoint belong to another model
            given = {f"{tier}_{field}": None for field in Route.model_fields} | given
    kept = {name: getattr(environment, name) for name in environment.model_fields_set}
    try:
        return load_settings(**kept | given)
    except UsageError as error:
        raise UsageError(f"In a block of the Prefect UI, the field for {error}") from None
