import threading

import pytest
from pydantic import BaseModel

from assay.errors import ModelAccessError
from assay.threads import in_parallel
from tests.support.providers import Ollama, Reply

LONG = "word " * 8000  # more than Ollama's default context


class Answer(BaseModel):
    value: int


def ask(models, text, tier="fast"):
    return models.ask(tier, [{"role": "user", "content": text}], Answer, purpose="count").value


@pytest.mark.parametrize(
    ("model", "path", "window"),
    [("ollama_chat/tern", "", None), ("openai/tern", "/v1", None), ("openai/tern", "/v1", 20_000)],
)
def test_by_either_route_ollama_reads_the_whole_prompt_and_does_not_think(gateway, model, path, window):
    with Ollama() as server:
        models = gateway(fast_model=model, fast_base_url=server.url + path, fast_window=window)
        assert ask(models, LONG) == 1
    (body,) = server.requests
    assert (server.cut, body["think"], body["format"]["required"]) == (0, False, ["value"])
    assert "value: integer" in body["messages"][0]["content"]
    assert models.usage().cost_usd == 0


def test_where_only_the_openai_route_is_open_a_cut_prompt_stops_the_run(gateway):
    with Ollama(only_v1=True) as server:
        models = gateway(fast_model="openai/tern", fast_base_url=f"{server.url}/v1", fast_window=32_768)
        assert ask(models, "How many?") == 1
        with pytest.raises(ModelAccessError, match="cut a prompt to 2,048"):
            ask(models, LONG)
    assert server.requests[0]["reasoning_effort"] == "none"


def test_one_ollama_gets_one_call_at_a_time_whichever_model_it_is_for(gateway):
    together = threading.Barrier(2, timeout=0.5)  # passes only if two calls are ever in flight at once

    def script(_):
        try:
            together.wait()
        except threading.BrokenBarrierError:
            return Reply()
        return Reply('{"value": 2}')

    with Ollama() as server:
        server.script = script
        addresses = {"fast_base_url": server.url, "strong_base_url": server.url}
        models = gateway(fast_model="ollama_chat/small", strong_model="ollama_chat/large", **addresses)
        assert in_parallel(lambda tier: ask(models, "How many?", tier), ["fast", "strong"]) == [1, 1]


def test_a_cut_prompt_is_noticed_on_any_server_whose_window_is_unknown(account, gateway):
    server = account("openai")
    server.first(Reply(prompt_tokens=4096), Reply(prompt_tokens=8100))
    with pytest.raises(ModelAccessError, match="ASSAY_FAST_WINDOW"):
        ask(gateway(fast_model="openai/tern", fast_base_url=server.url), LONG)
    assert ask(gateway(fast_model="openai/tern", fast_base_url=server.url), LONG) == 1
