"""Who may see the library: the server's password as HTTP Basic, or the cookie that the sign-in link sets."""

import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

from deployments.credential import SIGN_IN_PATH, basic_token
from deployments.web.site import page

COOKIE = "assay-library"
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; frame-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
)


class Access:
    def __init__(self, credential: str) -> None:
        self._token = basic_token(credential)
        # A cookie goes to every port of a host, so it must not be the password, nor outlive this process.
        self._session = secrets.token_urlsafe()

    async def __call__(self, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._refusal(request) or await answer(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.update({"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"})
        if request.url.path == SIGN_IN_PATH and self._has_password(request):
            response.set_cookie(COOKIE, self._session, httponly=True, samesite="lax")
        return response

    def _refusal(self, request: Request) -> Response | None:
        is_reading = request.method in ("GET", "HEAD")
        if not is_reading and not _is_from_our_pages(request):
            return PlainTextResponse("That request came from another site.", 403)
        if is_reading and (request.url.path == SIGN_IN_PATH or request.url.path.startswith("/static/")):
            return None
        if self._has_password(request) or _equal(request.cookies.get(COOKIE, ""), self._session):
            return None
        refusal = page("sign_in", 401)
        if request.url.path != SIGN_IN_PATH:  # that page has a form of its own
            refusal.headers["WWW-Authenticate"] = 'Basic realm="Assay", charset="UTF-8"'
        return refusal

    def _has_password(self, request: Request) -> bool:
        return _equal(request.headers.get("Authorization", ""), f"Basic {self._token}")


def _equal(given: str, right: str) -> bool:
    return secrets.compare_digest(given.encode(), right.encode())


def _is_from_our_pages(request: Request) -> bool:
    """A browser sends the password with any site's form, but says where the form was. A script sends no origin."""
    origin = request.headers.get("Origin")
    return origin is None or origin.partition("://")[2] == request.headers.get("Host")
