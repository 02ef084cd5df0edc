"""One request, seen through to its answer: redirects, retries, deadlines and size limits. Nothing is cached here."""

import logging
import ssl
import time
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from typing import Any

import httpx

from assay.errors import FetchError, UnreadableError, UsageError
from assay.settings import Settings
from assay.sources import addresses, rate_limits, tokens
from assay.sources.addresses import ARXIV_HOST, shown
from assay.store.database import Store

TIMEOUT = httpx.Timeout(20, connect=4, pool=60)
DEADLINE = 300.0
MOST_REDIRECTS = 8
SHORT_BODY = 4096
_KEPT_HEADERS = (
    "content-type", "content-range", "etag", "last-modified", "location", "retry-after", "ratelimit",
    "x-error-code", "x-error-message", "x-ratelimit-remaining", "x-ratelimit-reset", "x-repo-commit",
)  # fmt: skip

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    address: httpx.URL
    limit: int
    headers: Mapping[str, str] = field(default_factory=dict)
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    byte_range: tuple[int, int] | None = None
    trusted: bool = False
    sound: Callable[[bytes], bool] | None = None
    anonymous: bool = False


@dataclass(frozen=True)
class Answer:
    address: httpx.URL
    status: int
    headers: dict[str, str]
    content: bytes


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _client() -> httpx.Client:
    headers = {
        "User-Agent": f"model-assay/{version('model-assay')} (research reports on model releases)",
        "Accept-Encoding": "gzip",
    }
    direct = {"all://127.0.0.1": None, "all://localhost": None}  # a proxy cannot reach our loopback
    try:
        return httpx.Client(timeout=TIMEOUT, verify=_certificates(), mounts=direct, headers=headers)
    except (ValueError, httpx.InvalidURL):  # its text may hold the proxy's password
        raise UsageError(
            "A proxy variable cannot be used. ALL_PROXY, HTTP_PROXY and HTTPS_PROXY take an http://, https://, "
            "socks5:// or socks5h:// address, and NO_PROXY takes host names."
        ) from None


class Transport:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._limits = rate_limits.HostLimits(store, settings.arxiv_interval)
        self._client = _client()
        self.bad_tokens: set[str] = set()
        weakref.finalize(self, self._client.close)

    def send(self, request: Request) -> Answer:
        """A success or a definite refusal. Anything that a retry might mend is a FetchError."""
        answer = self._follow(request)
        if self._has_token(answer.address) and tokens.may_have_expired(answer.address, answer.status):
            without_token = self._follow(replace(request, anonymous=True))
            if without_token.status < 400 or (answer.status, without_token.status) == (401, 404):
                self._note_bad_token(addresses.site_of(answer.address))
                return without_token
        return answer

    def is_public(self, address: httpx.URL) -> bool:
        """Whether a stranger could read what we can. If that cannot be told, it is not."""
        if addresses.leads_inside(address, addresses.route(self._settings, address)):
            return False
        if not self._has_token(address):
            return True
        try:  # once, and outside the limits: a stranger's rate limit must not hold up the requests with a token
            return self._exchange(Request(address, 2**20, byte_range=(0, 0), anonymous=True), address).status < 400
        except (httpx.HTTPError, FetchError, UnreadableError):
            return False

    def _note_bad_token(self, site: str) -> None:
        if site not in self.bad_tokens:
            self.bad_tokens.add(site)
            log.warning("%s did not accept your token, so only what is public is read there. Renew it.", site)

    def _has_token(self, address: httpx.URL) -> bool:
        return bool(tokens.token_header(self._settings, address))

    def _follow(self, request: Request) -> Answer:
        address = request.address
        for _ in range(MOST_REDIRECTS + 1):
            answer = self._persist(request, address)
            if answer.status not in (301, 302, 303, 307, 308) or "location" not in answer.headers:
                return answer
            address = addresses.public_address(self._settings, address, answer.headers["location"])
        raise UnreadableError(f"{shown(request.address)} redirects more than {MOST_REDIRECTS} times.")

    def _persist(self, request: Request, address: httpx.URL) -> Answer:
        service, silences, trouble = rate_limits.service_of(address), 0, ""
        for tries, delay in enumerate((0, *rate_limits.BACKOFF), 1):
            time.sleep(delay)
            try:
                with self._limits.turn(service):
                    answer = self._exchange(request, address)
                    self._stop_if_barred(answer)
            except (httpx.ConnectError, httpx.ProxyError, httpx.ConnectTimeout, httpx.ReadTimeout) as error:
                trouble, silences = "did not answer", silences + 1
                if silences == 2:
                    raise self._limits.give_up(service, self._unreachable(address, error)) from None
                continue
            except httpx.HTTPError:  # its text may quote a header, and so a token
                trouble = "broke off its answer"
                continue
            if not (trouble := _trouble(request, answer)):
                return answer
            if (wait := rate_limits.asked_wait(answer.headers)) is not None:
                self._limits.pause(service, wait)
            elif address.host == ARXIV_HOST and answer.status in (406, 429, 503):
                self._limits.back_off_arxiv(service, tries)
        raise FetchError(f"{shown(address)} {trouble}. Try again later.")

    def _stop_if_barred(self, answer: Answer) -> None:
        # On /src/ a 403 is how arXiv says that the authors withheld their source.
        if answer.status == 403 and answer.address.host == ARXIV_HOST and "/src/" not in answer.address.path:
            reason = "arXiv refused access (403), so this run asks it nothing more. Try again later."
            raise self._limits.give_up(ARXIV_HOST, reason)

    def _unreachable(self, address: httpx.URL, error: httpx.HTTPError) -> str:
        cause = "no answer in time" if isinstance(error, httpx.TimeoutException) else "no connection"
        if "CERTIFICATE" in str(error):
            cause = "its certificate is not trusted"
        way = addresses.route(self._settings, address)
        setting = "ASSAY_MIRROR" if way.mirrored else "the network" if way.target == str(address) else "HF_ENDPOINT"
        return f"Cannot reach {address.host} ({cause}). Check {setting}."

    def _exchange(self, request: Request, address: httpx.URL) -> Answer:
        deadline = time.monotonic() + DEADLINE
        way = addresses.route(self._settings, address)
        same_host = (address.scheme, address.netloc) == (request.address.scheme, request.address.netloc)
        guarded = not (request.trusted and same_host)
        if guarded:
            addresses.refuse_private(address, way)
        headers = dict(request.headers)
        if not request.anonymous:
            headers |= tokens.token_header(self._settings, address)
        if same_host and not way.mirrored:
            headers |= dict(request.credentials)
        if request.byte_range:
            headers |= {"Range": "bytes={}-{}".format(*request.byte_range), "Accept-Encoding": "identity"}
        with self._client.stream(
            "GET",
            way.target,
            headers=headers,
            extensions={"trace": _peer_guard(address)} if guarded and not way.known else None,
        ) as response:
            kept = {name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers}
            if following := response.links.get("next", {}).get("url"):
                kept["next"] = str(addresses.public_address(self._settings, address, following))
            content = _read(response, request, deadline) if response.is_success else _discard(response)
            return Answer(address, response.status_code, kept, content)


