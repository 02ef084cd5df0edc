"""Each default provider, through LiteLLM, against a server that speaks its protocol and gives its error bodies."""

import json
from contextlib import suppress
from typing import Literal

import pytest
from pydantic import BaseModel

from assay.errors import BudgetError, ModelAccessError, ModelError, ReplyError, TooLongError
from assay.llm.failures import DeclinedError, RateLimitError
from assay.llm.provider import complete
from assay.llm.routing import DEFAULT_MODELS
from assay.store.memo import fingerprint
from assay.store.tables import ReplyRow
from tests.support.providers import Raw, Reply
from tests.support.shapes import reply_shapes

PROVIDERS = [fast.partition("/")[0] for fast, _ in DEFAULT_MODELS.values()]
ENFORCING = ["anthropic", "openai", "gemini"]
QUESTION = [{"role": "user", "content": "How many?"}]


class Answer(BaseModel):
    value: int


def ask(models, tier="strong", shape=Answer):
    return models.ask(tier, QUESTION, shape, purpose="count")


def anthropic_error(status, kind, message, headers=None, **more):
    return Raw(status, {"type": "error", "error": {"type": kind, "message": message, **more}}, headers or {})


def openai_error(status, code, message, headers=None):
    return Raw(status, {"error": {"message": message, "type": code, "param": None, "code": code}}, headers or {})


def openrouter_error(status, message, headers=None, **metadata):
    return Raw(status, {"error": {"code": status, "message": message, "metadata": metadata}}, headers or {})


def gemini_quota(limit, quota):
    message = (
        "You exceeded your current quota, please check your plan and billing details.\n* Quota exceeded for metric: "
        f"generativelanguage.googleapis.com/generate_content_free_tier_requests, limit: {limit}, model: gemini\n"
    )
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"},
    ]
    return Raw(429, {"error": {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}})


def test_the_search_finds_the_schemas_of_all_three_reports():
    assert {name.split(".")[1] for name in reply_shapes()} >= {"release", "xray", "deepdive"}


@pytest.mark.parametrize("name", PROVIDERS)
def test_every_schema_of_the_product_is_within_the_providers_limits(account, gateway, name):
    server, models = account(name), gateway()
    server.script = lambda _: Reply("", finish={"anthropic": "refusal", "gemini": "SAFETY"}.get(name, "content_filter"))
    for label, shape in reply_shapes().items():
        with suppress(ReplyError):
            ask(models, shape=shape)  # the refusal sends it to both models, once each
        assert not server.rejected, label
    assert len(server.requests) == 2 * len(reply_shapes())
    assert all(server.schema(body) or name == "deepseek" for body in server.requests)


@pytest.mark.parametrize("name", PROVIDERS)
def test_the_schema_is_printed_only_where_the_provider_does_not_enforce_it(account, gateway, name):
    server = account(name)
    assert ask(gateway()).value == 1
    (body,) = server.requests
    assert ("type Reply" in json.dumps(body.get("messages") or body["contents"])) == (name not in ENFORCING)
    assert name != "openai" or body["response_format"]["json_schema"]["strict"]


@pytest.mark.parametrize(
    ("name", "mark"), [("anthropic", "cache_control"), ("openai", "prompt_cache_breakpoint"), ("gemini", None)]
)
def test_what_requests_share_is_marked_for_the_providers_cache(account, gateway, monkeypatch, name, mark):
    server = account(name)
    # LiteLLM sends OpenAI's marks only to OpenAI's own address.
    monkeypatch.setattr("litellm.integrations.anthropic_cache_control_hook.targets_openai_api", lambda *_: True)
    asked = [{"role": "system", "content": "Count."}, {"role": "user", "content": "Evidence. Results. How many?"}]
    gateway().ask("strong", asked, Answer, purpose="count", reused=[9, 18])
    (body,) = server.requests
    if mark is None:
        assert "cache" not in json.dumps(body)
        return
    parts = [*body.get("system", []), *(part for message in body["messages"] for part in message["content"])]
    assert [part["text"] for part in parts if mark in part] == ["Count.", "Evidence.", " Results."]
    assert parts[-1]["text"].startswith(" How many?")


def test_at_an_address_of_the_users_the_schema_stays_in_the_prompt(account, gateway, monkeypatch):
    server = account("openai")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    ask(gateway())
    assert "value: integer" in server.requests[0]["messages"][0]["content"]


class Verdict(BaseModel):
    kind: Literal["new", "inherited"] = "inherited"
    weight: Literal[1, 2] = 1


class Verdicts(BaseModel):
    verdicts: list[Verdict | None] = []


