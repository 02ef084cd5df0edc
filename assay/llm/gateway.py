"""Typed questions to a model: memoised, validated, re-asked once, and within the budget.

Rate limits are waited out here. Other transport faults are not: the task that asked is retried instead, and the memo
makes that free.
"""

import logging
import threading
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from assay.errors import ModelAccessError, ModelError, ReplyError, TooLongError, UsageError
from assay.llm import provider
from assay.llm.budget import Budget
from assay.llm.endpoint import Endpoint
from assay.llm.failures import DeclinedError, RateLimitError
from assay.llm.losses import losses_in, note_loss
from assay.llm.messages import Message, estimate_tokens, has_image
from assay.llm.questions import Question, Request
from assay.llm.rate_limits import RateLimiter, SharedHolds
from assay.llm.replies import Shape, is_stuck, parse_reply
from assay.llm.routing import Route, Tier
from assay.settings import Settings
from assay.store.calls import Usage, record_call, stored_reply, usage_of
from assay.store.database import Store
from assay.store.journal import Journal
from assay.store.memo import fingerprint
from assay.store.tables import CallRow, ReplyRow

LARGEST_PROMPT = 60_000
SCHEMA_ALLOWANCE = 900
FAULTS_BEFORE_FALLBACK = 3
_CUT_OFF = "it was cut off at the length limit. Give a much shorter reply that keeps what matters most"
_LOOPED = "it repeated itself until the length limit. Say each thing once"  # a smaller task would not mend that


class RejectedError(ReplyError):
    """The reply was well formed, and failed the caller's own check. That is an answer, not a fault."""


