"""Refuses a bad address in one of Assay's blocks when it is saved. Prefect's server stores whatever it is sent."""

import json
from contextlib import suppress
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assay.errors import UsageError
from assay.settings import ADDRESSES, checked_address


@dataclass
class CheckBlocks:
    """ASGI middleware. An edit does not say which kind of block it is for, so the fields are known by name."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if scope.get("method") not in ("POST", "PATCH") or "/block_documents/" not in path:
            return await self.app(scope, receive, send)
        body = await Request(scope, receive).body()
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        try:
            _check(body)
        except UsageError as error:
            return await JSONResponse({"detail": str(error)}, 422)(scope, receive, send)
        return await self.app(scope, replay, send)


def _check(body: bytes) -> None:
    typed = {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):  # the server says what is wrong with the rest
        typed = {name: value.strip() for name, value in json.loads(body)["data"].items() if name in ADDRESSES and value}
    for name, address in typed.items():
        try:
            checked_address(address)
        except ValueError as error:
            raise UsageError(f"{name} is not valid: {error}.") from None
