"""Makes a request to Prefect's server wait for a busy database.

SQLite does not wait for the lock when a transaction that began by reading goes on to write, and creating a flow run is
one of those. Prefect then answers 503, and its client gives up after five more tries, which a crowd of runs can use up.
"""

import asyncio
import random
import time
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send

BUSY = 503


@dataclass
class WaitWhileBusy:
    """ASGI middleware that plays a refused request again, as the client would, but soon and often."""

    app: ASGIApp
    patience: float = 30  # seconds; the client waits 60 for an answer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        heard: list[Message] = []
        deadline = time.monotonic() + self.patience
        while await self._refused(scope, heard, receive, send, last=time.monotonic() > deadline):
            await asyncio.sleep(random.uniform(0.05, 0.5))
        return None

    async def _refused(self, scope: Scope, heard: list[Message], receive: Receive, send: Send, *, last: bool) -> bool:
        """One try. Unless it is the last, a refusal is kept from the client."""
        backlog, refused = heard[::-1], False

        async def replay() -> Message:
            if backlog:
                return backlog.pop()
            heard.append(await receive())
            return heard[-1]

        async def forward(message: Message) -> None:
            nonlocal refused
            refused = refused or (message.get("status") == BUSY and not last)
            if not refused:
                await send(message)

        try:
            await self.app(dict(scope), replay, forward)
        except Exception:  # Starlette raises the database's error after it has answered
            if not refused:
                raise
        return refused
