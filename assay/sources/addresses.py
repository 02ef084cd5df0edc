"""Where a public address is really fetched from, and which addresses are off limits."""

import ipaddress
import re
import socket
from dataclasses import dataclass

import httpx

from assay.errors import NotFoundError, UsageError
from assay.settings import Settings

HUB_HOST, ARXIV_HOST = "huggingface.co", "export.arxiv.org"
HUB = f"https://{HUB_HOST}"
ARXIV_ID = r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[A-Z]{2})?/\d\d(?:0[1-9]|1[0-2])\d{3}"
WITH_SECRET = re.compile(r"://[^/@]*:[^/@]*@|https://[^/@]+@github\.com")
GITHUB_API = "api.github.com"
GITHUB_FILE_HOSTS = ("raw.githubusercontent.com", "media.githubusercontent.com")
_GITHUB_HOSTS = ("github.com", "codeload.github.com", GITHUB_API, *GITHUB_FILE_HOSTS)
# A company's DNS may point these at a cache of its own, which is no reason to refuse them.
_WELL_KNOWN_HOSTS = (HUB_HOST, ARXIV_HOST, *_GITHUB_HOSTS)
_HUB_CDN_SUFFIXES = (".hf.co", ".huggingface.co")
# Some VPNs answer every name with an address from this range, and carry the connection to the real host.
_VPN_STAND_INS = ipaddress.ip_network("198.18.0.0/15")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".home.arpa")


class PrivateAddressError(NotFoundError):
    def __init__(self, host: str) -> None:
        super().__init__(f"{host} is a private address, so the link to it was not followed.")


@dataclass(frozen=True)
class Route:
    target: str
    mirrored: bool = False
    known: bool = False
    """The target is one that the settings or this module name, so it may be private."""


def web_address(url: str) -> httpx.URL:
    """Without its fragment, and with arXiv's main host replaced by the one meant for programs."""
    try:
        address = httpx.URL(url.strip())
        if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
            raise ValueError(url)
        address.raw_host.decode("ascii").encode("idna")
    except (httpx.InvalidURL, ValueError):
        raise NotFoundError(f"{url[:100]!r} is not a web address.") from None
    if address.userinfo:
        raise NotFoundError(f"A link to {address.host} holds a user name or password, so it was not followed.")
    if address.host in ("arxiv.org", "www.arxiv.org", ARXIV_HOST):
        address = address.copy_with(scheme="https", host=ARXIV_HOST)
    return address.copy_with(fragment=None)


def refuse_passwords(typed: object) -> None:
    """For what a run is about to record: text, or lists and mappings of it."""
    if isinstance(typed, dict | list):
        for item in typed.values() if isinstance(typed, dict) else typed:
            refuse_passwords(item)
    elif isinstance(typed, str) and WITH_SECRET.search(typed):
        raise UsageError(
            "An address holds a password, which a run would record. "
            "Use HF_TOKEN, GITHUB_TOKEN or git's credential helper, or give a local copy."
        )


def shown(address: httpx.URL) -> str:
    """For a message. A query may hold a signature or a key."""
    return f"{address.netloc.decode()}{address.raw_path.decode().partition('?')[0]}"[:200]


def site_of(address: httpx.URL) -> str:
    """Who is asked. GitHub has several hosts."""
    host = address.netloc.decode()
    return "github.com" if host in _GITHUB_HOSTS else host


def route(settings: Settings, address: httpx.URL) -> Route:
    host, path = address.netloc.decode(), address.raw_path.decode()
    if settings.hf_endpoint and host == HUB_HOST:
        return Route(settings.hf_endpoint + path, known=True)
    if settings.mirror:
        return Route(f"{settings.mirror}/{host}{path}", mirrored=True, known=True)
    return Route(str(address), known=host in _WELL_KNOWN_HOSTS or host.endswith(_HUB_CDN_SUFFIXES))


def public_address(settings: Settings, asked: httpx.URL, pointer: str) -> httpx.URL:
    """What a `Location` or `Link` header means. A mirror may write it in its own terms or pass it on unchanged."""
    way = route(settings, asked)
    try:
        absolute, passed_on = str(httpx.URL(way.target).join(pointer)), str(asked.join(pointer))
    except (httpx.InvalidURL, ValueError):
        raise NotFoundError(f"{shown(asked)} points to something that is not a web address.") from None
    if settings.hf_endpoint and absolute.startswith(f"{settings.hf_endpoint}/"):
        return web_address(HUB + absolute.removeprefix(settings.hf_endpoint))
    if settings.mirror and absolute.startswith(f"{settings.mirror}/"):
        rest = absolute.removeprefix(f"{settings.mirror}/")
        if "." in rest.partition("/")[0]:
            return web_address(f"https://{rest}")
    return web_address(passed_on)


def is_private(host: str) -> bool:
    """Judged by its spelling alone, including the forms `127.1` and `0x7f000001`."""
    host = host.rstrip(".").lower()
    try:
        number = ipaddress.ip_address(host if ":" in host else socket.inet_aton(host))
    except (OSError, ValueError):
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)
    number = getattr(number, "ipv4_mapped", None) or number
    return not number.is_global or number.is_multicast


def is_private_peer(number: str) -> bool:
    """For an address that a name resolved to."""
    return is_private(number) and ipaddress.ip_address(number) not in _VPN_STAND_INS


def leads_inside(address: httpx.URL, way: Route) -> bool:
    return is_private(address.host) or (not way.known and any(map(is_private_peer, _resolved(address))))


def refuse_private(address: httpx.URL, way: Route) -> None:
    if leads_inside(address, way):
        raise PrivateAddressError(address.host)


def _resolved(address: httpx.URL) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(address.raw_host.decode(), None)]
    except OSError:
        return []  # behind a proxy only the proxy can resolve names; otherwise the request itself will fail
