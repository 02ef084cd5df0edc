import json
import time
from contextlib import ExitStack

import pytest
from pydantic import BaseModel, Field

from assay.errors import BudgetError, ModelAccessError, ModelError, ReplyError, TooLongError, UsageError
from assay.llm.routing import routes_from
from assay.settings import Settings
from assay.threads import in_parallel
from tests.support.model import CutOff, Fault, ScriptedModel


class Answer(BaseModel):
    value: int


def question(text="How many?"):
    return [{"role": "user", "content": text}]


@pytest.fixture
def serve(monkeypatch):
    with ExitStack() as stack:
        yield lambda script, **more: stack.enter_context(ScriptedModel(script, **more)).configure(monkeypatch)


def test_a_later_run_pays_nothing_unless_it_is_fresh(serve, gateway):
    model = serve(lambda _: {"value": 3})
    first, second = gateway(), gateway()
    assert first.ask("fast", question(), Answer, purpose="t") == second.ask("fast", question(), Answer, purpose="t")
    assert (first.usage().calls, second.usage().calls) == (1, 0)
    assert first.usage().cost_usd is None
    gateway(fresh=True).ask("fast", question(), Answer, purpose="t")
    assert len(model.requests) == 2


def test_the_re_ask_carries_the_error_and_both_replies_are_kept(serve, gateway):
    model = serve(lambda request: {"value": 2 if "must be even" in request.prompt else 3})

    def even(answer):
        if answer.value % 2:
            raise ValueError("value must be even")

    for _ in range(2):
        assert gateway().ask("strong", question(), Answer, purpose="t", validate=even).value == 2
    assert len(model.requests) == 2


def test_an_endpoint_that_refuses_response_format_gets_the_schema_in_the_prompt(serve, gateway):
    model = serve(lambda request: Fault(400) if "response_format" in request.body else {"value": 1})
    models = gateway()
    assert [models.ask("fast", question(text), Answer, purpose="t").value for text in "ab"] == [1, 1]
    assert ["response_format" in request.body for request in model.requests] == [True, False, False]
    assert model.requests[-1].fields == {"value"}


def test_a_fields_description_is_sent_once(serve, gateway):
    class Count(BaseModel):
        values: list[int] | None = Field(description="One for each layer.", max_length=3)

    model = serve(lambda request: {"values": [1]})
    gateway().ask("fast", question("a"), Count, purpose="t")
    [request] = model.requests
    assert "values: Array<integer> (maxItems 3) | null  // One for each layer." in request.prompt
    assert request.fields == {"values"} and json.dumps(request.body).count("One for each layer") == 1


def test_a_reply_that_is_cut_off_is_never_used(serve, gateway):
    serve(lambda _: CutOff('{"value": 1}'))
    with pytest.raises(TooLongError):
        gateway().ask("fast", question(), Answer, purpose="t")


def test_the_strong_model_stands_in_for_nonsense_and_it_is_reported(serve, gateway):
    serve(lambda request: "no idea" if request.model == "fast" else {"value": 7})
    models = gateway()
    assert models.ask("fast", question(), Answer, purpose="reading").value == 7
    assert models.stand_ins() == ["The strong model stood in for the fast one to reading."]


def test_an_outage_falls_back_only_after_the_task_was_retried(serve, gateway):
    serve(lambda request: Fault(503) if request.model == "fast" else {"value": 7})
    models = gateway()
    for _ in range(2):
        with pytest.raises(ModelError):
            models.ask("fast", question(), Answer, purpose="t")
    assert models.ask("fast", question(), Answer, purpose="t").value == 7
    assert not models.unanswered()


def test_a_bad_key_stops_everything_and_is_not_echoed(serve, gateway):
    model = serve(lambda _: Fault(401, "Incorrect key hunter2-secret"))
    models = gateway(fast_api_key="hunter2-secret")
    for text in "ab":
        with pytest.raises(ModelAccessError, match="refused the key") as caught:
            models.ask("fast", question(text), Answer, purpose="t")
    assert "hunter2" not in str(caught.value)
    assert [request.model for request in model.requests] == ["fast"]


def test_malformed_replies_are_a_fault_that_a_later_run_gets_past(serve, gateway):
    model = serve(lambda _: "nonsense")
    first = gateway()
    for _ in range(2):
        with pytest.raises(ReplyError):
            first.ask("strong", question(), Answer, purpose="count")
    assert [purpose for purpose, _ in first.unanswered()] == ["count"]
    model.script = lambda _: {"value": 4}
    for _ in range(2):
        assert gateway().ask("strong", question(), Answer, purpose="count").value == 4
    assert len(model.requests) == 3