class Gateway:
    """Safe to share between threads. A run's gateways in several processes act as one, through the store."""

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
        self.on_hold: Callable[[str], None] = logging.getLogger(__name__).warning
        """Told of each wait for a rate limit. Replace it before the first call."""
        self._store, self._settings, self._fresh = store, settings, fresh
        self.run_id = run_id or f"adhoc-{uuid.uuid4().hex}"
        self.journal = Journal(store, self.run_id)
        self._budget = Budget(store, self.run_id, settings, budget)
        self._slots = threading.Semaphore(settings.parallel_calls)  # so that few threads have to ask the store
        self._lock = threading.Lock()
        self._in_flight: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._endpoints: dict[Tier, Endpoint] = {}
        self._limiters: dict[Route | str, RateLimiter] = {}
        self._faults: Counter[str] = Counter()
        self._stopped_by: ModelAccessError | None = None

    def ask(
        self,
        tier: Tier,
        messages: Sequence[Message],
        shape: type[Shape],
        *,
        purpose: str,
        validate: Callable[[Shape], None] | None = None,
        ask_again: bool = False,
        reused: Sequence[int] = (),
    ) -> Shape:
        """The model's reply as `shape`.

        `validate` may raise ValueError, whose message goes back to the model in the one re-ask. An earlier run's
        malformed replies never stand in the way of new ones. With `ask_again`, nor do those that `validate` rejects.
        """
        question = Question(list(messages), shape, purpose, validate, reused)
        identity = self._hash(tier, Request(question))
        self.journal.strike("loss", identity)  # this may be its task's retry
        while True:
            try:
                return self._ask_either_model(tier, question)
            except TooLongError:
                raise  # the caller may yet ask for less
            except ModelError as error:
                is_fault = not isinstance(error, RejectedError)
                if isinstance(error, ReplyError) and not question.asked_in_this_run and (is_fault or ask_again):
                    question.attempt += 1
                    continue
                if is_fault:
                    error.call = identity
                    note_loss(self.journal, purpose, str(error), call=identity)
                raise

    def unanswered(self) -> list[tuple[str, str]]:
        """The purpose and cause of each call that failed, whatever its caller did instead. They make a run Partial."""
        return losses_in(self.journal)

    def stand_ins(self) -> list[str]:
        """Sentences for the report, on what one model did in the other's place."""
        texts = {
            "fast": "The strong model declined to {}, and the fast one stood in.",
            "strong": "The strong model stood in for the fast one to {}.",
        }
        entries = self.journal.entries("stand-in")
        done = {tier: sorted(entry["purpose"] for entry in entries if entry["tier"] == tier) for tier in texts}
        return [texts[tier].format("; ".join(purposes)) for tier, purposes in done.items() if purposes]

    def room(self, tier: Tier) -> int:
        """Tokens that a prompt's messages may take, as `estimate_tokens` counts them."""
        return self._limit(tier) - SCHEMA_ALLOWANCE

    def sees_images(self, tier: Tier) -> bool:
        return self.abilities(tier).sees_images

    def usage(self) -> Usage:
        return usage_of(self._store, self.run_id)

    def abilities(self, tier: Tier) -> provider.Abilities:
        return self._endpoint(tier).abilities

    def preflight(self) -> None:
        """Raises what can be known before anything is spent."""
        for tier, route in self.routes.items():
            if self.abilities(tier).cost(1, 1) is None and self._budget.dollars is not None:
                raise UsageError(
                    f"A budget needs the price of {route.model}, which is unknown. "
                    f"Set ASSAY_{tier.upper()}_INPUT_PRICE and ASSAY_{tier.upper()}_OUTPUT_PRICE."
                )

    def _endpoint(self, tier: Tier) -> Endpoint:
        with self._lock:
            if tier not in self._endpoints:
                route = self.routes[tier]
                abilities = provider.abilities_of(route, tier, self._store)
                # Ollama queues calls, for all of its models, and those at the back would time out.
                ollama = abilities.ollama
                scope, most = (ollama.address, 1) if ollama else (route, self._settings.parallel_calls)
                shared = SharedHolds(self.journal, route.model)
                limiter = self._limiters.setdefault(scope, RateLimiter(most, self.on_hold, shared))
                self._endpoints[tier] = Endpoint(route, abilities, limiter, self._settings.model_timeout)
            return self._endpoints[tier]

    def _limit(self, tier: Tier) -> int:
        abilities = self.abilities(tier)
        return min(LARGEST_PROMPT, abilities.window - abilities.longest_reply)

    def _ask_either_model(self, tier: Tier, question: Question[Shape]) -> Shape:
        other: Tier = "strong" if tier == "fast" else "fast"
        try:
            return self._converse(tier, question)
        except ModelError as error:
            if not self._may_stand_in(other, question, error):
                raise
            first = error
        try:
            answer = self._converse(other, question)
        except ReplyError as second:
            if isinstance(first, DeclinedError):
                raise DeclinedError(" ".join(sorted([str(first), str(second)]))) from None
            raise
        self.journal.write("stand-in", f"{other} {question.purpose}", tier=other, purpose=question.purpose)
        return answer

    def _may_stand_in(self, tier: Tier, question: Question[Shape], error: ModelError) -> bool:
        if self.routes["fast"] == self.routes["strong"] or (
            has_image(question.messages) and not self.sees_images(tier)
        ):
            return False
        if isinstance(error, DeclinedError):
            return True
        if tier == "fast" or isinstance(error, TooLongError | RateLimitError):
            return False
        # A passing fault is no reason to pay the strong model's price, unless that is already paid.
        key = self._hash(tier, Request(question))
        with self._lock:
            self._faults[key] += 1
        return not error.worth_waiting or self._faults[key] >= FAULTS_BEFORE_FALLBACK or bool(self._remembered(key))

    def _converse(self, tier: Tier, question: Question[Shape]) -> Shape:
        model, request = self.routes[tier].model, Request(question)
        if (size := estimate_tokens(request.canonical)) > self._limit(tier):
            raise TooLongError(f"The prompt for {question.purpose} has about {size:,} tokens, too many for {model}.")
        for _ in range(2):
            reply, answer = self._reply(tier, request), None
            try:
                if reply.finish_reason == "length":
                    raise ValueError(_LOOPED if is_stuck(reply.text) else _CUT_OFF)
                answer = parse_reply(reply.text, question.shape)
                if question.validate:
                    question.validate(answer)
                return answer
            except ValueError as error:
                problem = str(error)
            request = self._re_ask(tier, question, reply.text, problem)
        if problem == _CUT_OFF:
            raise TooLongError(f"The reply of {model} for {question.purpose} was cut off twice.")
        raise (ReplyError if answer is None else RejectedError)(f"{model} gave no usable reply, even when asked again.")

    def _re_ask(self, tier: Tier, question: Question[Shape], reply: str, problem: str) -> Request[Shape]:
        correction = f"Your last reply could not be used: {problem[:600]}. Send the whole JSON object again."
        whole = Request(question, correction, reply)
        if (
            problem not in (_CUT_OFF, _LOOPED)
            and reply.strip()
            and estimate_tokens(whole.canonical) <= self._limit(tier)
        ):
            return whole
        return Request(question, correction)

    def _hash(self, tier: Tier, request: Request[Shape]) -> str:
        return fingerprint(self.routes[tier].model, request.canonical, request.question.attempt)

    def _remembered(self, key: str) -> ReplyRow | None:
        is_own = self.journal.has("answered", key)
        reply = stored_reply(self._store, key) if is_own or not self._fresh else None
        if reply is None or is_own or reply.finish_reason == "length":
            return reply
        # Older stores hold refusals: as such, or as empty replies.
        return reply if reply.text.strip() and reply.finish_reason != provider.DECLINED else None

    def _reply(self, tier: Tier, request: Request[Shape]) -> ReplyRow:
        key = self._hash(tier, request)
        with self._lock:
            same_request = self._in_flight[key]
        with same_request:
            reply = self._remembered(key)
            request.question.asked_in_this_run |= reply is None or self.journal.has("answered", key)
            return reply or self._paid_reply(tier, request, key)

    def _paid_reply(self, tier: Tier, request: Request[Shape], key: str) -> ReplyRow:
        endpoint, size = self._endpoint(tier), estimate_tokens(request.canonical)
        longest = endpoint.abilities.longest_reply
        dearest = endpoint.abilities.cost(size, longest, cache_writes=size) or 0.0
        while True:
            with endpoint.limiter.turn(), self._slots, self._budget.reserve(dearest, size + longest):
                if not endpoint.limiter.is_holding():  # a hold may have begun while this call waited for the budget
                    return self._record(tier, request, key, self._complete(endpoint, request))

    def _complete(self, endpoint: Endpoint, request: Request[Shape]) -> provider.Completion:
        if self._stopped_by:
            raise ModelAccessError(str(self._stopped_by))
        try:
            return endpoint.complete(request, run_has_replies=self.journal.has("answered"))
        except ModelAccessError as error:
            self._stopped_by = error
            raise

    def _record(self, tier: Tier, request: Request[Shape], key: str, done: provider.Completion) -> ReplyRow:
        """A refusal is paid for like any reply, and is not kept."""
        model = self.routes[tier].model
        cached = {"cache_reads": done.cache_reads, "cache_writes": done.cache_writes}
        call = CallRow(
            run_id=self.run_id,
            request_hash=key,
            purpose=request.question.purpose,
            tier=tier,
            model=model,
            input_tokens=done.input_tokens,
            output_tokens=done.output_tokens,
            cost_usd=self.abilities(tier).cost(done.input_tokens, done.output_tokens, **cached),
        )
        reply = ReplyRow(request_hash=key, model=model, text=done.text, finish_reason=done.finish_reason)
        record_call(self._store, None if done.refusal else reply, call)
        if done.refusal:
            raise DeclinedError(f"{model} declined to answer ({done.refusal}).")
        self.journal.write("answered", key)
        return reply