def test_every_field_is_sent_as_required_and_an_enum_matches_in_any_case(account, gateway):
    server = account("anthropic")
    server.first(Reply('{"verdicts": [{"kind": "New", "weight": "2"}, null]}'))
    assert ask(gateway(), shape=Verdicts).verdicts == [Verdict(kind="new", weight=2), None]
    (body,) = server.requests
    assert server.schema(body)["properties"]["verdicts"]["items"]["anyOf"][0]["required"] == ["kind", "weight"]


def test_a_refused_schema_goes_in_the_prompt_and_other_schemas_are_still_enforced(account, gateway):
    server, models = account("anthropic"), gateway()
    server.first(anthropic_error(400, "invalid_request_error", "The compiled grammar is too large."), Reply("{}"))
    ask(models, shape=Verdicts)
    ask(models)
    assert [bool(server.schema(body)) for body in server.requests] == [True, False, True]
    assert "inherited" in json.dumps(server.requests[1]["messages"])


RETRY = {"Retry-After": "37"}
RATE_LIMITS = [
    ("anthropic", anthropic_error(429, "rate_limit_error", "This request would exceed your rate limit.", RETRY)),
    ("anthropic", anthropic_error(529, "overloaded_error", "Overloaded", RETRY)),
    ("openai", openai_error(429, "rate_limit_exceeded", "Rate limit reached on tokens per min (TPM).", RETRY)),
    ("gemini", gemini_quota(10, "GenerateRequestsPerMinutePerProjectPerModel-FreeTier")),
    ("openrouter", openrouter_error(429, "Rate limit exceeded", RETRY)),
    ("openrouter", openrouter_error(402, "Insufficient credits.", RETRY, reason="in_flight_budget_exhausted")),
    ("deepseek", openai_error(429, "rate_limit_error", "Rate limit reached for this API key.", RETRY)),
]


@pytest.mark.parametrize(("name", "answer"), RATE_LIMITS)
def test_a_rate_limit_is_read_with_its_wait(account, gateway, name, answer):
    account(name).first(answer)
    models = gateway()
    with pytest.raises(RateLimitError) as caught:
        complete(models.routes["fast"], models.abilities("fast"), QUESTION, None, 10)
    assert caught.value.retry_after == 37


