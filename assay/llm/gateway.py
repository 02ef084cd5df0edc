"""Typed questions to a model: memoised, validated, re-asked once, and within the budget.

Transport faults are not retried here. The task that asked is retried instead, and the memo makes that free.
"""

import json
import threading
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic

from assay.errors import ModelAccessError, ModelError, ReplyError, TooLongError, UsageError
from assay.llm import provider
from assay.llm.budget import Budget
from assay.llm.messages import Message, estimate_tokens, with_text
from assay.llm.replies import Shape, is_stuck, parse_reply, schema_of
from assay.llm.routing import Route, Tier
from assay.settings import Settings
from assay.store.calls import Usage, record_call, stored_reply, usage_of
from assay.store.database import Store
from assay.store.memo import fingerprint
from assay.store.tables import CallRow, ReplyRow

LARGEST_PROMPT = 60_000
SCHEMA_ALLOWANCE = 900
FAULTS_BEFORE_FALLBACK = 3
NEVER_REACHED_SECONDS = 3  # an endpoint that was never reached is set wrongly, and the run stops
OUTAGE_SECONDS = 25  # after this long without a reply, calls are still made but no longer waited for
_CUT_OFF = "it was cut off at the length limit. Give a much shorter reply that keeps what matters most"
_LOOPED = "it repeated itself until the length limit. Say each thing once"  # a smaller task would not mend that


@dataclass
class _Question(Generic[Shape]):
    messages: list[Message]
    shape: type[Shape]
    purpose: str
    validate: Callable[[Shape], None] | None
    attempt: int = 0
    """Part of the request's hash, so that asking again keeps the replies that failed."""
    paid: bool = False


