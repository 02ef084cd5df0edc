"""Which model serves each tier."""

import os
from typing import Literal

from pydantic import BaseModel, SecretStr

from assay.settings import Settings

Tier = Literal["fast", "strong"]

# The first provider whose key is set gives the fast and the strong model.
DEFAULT_MODELS = {
    "ANTHROPIC_API_KEY": ("anthropic/claude-haiku-5-5", "anthropic/claude-opus-5-5"),
    "OPENAI_API_KEY": ("openai/gpt-6-luna", "openai/gpt-6.2-sol"),
    "GEMINI_API_KEY": ("gemini/gemini-3.8-flash", "gemini/gemini-pro-latest"),
    "OPENROUTER_API_KEY": ("openrouter/deepseek/deepseek-v4-flash", "openrouter/openai/gpt-6.2-sol"),
    "DEEPSEEK_API_KEY": ("deepseek/deepseek-flash", "deepseek/deepseek-v4-pro"),
}
HOW_TO_CONFIGURE = (
    "For a written report, set a provider's key (such as ANTHROPIC_API_KEY or OPENAI_API_KEY), "
    "or ASSAY_FAST_MODEL and ASSAY_STRONG_MODEL."
)


class Route(BaseModel, frozen=True):
    """What the user set for a tier. What is left as None is looked up."""

    model: str
    base_url: str | None = None
    api_key: SecretStr | None = None
    window: int | None = None
    input_price: float | None = None
    output_price: float | None = None
    sees_images: bool | None = None


def routes_from(settings: Settings) -> dict[Tier, Route] | None:
    """None when no model is configured. One model named alone serves both tiers, so no text goes anywhere else."""
    fast, strong = _stated(settings, "fast"), _stated(settings, "strong")
    if not fast["model"] and not strong["model"]:
        defaults = next((models for key, models in DEFAULT_MODELS.items() if os.environ.get(key, "").strip()), None)
        if defaults is None:
            return None
        fast["model"], strong["model"] = defaults
    return {"fast": _route(fast, strong), "strong": _route(strong, fast)}


def _stated(settings: Settings, tier: Tier) -> dict[str, object]:
    return {field: getattr(settings, f"{tier}_{field}") for field in Route.model_fields}


def _route(own: dict[str, object], other: dict[str, object]) -> Route:
    inherited = {} if own["model"] else other
    return Route.model_validate(inherited | {field: value for field, value in own.items() if value is not None})
