"""One request, seen through to its answer: redirects, retries, deadlines and size limits. Nothing is cached here."""

import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from typing import Any

import httpx

from assay.errors import FetchError, UnreadableError
from assay.settings import Settings
from assay.sources import addresses, manners
from assay.sources.addresses import shown
from assay.store.database import Store

TIMEOUT = httpx.Timeout(20, connect=4, pool=60)
DEADLINE = 300.0
MOST_REDIRECTS = 8
SHORT_BODY = 4096
_KEPT_HEADERS = (
    "content-type", "content-range", "etag", "last-modified", "location", "retry-after", "ratelimit",
    "x-error-code", "x-error-message", "x-ratelimit-remaining", "x-ratelimit-reset", "x-repo-commit",
)  # fmt: skip


@dataclass(frozen=True)
class Request:
    address: httpx.URL
    limit: int
    headers: Mapping[str, str] = field(default_factory=dict)
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    byte_range: tuple[int, int] | None = None
    trusted: bool = False
    sound: Callable[[bytes], bool] | None = None


@dataclass(frozen=True)
class Answer:
    address: httpx.URL
    status: int
    headers: dict[str, str]
    content: bytes


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Transport:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._manners = manners.Manners(store, settings.arxiv_interval)
        self._client = httpx.Client(
            timeout=TIMEOUT,
            verify=_certificates(),
            mounts={"all://127.0.0.1": None, "all://localhost": None},  # a proxy cannot reach our loopback
            headers={
                "User-Agent": f"model-assay/{version('model-assay')} (research reports on model releases)",
                "Accept-Encoding": "gzip",
            },
        )

    def close(self) -> None:
        self._client.close()

    def send(self, request: Request) -> Answer:
        """A success or a definite refusal. Anything that a retry might mend is a FetchError."""
        address, deadline = request.address, time.monotonic() + DEADLINE
        for _ in range(MOST_REDIRECTS + 1):
            answer = self._persist(request, address, deadline)
            if answer.status not in (301, 302, 303, 307, 308) or "location" not in answer.headers:
                return answer
            address = addresses.public_address(self._settings, address, answer.headers["location"])
        raise UnreadableError(f"{shown(request.address)} redirects more than {MOST_REDIRECTS} times.")

    def _persist(self, request: Request, address: httpx.URL, deadline: float) -> Answer:
        host, silences, trouble = address.netloc.decode(), 0, ""
        for tries, delay in enumerate((0, *manners.BACKOFF), 1):
            if time.monotonic() + delay > deadline:
                break
            time.sleep(delay)
            try:
                with self._manners.turn(host, address.path):
                    answer = self._exchange(request, address, deadline)
                    self._stop_if_barred(answer)
            except (httpx.ConnectError, httpx.ProxyError, httpx.ConnectTimeout, httpx.ReadTimeout) as error:
                trouble, silences = "did not answer", silences + 1
                if silences == 2:
                    raise self._manners.give_up(host, self._unreachable(address, error)) from None
                continue
            except httpx.HTTPError:  # its text may quote a header, and so a token
                trouble = "broke off its answer"
                continue
            if not (trouble := _trouble(request, answer)):
                return answer
            if (wait := manners.asked_wait(answer.headers)) is not None:
                self._manners.pause(host, wait)
            elif host == manners.ARXIV and answer.status in (406, 429, 503):
                self._manners.back_off_arxiv(address.path, tries)
        raise FetchError(f"{shown(address)} {trouble or 'took too long'}. Try again later.")

    def _stop_if_barred(self, answer: Answer) -> None:
        # On /src/ a 403 is how arXiv says that the authors withheld their source.
        if answer.status == 403 and answer.address.host == manners.ARXIV and "/src/" not in answer.address.path:
            reason = "arXiv refused access (403), so this run asks it nothing more. Try again later."
            raise self._manners.give_up(manners.ARXIV, reason)

    def _unreachable(self, address: httpx.URL, error: httpx.HTTPError) -> str:
        cause = "no answer in time" if isinstance(error, httpx.TimeoutException) else "no connection"
        if "CERTIFICATE" in str(error):
            cause = "its certificate is not trusted"
        way = addresses.route(self._settings, address)
        setting = "ASSAY_MIRROR" if way.mirrored else "the network" if way.target == str(address) else "HF_ENDPOINT"
        return f"Cannot reach {address.host} ({cause}). Check {setting}."

    def _exchange(self, request: Request, address: httpx.URL, deadline: float) -> Answer:
        way = addresses.route(self._settings, address)
        same_host = (address.scheme, address.netloc) == (request.address.scheme, request.address.netloc)
        guarded = not (request.trusted and same_host)
        if guarded:
            addresses.refuse_private(address, way)
        headers = dict(request.headers)
        if not way.mirrored:
            headers |= addresses.token_header(self._settings, address) | dict(request.credentials if same_host else {})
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
    limited = status == 403 and manners.asked_wait(answer.headers) is not None
    if status >= 500 or status in (408, 425, 429) or limited or (status, answer.address.host) == (406, manners.ARXIV):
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
            if addresses.is_private(stream.get_extra_info("server_addr")[0]):
                stream.close()
                raise addresses.PrivateAddressError(address.host)

    return trace