def test_replies_that_the_caller_rejects_are_no_fault_and_stand_unless_it_asks_again(serve, gateway):
    model = serve(lambda _: {"value": 3})

    def even(answer):
        if answer.value % 2:
            raise ValueError("value must be even")

    for _ in range(2):
        models = gateway()
        with pytest.raises(ReplyError):
            models.ask("strong", question(), Answer, purpose="t", validate=even)
        model.script = lambda _: {"value": 4}
    assert not models.unanswered()
    assert gateway().ask("strong", question(), Answer, purpose="t", validate=even, ask_again=True).value == 4


def test_the_budget_holds_under_parallel_calls_and_a_larger_one_resumes(serve, gateway):
    model = serve(lambda _: time.sleep(0.02) or {"value": 1})
    prices = {"fast_input_price": 1000, "fast_output_price": 0}

    def run(models):
        return in_parallel(
            lambda n: models.ask("fast", question(f"{n} " + "word " * 800), Answer, purpose="t"), range(12)
        )

    small = gateway(budget=5, **prices)
    with pytest.raises(BudgetError, match="larger --budget"):
        run(small)
    assert 3 < small.usage().cost_usd <= 5
    assert len(run(gateway(budget=50, **prices))) == len(model.requests) == 12


def test_the_token_cap_stops_before_the_call(serve, gateway):
    model = serve(lambda _: {"value": 1})
    with pytest.raises(BudgetError, match="ASSAY_MAX_TOKENS"):
        gateway(max_tokens=100).ask("fast", question(), Answer, purpose="t")
    assert not model.requests


def test_a_budget_without_a_price_is_refused(serve, gateway):
    serve(lambda _: {"value": 1})
    with pytest.raises(UsageError, match="ASSAY_FAST_INPUT_PRICE"):
        gateway(budget=1).preflight()


def test_the_window_comes_from_the_server_and_no_prompt_passes_it(serve, gateway):
    model = serve(lambda _: {"value": 1}, served={"id": "fast", "max_model_len": 4096})
    models = gateway()
    assert models.abilities("fast").window == 4096
    with pytest.raises(TooLongError):
        models.ask("fast", question("word " * 4000), Answer, purpose="t")
    assert not model.requests


def test_every_default_model_has_a_price_and_a_window(gateway, monkeypatch):
    from assay.llm.routing import DEFAULT_MODELS

    for key in reversed(DEFAULT_MODELS):
        monkeypatch.setenv(key, "unused")
        models = gateway()
        assert (models.routes["fast"].model, models.routes["strong"].model) == DEFAULT_MODELS[key]
        assert models.abilities("strong").cost(1000, 1000) > models.abilities("fast").cost(1000, 1000) > 0
        assert models.room("fast") < 60_000


def test_one_model_named_alone_serves_both_tiers_even_if_a_key_is_set(monkeypatch):
    assert routes_from(Settings()) is None
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    routes = routes_from(Settings(fast_model="ollama_chat/local", fast_base_url="http://127.0.0.1:1"))
    assert routes["strong"] == routes["fast"]


@pytest.mark.parametrize(("trained", "window"), [(8192, 8192), (131072, 32768), (None, 32768)])
def test_ollama_is_given_no_more_than_its_model_was_trained_for(web, gateway, trained, window):
    web.serve("ollama/api/show", {"model_info": {"general.architecture": "tern", "tern.context_length": trained}})
    assert gateway(fast_model="ollama_chat/tern", fast_base_url=f"{web.url}/ollama").abilities("fast").window == window


def test_ollamas_openai_route_needs_a_stated_window(serve, gateway):
    serve(lambda _: {"value": 1}, served={"id": "fast:latest", "owned_by": "library"})
    with pytest.raises(ModelAccessError, match="ollama_chat/fast"):
        gateway().preflight()
    assert gateway(fast_window=8192).abilities("fast").window == 8192


def test_a_model_can_be_declared_to_see_images_or_not_to(serve, gateway, monkeypatch):
    serve(lambda _: {"value": 1})
    monkeypatch.setenv("ASSAY_FAST_SEES_IMAGES", "yes")
    assert (gateway().sees_images("fast"), gateway().sees_images("strong")) == (True, False)
    assert gateway(strong_model="anthropic/claude-opus-5-5").sees_images("strong")
    assert not gateway(strong_model="anthropic/claude-opus-5-5", strong_sees_images=False).sees_images("strong")
