"""Rate limits, on a clock that moves only when a call waits."""

import threading
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest
from pydantic import BaseModel

from assay.errors import ModelError
from assay.llm import rate_limits
from assay.llm.failures import RateLimitError, TimedOutError
from assay.llm.rate_limits import RateLimiter
from assay.threads import in_parallel
from tests.support.providers import Raw, Reply


class Answer(BaseModel):
    value: int


class WouldBlockError(Exception):
    pass


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, may_block=True)

    class Condition(threading.Condition):
        def wait(self, timeout=None):
            if timeout is not None:
                clock.now += timeout
            elif clock.may_block:
                super().wait()
            else:
                raise WouldBlockError

    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(rate_limits, "threading", SimpleNamespace(Condition=Condition))
    return clock


def limited(seconds=None):
    headers = {} if seconds is None else {"Retry-After": seconds}
    return Raw(429, {"error": {"message": "Rate limit reached.", "code": "rate_limit_exceeded"}}, headers)


def ask(models, text="How many?"):
    return models.ask("fast", [{"role": "user", "content": text}], Answer, purpose="count").value


def room(limiter):
    """How many calls may be in flight at once."""
    count = 0
    with ExitStack() as calls, suppress(WouldBlockError):
        while True:
            calls.enter_context(limiter.turn())
            count += 1
    return count


def test_a_limit_of_45_seconds_costs_no_answer_and_no_call_to_the_dear_model(account, gateway, clock):
    server, models = account("openai"), gateway(parallel_calls=4)
    models.on_hold = (told := []).append
    server.script = lambda _: limited(45 - clock.now) if clock.now < 45 else Reply()
    assert in_parallel(lambda number: ask(models, f"Question {number}"), range(10)) == [1] * 10
    assert {body["model"] for body in server.requests} == {"gpt-6-luna"}
    assert len(server.requests) <= 10 + 4  # only those already in flight met the limit
    assert (models.usage().calls, models.unanswered()) == (10, [])
    assert told == ["The provider of openai/gpt-6-luna is limiting the rate of calls. Waiting 45 s."]


@pytest.mark.parametrize(("seconds", "requests"), [(None, len(rate_limits.PAUSES) + 1), (86_400, 1)])
def test_a_limit_that_does_not_end_is_named_and_still_buys_no_dear_call(account, gateway, clock, seconds, requests):
    server, models = account("openai"), gateway()
    server.script = lambda _: limited(seconds)
    for text in "ab":
        with pytest.raises(ModelError, match="limiting the rate") as caught:
            ask(models, text)
    assert not caught.value.worth_waiting
    assert [body["model"] for body in server.requests] == ["gpt-6-luna"] * requests
    assert len(models.unanswered()) == 2


def test_one_limit_halves_the_calls_in_flight_and_replies_raise_them_again(clock):
    limiter, clock.may_block = RateLimiter(8, print), False

    def limited_call(depth):
        with limiter.turn():
            if depth > 1:
                limited_call(depth - 1)
            raise RateLimitError("Too fast.", 20)

    assert room(limiter) == 8
    limited_call(8)
    assert (room(limiter), clock.now) == (4, 20)
    for _ in range(40):
        limiter.answered()
    assert room(limiter) == 8


def test_a_timeout_lowers_the_calls_in_flight_for_a_server_that_queues_them(account, gateway, clock):
    limiter, clock.may_block, released = RateLimiter(8, print), False, threading.Event()
    account("openai").script = lambda _: released.wait() and Reply()
    with pytest.raises(TimedOutError, match="ASSAY_MODEL_TIMEOUT"), limiter.turn():
        ask(gateway(model_timeout=0.05))
    released.set()
    assert room(limiter) == 1