SPEND_CAP = {"error_code": "enforced_spend_limit_reached"}
EMPTY_ACCOUNTS = [
    ("anthropic", anthropic_error(429, "rate_limit_error", "Your monthly threshold is crossed.", details=SPEND_CAP)),
    ("anthropic", anthropic_error(400, "invalid_request_error", "You have reached your specified API usage limits.")),
    ("anthropic", anthropic_error(400, "invalid_request_error", "Your credit balance is too low.")),
    ("openai", openai_error(429, "insufficient_quota", "You exceeded your current quota.")),
    ("gemini", gemini_quota(0, "GenerateRequestsPerMinutePerProjectPerModel-FreeTier")),
    ("gemini", gemini_quota(20, "GenerateRequestsPerDayPerProjectPerModel-FreeTier")),
    ("openrouter", openrouter_error(402, "Insufficient credits.")),
    ("deepseek", openai_error(402, "invalid_request_error", "Insufficient Balance")),
]
BAD_KEYS = [
    ("anthropic", anthropic_error(401, "authentication_error", "invalid x-api-key")),
    ("openai", openai_error(401, "invalid_api_key", "Incorrect API key provided: a-test-key.")),
    ("gemini", Raw(400, {"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}})),
    ("openrouter", openrouter_error(401, "No auth credentials found")),
    ("deepseek", openai_error(401, "invalid_request_error", "Authentication Fails")),
]


@pytest.mark.parametrize(
    ("name", "answer", "cause"),
    [*((*case, "no credit or quota left") for case in EMPTY_ACCOUNTS), *((*c, "refused the key") for c in BAD_KEYS)],
)
def test_an_empty_account_or_a_bad_key_stops_the_run_and_says_which(account, gateway, name, answer, cause):
    server, models = account(name), gateway()
    server.first(answer)
    for tier in ("fast", "strong"):
        with pytest.raises(ModelAccessError, match=cause) as caught:
            ask(models, tier)
    assert len(server.requests) == 1
    assert "a-test-key" not in str(caught.value)


def test_a_request_that_no_minute_could_hold_is_too_long_not_waited_for(account, gateway):
    too_large = "Request too large for the model on tokens per min (TPM): Limit 30000, Requested 45000."
    account("openai").first(openai_error(429, "rate_limit_exceeded", too_large))
    with pytest.raises(TooLongError, match="in a minute"):
        ask(gateway())


OPENAI_REFUSAL = {"role": "assistant", "content": None, "refusal": "I can't help with that."}
REFUSALS = [
    ("anthropic", Reply('{"val', finish="refusal"), "ML research"),
    ("openai", Reply("", finish="content_filter"), "content_filter"),
    ("openai", Raw(200, {"choices": [{"index": 0, "finish_reason": "stop", "message": OPENAI_REFUSAL}]}), "can't help"),
    ("openai", openai_error(400, "invalid_prompt", "Your prompt was flagged."), "flagged"),
    ("gemini", Reply("", finish="RECITATION"), "RECITATION"),
    ("gemini", Raw(200, {"promptFeedback": {"blockReason": "SAFETY"}, "usageMetadata": {"promptTokenCount": 9}}), ""),
    ("openrouter", openrouter_error(403, "Your input was flagged.", reasons=["violence"]), "flagged"),
    ("deepseek", Reply("", finish="content_filter"), "content_filter"),
]


@pytest.mark.parametrize(("name", "refusal", "named"), REFUSALS)
def test_a_refusal_is_named_and_never_kept_and_the_other_model_is_tried(account, gateway, name, refusal, named):
    server, models = account(name), gateway()
    server.first(refusal, refusal, refusal)
    with pytest.raises(DeclinedError, match=f"declined.*{named}"):
        ask(models)
    assert [purpose for purpose, _ in models.unanswered()] == ["count"]

    rerun = gateway()
    assert ask(rerun).value == 1
    assert rerun.stand_ins() == ["The strong model declined to count, and the fast one stood in."]
    assert (len(server.requests), rerun.unanswered()) == (4, [])


def test_a_reply_that_broke_off_is_a_passing_fault_and_is_not_kept(account, gateway):
    account("openrouter").first(Reply('{"value": 7}', finish="error"))
    with pytest.raises(ModelError) as caught:
        ask(gateway())
    assert caught.value.worth_waiting
    assert ask(gateway()).value == 1


@pytest.mark.parametrize(
    ("text", "finish", "value"), [('{"value": 5}', "stop", 5), ('{"value": 5', "content_filter", 1), ("", "stop", 1)]
)
def test_replies_stored_by_the_first_release_are_found_unless_they_are_refusals(
    account, gateway, store, text, finish, value
):
    server, model = account("anthropic"), "anthropic/claude-opus-5-5"
    schema = '{"properties":{"value":{"type":"integer"}},"required":["value"],"type":"object"}'
    prompt = f"How many?\n\nReply with one JSON object of this schema, and nothing else:\n{schema}"
    key = fingerprint(model, [{"role": "user", "content": prompt}], 0)
    with store.write() as session:
        session.add(ReplyRow(request_hash=key, model=model, text=text, finish_reason=finish))
    assert ask(gateway()).value == value
    assert "could not be used" not in json.dumps(server.requests)


@pytest.mark.parametrize(
    ("name", "writes", "dollars"),
    [
        ("anthropic", 6000, (1000 * 4 + 3000 * 0.2 + 6000 * 5 + 500 * 20) / 1e6),
        ("openai", 6000, (1000 * 2 + 3000 * 0.1 + 6000 * 2.5 + 500 * 10) / 1e6),
        ("openrouter", 6000, (1000 * 2 + 3000 * 0.1 + 6000 * 2.5 + 500 * 10) / 1e6),
        ("gemini", 0, (7000 * 2 + 3000 * 0.2 + 500 * 12) / 1e6),
        ("deepseek", 0, (7000 * 1.32 + 3000 * 0.044 + 500 * 3.96) / 1e6),
    ],
)
def test_the_cost_counts_cache_reads_and_writes_and_thinking(account, gateway, name, writes, dollars):
    account(name).first(Reply(prompt_tokens=10_000, cache_reads=3000, cache_writes=writes, thinking_tokens=400))
    models = gateway()
    ask(models)
    assert models.usage().cost_usd == pytest.approx(dollars)


def test_the_budget_reserves_for_a_prompt_that_is_all_written_to_the_cache(account, gateway):
    server = account("openai")
    long = [{"role": "user", "content": "7" * 50_000}]  # $0.10 as input, $0.125 as a cache write; $0.24 for the reply
    with pytest.raises(BudgetError):
        gateway(budget=0.35).ask("strong", long, Answer, purpose="count")
    assert not server.requests
    assert gateway(budget=0.37).ask("strong", long, Answer, purpose="count").value == 1