def _trouble(request: Request, answer: Answer) -> str:
    """Why to ask again, if there is a reason."""
    status = answer.status
    limited = status == 403 and rate_limits.asked_wait(answer.headers) is not None
    throttled = status == 406 and answer.address.host == ARXIV_HOST
    if status >= 500 or status in (408, 425, 429) or limited or throttled:
        return f"answered {status}"
    if status == 200 and request.sound and not request.sound(answer.content):
        return "sent an answer that cannot be read"
    return ""


def _discard(response: httpx.Response) -> bytes:
    """Reading the short body of a refusal or a redirect lets its connection be used again."""
    stated = response.headers.get("content-length", "0" if response.status_code == 304 else "")
    if stated.isdecimal() and int(stated) <= SHORT_BODY and "content-encoding" not in response.headers:
        with suppress(httpx.HTTPError):
            response.read()
    return b""


def _read(response: httpx.Response, request: Request, deadline: float) -> bytes:
    start, stop = 0, None
    if request.byte_range and response.status_code != 206:  # the host ignored the range
        start, stop = request.byte_range[0], request.byte_range[1] + 1
    stated = response.headers.get("content-length", "")
    too_large = UnreadableError(f"{shown(request.address)} is larger than the limit of {request.limit / 2**20:g} MiB.")
    if stop is None and stated.isdecimal() and int(stated) > request.limit:
        raise too_large
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if stop is not None and len(content) >= stop:
            break
        if len(content) > request.limit:
            raise too_large
        if time.monotonic() > deadline:
            raise FetchError(f"{shown(request.address)} took more than {DEADLINE:.0f} seconds. Try again later.")
    return bytes(memoryview(content)[start:stop])


def _peer_guard(address: httpx.URL) -> Callable[[str, dict[str, Any]], None]:
    """A name may resolve one way when checked and another when used, so check the socket before anything is sent."""
    direct = False

    def trace(event: str, details: dict[str, Any]) -> None:
        nonlocal direct
        if event == "connection.connect_tcp.started":
            direct = details["host"] == address.raw_host.decode()  # a proxy may well be private
        elif event == "connection.connect_tcp.complete" and direct:
            stream = details["return_value"]
            if addresses.is_private_peer(stream.get_extra_info("server_addr")[0]):
                stream.close()
                raise addresses.PrivateAddressError(address.host)

    return trace
