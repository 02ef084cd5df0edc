import httpx
import pytest

from assay.errors import AssayError, UsageError
from assay.llm.routing import routes_from
from assay.settings import Settings
from blocks.definitions import BLOCKS
from blocks.overlay import SLUGS, overlaid, settings_under


def test_every_field_is_a_setting_and_every_secret_setting_is_hidden():
    assert tuple(block.get_block_type_slug() for block in BLOCKS) == SLUGS
    for block in BLOCKS:
        secrets = [name for name in block.model_fields if "SecretStr" in str(Settings.model_fields[name].annotation)]
        assert sorted(block.model_json_schema()["secret_fields"]) == sorted(secrets)


def test_a_block_comes_first_and_what_it_leaves_empty_is_the_environments(monkeypatch):
    for name, value in {"HF_TOKEN": "from-env", "GITHUB_TOKEN": "kept", "ASSAY_SMTP_PORT": "2525"}.items():
        monkeypatch.setenv(name, value)
    stated = {"hf_token": " from-block\n", "github_token": "", "smtp_port": None, "watch_daily_runs": 0, "gone": 1}
    settings = overlaid(Settings(), stated)
    assert (settings.hf_token.get_secret_value(), settings.github_token.get_secret_value()) == ("from-block", "kept")
    assert (settings.smtp_port, settings.watch_daily_runs) == (2525, 0)
    assert "watch_daily_budget" not in settings.model_fields_set


def test_a_model_named_in_a_block_does_not_take_another_models_endpoint_or_key(monkeypatch):
    for name, value in {"MODEL": "hosted_vllm/own", "BASE_URL": "http://127.0.0.1:1/v1", "API_KEY": "own"}.items():
        monkeypatch.setenv(f"ASSAY_STRONG_{name}", value)
    route = routes_from(overlaid(Settings(), {"strong_model": "openai/other"}))["strong"]
    assert (route.model, route.base_url, route.api_key) == ("openai/other", None, None)


def test_a_wrong_value_or_a_refusal_is_one_line_without_the_value():
    with pytest.raises(UsageError, match=r"In a block .* ASSAY_MIRROR") as wrong:
        overlaid(Settings(), {"mirror": "hunter2"})
    assert "hunter2" not in str(wrong.value)
    with pytest.raises(AssayError, match="PREFECT_API_AUTH_STRING"):
        settings_under(httpx.Response(401))
