"""The blocks, as the UI edits them. Each field is a setting of the same name; left empty, the environment's holds."""

import logging
import re
from typing import Any, Literal

from prefect.blocks.core import Block
from pydantic import Field, SecretStr
from pydantic.json_schema import SkipJsonSchema

from assay.settings import ADDRESSES, Settings
from blocks.overlay import BLOCK_NAME

ADDRESS = r"^\s*(https?://\S+\s*)?$"
# A form shows `float | None` as a choice of two types, and these as one box that may stay empty.
Number = float | SkipJsonSchema[None]
Count = int | SkipJsonSchema[None]
Secret = SecretStr | SkipJsonSchema[None]
YesOrNo = Literal["yes", "no"] | SkipJsonSchema[None]  # a tick box could not be left unset
Security = Literal["tls", "starttls", "none"] | SkipJsonSchema[None]


def _setting(name: str, default: Any = "") -> Any:
    described = Settings.model_fields[name].description
    pattern = ADDRESS if name in ADDRESSES else None
    return Field(default, pattern=pattern, description=f"{described} Overrides ASSAY_{name.upper()}.".replace("`", ""))


class ModelRouting(Block):
    """The fast model that reads, and the strong model that judges and writes."""

    _block_type_name = "Assay Models"

    fast_model: str = _setting("fast_model")
    fast_api_key: Secret = _setting("fast_api_key", None)
    fast_base_url: str = _setting("fast_base_url")
    fast_window: Count = _setting("fast_window", None)
    fast_input_price: Number = _setting("fast_input_price", None)
    fast_output_price: Number = _setting("fast_output_price", None)
    fast_sees_images: YesOrNo = _setting("fast_sees_images", None)
    strong_model: str = _setting("strong_model")
    strong_api_key: Secret = _setting("strong_api_key", None)
    strong_base_url: str = _setting("strong_base_url")
    strong_window: Count = _setting("strong_window", None)
    strong_input_price: Number = _setting("strong_input_price", None)
    strong_output_price: Number = _setting("strong_output_price", None)
    strong_sees_images: YesOrNo = _setting("strong_sees_images", None)
    max_tokens: Count = _setting("max_tokens", None)
    parallel_calls: Count = _setting("parallel_calls", None)


class SourceAccess(Block):
    """Tokens and addresses for the Hub, GitHub, leaderboards and web search."""

    _block_type_name = "Assay Sources"

    hf_token: Secret = _setting("hf_token", None)
    github_token: Secret = _setting("github_token", None)
    artificial_analysis_key: Secret = _setting("artificial_analysis_key", None)
    hf_endpoint: str = _setting("hf_endpoint")
    mirror: str = _setting("mirror")
    search_provider: str = _setting("search_provider")
    searxng_url: str = _setting("searxng_url")


class ResultsStore(Block):
    """The database that holds runs and sources, and the folder that receives reports."""

    _block_type_name = "Assay Store"

    database_url: Secret = _setting("database_url", None)
    reports: str = _setting("reports")


class Mail(Block):
    """The account that sends reports."""

    _block_type_name = "Assay Mail"

    smtp_host: str = _setting("smtp_host")
    smtp_port: Count = _setting("smtp_port", None)
    smtp_security: Security = _setting("smtp_security", None)
    smtp_user: str = _setting("smtp_user")
    smtp_password: Secret = _setting("smtp_password", None)
    mail_from: str = _setting("mail_from")


class WatcherCaps(Block):
    """How much the watcher may start and spend in a day."""

    _block_type_name = "Assay Watcher"

    watch_daily_runs: Count = _setting("watch_daily_runs", None)
    watch_daily_budget: Number = _setting("watch_daily_budget", None)
    watch_daily_tokens: Count = _setting("watch_daily_tokens", None)


BLOCKS: list[type[Block]] = [ModelRouting, SourceAccess, ResultsStore, Mail, WatcherCaps]


def register_blocks() -> None:
    """Makes an empty block of each kind, and brings those that exist to the present schema."""
    for kind in BLOCKS:
        try:
            block = kind.load(BLOCK_NAME, validate=False)
        except ValueError:  # there is none
            block = kind()
        assert isinstance(block, Block)
        for name in ADDRESSES:
            if not re.match(ADDRESS, getattr(block, name, None) or ""):  # saved before the server checked
                logging.getLogger(__name__).warning("The %s of a block was no address, and has been emptied.", name)
                setattr(block, name, "")
        block.save(BLOCK_NAME, overwrite=True)