class Gateway:
    """One a run. Safe to share between threads."""

    def __init__(
        self,
        routes: dict[Tier, Route],
        store: Store,
        settings: Settings,
        *,
        run_id: str | None = None,
        fresh: bool = False,
        budget: float | None = None,
    ) -> None:
        self.routes = routes
        self.fallbacks: set[str] = set()
        """The purposes for which the strong model stood in for the fast one."""
        self._store, self._timeout, self._fresh = store, settings.model_timeout, fresh
        self._run_id = run_id or f"adhoc-{uuid.uuid4().hex}"
        self._budget = Budget(budget, settings.max_tokens, self.usage)
        self._slots = threading.Semaphore(settings.parallel_calls)
        self._lock = threading.Lock()
        self._in_flight: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._abilities: dict[Tier, provider.Abilities] = {}
        self._answered: set[str] = set()
        self._faults: Counter[str] = Counter()
        self._failing_since: dict[Tier, float] = {}
        self._no_response_format: set[Tier] = set()
        self._refusal: ModelAccessError | None = None

    def ask(
        self,
        tier: Tier,
        messages: Sequence[Message],
        shape: type[Shape],
        *,
        purpose: str,
        validate: Callable[[Shape], None] | None = None,
        ask_again: bool = False,
    ) -> Shape:
        """The model's reply as `shape`.

        `validate` may raise ValueError, whose message goes back to the model in the one re-ask.
        With `ask_again`, stored replies that could not be used do not stand in the way of new ones.
        """
        schema = json.dumps(schema_of(shape), separators=(",", ":"), ensure_ascii=False)
        asked = with_text(messages, f"Reply with one JSON object of this schema, and nothing else:\n{schema}")
        question = _Question(asked, shape, purpose, validate)
        while True:
            try:
                return self._ask_with_fallback(tier, question)
            except ReplyError as error:
                if question.paid or not ask_again or isinstance(error, TooLongError):
                    raise
                question.attempt += 1

    def room(self, tier: Tier) -> int:
        """Tokens that a prompt's messages may take, as `estimate_tokens` counts them."""
        return self._limit(tier) - SCHEMA_ALLOWANCE

    def sees_images(self, tier: Tier) -> bool:
        return self.abilities(tier).sees_images

    def usage(self) -> Usage:
        return usage_of(self._store, self._run_id)

    def abilities(self, tier: Tier) -> provider.Abilities:
        with self._lock:
            if tier not in self._abilities:
                self._abilities[tier] = provider.abilities_of(self.routes[tier], tier)
            return self._abilities[tier]

    def preflight(self) -> None:
        """Raises what can be known before anything is spent."""
        for tier, route in self.routes.items():
            if self.abilities(tier).cost(1, 1) is None and self._budget.dollars is not None:
                raise UsageError(
                    f"A budget needs the price of {route.model}, which is unknown. "
                    f"Set ASSAY_{tier.upper()}_INPUT_PRICE and ASSAY_{tier.upper()}_OUTPUT_PRICE."
                )

    def _limit(self, tier: Tier) -> int:
        abilities = self.abilities(tier)
        return min(LARGEST_PROMPT, abilities.window - abilities.longest_reply)

    def _ask_with_fallback(self, tier: Tier, question: _Question[Shape]) -> Shape:
        if tier == "strong" or self.routes["fast"] == self.routes["strong"]:
            return self._converse(tier, question)
        try:
            return self._converse("fast", question)
        except TooLongError:
            raise
        except ModelError as error:
            # A passing fault is no reason to pay the strong model's price, unless that is already paid.
            key = self._hash("strong", question.messages, question)
            with self._lock:
                self._faults[key] += 1
            if error.worth_waiting and self._faults[key] < FAULTS_BEFORE_FALLBACK and not self._remembered(key):
                raise
        answer = self._converse("strong", question)
        self.fallbacks.add(question.purpose)
        return answer

    def _converse(self, tier: Tier, question: _Question[Shape]) -> Shape:
        model, messages = self.routes[tier].model, question.messages
        if (size := estimate_tokens(messages)) > self._limit(tier):
            raise TooLongError(f"The prompt for {question.purpose} has about {size:,} tokens, too many for {model}.")
        problem = ""
        for _ in range(2):
            reply = self._reply(tier, messages, question)
            try:
                if reply.finish_reason == "length":
                    raise ValueError(_LOOPED if is_stuck(reply.text) else _CUT_OFF)
                answer = parse_reply(reply.text, question.shape)
                if question.validate:
                    question.validate(answer)
                return answer
            except ValueError as error:
                problem = str(error)
            messages = self._correction(tier, question.messages, reply.text, problem)
        if problem == _CUT_OFF:
            raise TooLongError(f"The reply of {model} for {question.purpose} was cut off twice.")
        raise ReplyError(f"{model} gave no usable reply for {question.purpose}, even when asked again.")

    def _correction(self, tier: Tier, messages: list[Message], reply: str, problem: str) -> list[Message]:
        request = f"Your last reply could not be used: {problem[:600]}. Send the whole JSON object again."
        whole: list[Message] = [
            *messages,
            {"role": "assistant", "content": reply},
            {"role": "user", "content": request},
        ]
        if problem not in (_CUT_OFF, _LOOPED) and reply.strip() and estimate_tokens(whole) <= self._limit(tier):
            return whole
        return with_text(messages, request)

    def _hash(self, tier: Tier, messages: list[Message], question: _Question[Shape]) -> str:
        return fingerprint(self.routes[tier].model, messages, question.attempt)

    def _remembered(self, key: str) -> ReplyRow | None:
        return stored_reply(self._store, key) if not self._fresh or key in self._answered else None

    def _reply(self, tier: Tier, messages: list[Message], question: _Question[Shape]) -> ReplyRow:
        key = self._hash(tier, messages, question)
        with self._lock:
            same_request = self._in_flight[key]
        with same_request:
            if reply := self._remembered(key):
                return reply
            question.paid = True
            abilities, size = self.abilities(tier), estimate_tokens(messages)
            dearest = abilities.cost(size, abilities.longest_reply) or 0.0
            with self._slots, self._budget.reserve(dearest, size + abilities.longest_reply):
                done = self._complete(tier, messages, question)
                model = self.routes[tier].model
                reply = ReplyRow(request_hash=key, model=model, text=done.text, finish_reason=done.finish_reason)
                call = CallRow(
                    run_id=self._run_id,
                    request_hash=key,
                    purpose=question.purpose,
                    tier=tier,
                    model=model,
                    input_tokens=done.input_tokens,
                    output_tokens=done.output_tokens,
                    cost_usd=abilities.cost(done.input_tokens, done.output_tokens),
                )
                record_call(self._store, reply, call)
            self._answered.add(key)
            return reply

    def _complete(self, tier: Tier, messages: list[Message], question: _Question[Shape]) -> provider.Completion:
        if self._refusal:
            raise ModelAccessError(str(self._refusal))
        try:
            done = self._request(tier, messages, question)
        except ModelAccessError as refusal:
            self._refusal = refusal
            raise
        except ModelError as error:
            outage = time.monotonic() - self._failing_since.setdefault(tier, time.monotonic())
            if isinstance(error, provider.UnreachableError) and not self._answered and outage > NEVER_REACHED_SECONDS:
                self._refusal = ModelAccessError(str(error))
                raise self._refusal from None
            if outage > OUTAGE_SECONDS:
                error.worth_waiting = False
            raise
        self._failing_since.pop(tier, None)
        return done

    def _request(self, tier: Tier, messages: list[Message], question: _Question[Shape]) -> provider.Completion:
        route, abilities = self.routes[tier], self.abilities(tier)
        if tier not in self._no_response_format:
            with suppress(provider.FormatRefusedError):  # the schema is in the prompt too
                return provider.complete(route, abilities, messages, schema_of(question.shape), self._timeout)
        done = provider.complete(route, abilities, messages, None, self._timeout)
        self._no_response_format.add(tier)
        return done
