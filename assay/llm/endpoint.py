"""One tier's model, and what a run learns of it: the schemas that it refuses, and how long it has been down."""

import time
from contextlib import suppress

from pydantic import BaseModel

from assay.errors import ModelAccessError, ModelError
from assay.llm import provider
from assay.llm.failures import FormatRefusedError, RateLimitError, UnreachableError
from assay.llm.messages import with_cache_marks
from assay.llm.questions import Request
from assay.llm.rate_limits import RateLimiter
from assay.llm.replies import Shape
from assay.llm.routing import Route
from assay.llm.schemas import sent_schema, without_descriptions

NEVER_REACHED_SECONDS = 3  # an endpoint that was never reached is set wrongly, and the run stops
OUTAGE_SECONDS = 25  # after this long without a reply, calls are still made but no longer waited for


class Endpoint:
    def __init__(self, route: Route, abilities: provider.Abilities, limiter: RateLimiter, timeout: float) -> None:
        self.route, self.abilities, self.limiter, self._timeout = route, abilities, limiter, timeout
        self._refused_shapes: set[type[BaseModel]] = set()
        self._failing_since: float | None = None

    def complete(self, request: Request[Shape], *, run_has_replies: bool) -> provider.Completion:
        try:
            done = self._send(request)
        except RateLimitError:
            self._failing_since = None  # it is up
            raise
        except ModelError as error:
            since = self._failing_since = self._failing_since or time.monotonic()
            outage = time.monotonic() - since
            if isinstance(error, UnreachableError) and not run_has_replies and outage > NEVER_REACHED_SECONDS:
                raise ModelAccessError(str(error)) from None
            if outage > OUTAGE_SECONDS:
                error.worth_waiting = False
            raise
        self._failing_since = None
        self.limiter.answered()
        return done

    def _send(self, request: Request[Shape]) -> provider.Completion:
        shape, enforced = request.question.shape, self.abilities.enforces_schema
        if shape not in self._refused_shapes:
            schema = sent_schema(shape, strict=enforced)
            # Many servers hold a reply to the schema without showing it to the model, so the prompt outlines it.
            messages = request.worded(None if enforced else schema)
            if self.abilities.takes_cache_marks:
                messages = with_cache_marks(messages, request.question.reused)
            schema = schema if enforced else without_descriptions(schema)
            with suppress(FormatRefusedError):
                return provider.complete(self.route, self.abilities, messages, schema, self._timeout)
        done = provider.complete(self.route, self.abilities, request.worded(sent_schema(shape)), None, self._timeout)
        self._refused_shapes.add(shape)  # only now is it known that the schema was what it refused
        return done
