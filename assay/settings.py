"""Settings, read from `ASSAY_*` environment variables."""

import stat
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import AliasChoices, AnyHttpUrl, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from assay.errors import UsageError

PaperForm = Literal["latex", "html", "pdf"]
ADDRESSES = ("mirror", "hf_endpoint", "searxng_url", "fast_base_url", "strong_base_url", "library_url")


def checked_address(address: str) -> str:
    """The error does not repeat the address, which may hold a password."""
    try:
        if address and not (address.startswith(("http://", "https://")) and AnyHttpUrl(address)):
            raise ValueError("it must start with http:// or https://")
    except ValidationError:
        raise ValueError("it has no valid host and port") from None
    return address.rstrip("/")


def _also(name: str, *usual: str) -> AliasChoices:
    """Our own variable first, then the ones that other tools have made customary."""
    return AliasChoices(f"ASSAY_{name}", *usual)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASSAY_", env_ignore_empty=True, validate_by_name=True)

    home: Path = Field(default_factory=lambda: user_data_path("assay"), description="Private folder for all state.")
    database_url: SecretStr | None = Field(None, description="The store. Unset: SQLite in `ASSAY_HOME`.")

    fast_model: str | None = Field(None, description="LiteLLM name of the model that reads.")
    fast_base_url: str | None = Field(None, description="Endpoint of the fast model.")
    fast_api_key: SecretStr | None = Field(None, description="Its key, if not the provider's usual variable.")
    fast_window: int | None = Field(None, ge=2048, description="Its context window in tokens.")
    fast_input_price: float | None = Field(None, ge=0, description="Dollars a million input tokens.")
    fast_output_price: float | None = Field(None, ge=0, description="Dollars a million output tokens.")
    fast_sees_images: bool | None = Field(None, description="Whether it reads pictures. Unset: as LiteLLM lists it.")
    strong_model: str | None = Field(None, description="LiteLLM name of the model that judges and writes.")
    strong_base_url: str | None = Field(None, description="Endpoint of the strong model.")
    strong_api_key: SecretStr | None = Field(None, description="Its key, if not the provider's usual variable.")
    strong_window: int | None = Field(None, ge=2048, description="Its context window in tokens.")
    strong_input_price: float | None = Field(None, ge=0, description="Dollars a million input tokens.")
    strong_output_price: float | None = Field(None, ge=0, description="Dollars a million output tokens.")
    strong_sees_images: bool | None = Field(None, description="Whether it reads pictures. Unset: as LiteLLM lists it.")
    model_timeout: float = Field(600, gt=0, description="Seconds to wait for one model reply.")
    parallel_calls: int = Field(12, ge=1, description="Most model calls in flight in one run.")
    max_tokens: int | None = Field(None, gt=0, description="Cap on the tokens, in and out, that one run may use.")

    mirror: str | None = Field(None, description="Fetch `https://HOST/PATH` as `$ASSAY_MIRROR/HOST/PATH`.")
    hf_endpoint: str | None = Field(
        None, validation_alias=_also("HF_ENDPOINT", "HF_ENDPOINT"), description="The Hub's address; beats the mirror."
    )
    hf_token: SecretStr | None = Field(
        None,
        validation_alias=_also("HF_TOKEN", "HF_TOKEN"),
        description="For private and gated repos. Unset: the token of `hf auth login`.",
    )
    github_token: SecretStr | None = Field(
        None,
        validation_alias=_also("GITHUB_TOKEN", "GITHUB_TOKEN"),
        description="For private repositories, and a higher rate limit.",
    )
    artificial_analysis_key: SecretStr | None = Field(None, description="Adds Artificial Analysis to the leaderboards.")
    search_provider: str | None = Field(None, description="A LiteLLM search provider, `searxng`, or `none`.")
    searxng_url: str | None = Field(
        None, validation_alias=_also("SEARXNG_URL", "SEARXNG_API_BASE"), description="Address of a SearXNG server."
    )
    arxiv_interval: float = Field(3, ge=0, description="Seconds between arXiv requests, across all processes.")
    paper_forms: Annotated[tuple[PaperForm, ...], NoDecode] = Field(
        ("latex", "html", "pdf"), min_length=1, description="The order in which a paper's forms are tried."
    )

    smtp_host: str | None = Field(None, description="The mail server. Unset: Gmail's, for a Gmail user.")
    smtp_port: int | None = Field(None, ge=1, le=65535, description="Its port. Unset: 465 for `tls`, else 587.")
    smtp_security: Literal["tls", "starttls", "none"] | None = Field(
        None, description="Unset: `tls` on port 465, else `starttls`."
    )
    smtp_user: str | None = Field(None, description="The account that sends.")
    smtp_password: SecretStr | None = Field(None, description="Its password. Gmail needs an app password.")
    mail_from: str | None = Field(None, description="The sender's address. Unset: the user.")

    my_models: Annotated[tuple[str, ...], NoDecode] = Field(
        (), description="The models that you run, with commas between. The digest sets each release against them."
    )
    reports: Path | None = Field(None, description="Where served runs write. Unset: `reports` in `ASSAY_HOME`.")
    watch_daily_runs: int = Field(5, ge=0, description="Most runs that the watcher starts in 24 hours.")
    watch_daily_budget: float = Field(25, ge=0, description="Most dollars that its runs spend in 24 hours.")
    watch_daily_tokens: int = Field(
        5_000_000, ge=0, le=2 * 10**9, description="Most tokens that they use in 24 hours, if a price is unknown."
    )
    server_auth: SecretStr | None = Field(
        None,
        validation_alias=_also("SERVER_AUTH", "PREFECT_SERVER_API_AUTH_STRING"),
        description="`user:password` that `assay serve` asks for. Unset: the one in `ASSAY_HOME/server-auth`.",
    )
    library_url: str | None = Field(None, description="Where readers reach the library, if not where it listens.")
    prefect_profile: str | None = Field(None, description="A Prefect profile whose server Assay should use.")
    use_blocks: bool = Field(True, description="Whether a running server's blocks come before these variables.")

    @field_validator("home", "reports")
    @classmethod
    def _absolute(cls, folder: Path | None) -> Path | None:
        return folder and folder.expanduser().absolute()  # workers run in a temporary folder

    @field_validator(*ADDRESSES)
    @classmethod
    def _address(cls, address: str | None) -> str | None:
        return address and checked_address(address)

    @field_validator("paper_forms", mode="before")
    @classmethod
    def _comma_list(cls, forms: Any) -> Any:
        return [form.strip().lower() for form in forms.split(",")] if isinstance(forms, str) else forms

    @field_validator("my_models", mode="before")
    @classmethod
    def _model_list(cls, models: Any) -> Any:
        return [model.strip() for model in models.split(",") if model.strip()] if isinstance(models, str) else models

    @property
    def reports_folder(self) -> Path:
        return self.reports or self.home / "reports"

    def report_link(self, run_id: str) -> str | None:
        """None unless a library is being served."""
        return self.library_url and f"{self.library_url}/reports/{run_id}"

    @property
    def store_url(self) -> str:
        return self.database_url.get_secret_value() if self.database_url else f"sqlite:///{self.home / 'assay.db'}"


def load_settings(**overrides: Any) -> Settings:
    """The environment's settings, or one line naming the variable that is wrong. Makes their home private."""
    try:
        settings = Settings(**overrides)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        variable = name if name.isupper() else f"ASSAY_{name.upper()}"
        raise UsageError(f"{variable} is not valid: {first['msg'].removeprefix('Value error, ')}.") from None
    _make_private(settings.home)
    return settings


def _make_private(home: Path) -> None:
    """It holds keys, and copies of private sources. Whatever opens a file in it says so if it cannot be used."""
    with suppress(OSError):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in (home, *home.glob("assay.db*")):  # the store by itself too, in case the folder is not ours to close
        with suppress(OSError):
            mode = path.stat().st_mode
            is_everyones = mode & stat.S_ISVTX  # such as /tmp
            if mode & 0o077 and not is_everyones:
                path.chmod(mode & 0o700)
