import gzip
import socketserver
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import httpx
import pytest
from pydantic import SecretStr

from assay.documents.papers import load_paper
from assay.errors import FetchError, NotFoundError, UnreadableError, UsageError
from assay.sources import addresses, arxiv, rate_limits, transport
from assay.sources.addresses import PrivateAddressError
from assay.sources.http import Fetcher, is_json
from assay.sources.rate_limits import asked_wait
from assay.store.tables import now
from tests.support.web import PAPER, FakeWeb

PAGE = "https://docs.example/page"


@pytest.fixture(autouse=True)
def page(web):
    web.serve(PAGE, "0123456789")


@pytest.fixture
def direct(settings, store, monkeypatch):
    """No mirror. Names resolve from a table, and a function answers in place of the network."""

    def make(answer, names=None):
        settings.mirror = None
        monkeypatch.setattr(addresses, "_resolved", lambda address: (names or {}).get(address.host, []))
        client = httpx.Client(transport=httpx.MockTransport(answer))
        monkeypatch.setattr(transport.httpx, "Client", lambda **_: client)
        return Fetcher(settings, store)

    return make


def test_a_source_keeps_its_public_address(web, fetcher):
    source = fetcher.keep(fetcher.get(PAGE), "text", tier=2)
    assert (source.url, web.asked()) == (PAGE, ["docs.example/page"])
    assert web.requests[0].headers["user-agent"].startswith("model-assay/")


def test_a_cached_answer_is_revalidated(web, fetcher):
    assert fetcher.get(PAGE).content == fetcher.get(PAGE).content == b"0123456789"
    assert "if-none-match" in web.requests[1].headers
    web.serve(PAGE, "changed")
    assert fetcher.get(PAGE).content == b"changed"


def test_an_immutable_answer_or_absence_is_asked_for_once_unless_fresh(web, fetcher, settings, store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: fetcher.get(PAGE, immutable=True), range(4)))
    for asker in (fetcher, Fetcher(settings, store)):
        asker.get(PAGE, immutable=True)
        with pytest.raises(NotFoundError):
            asker.get(f"{PAGE}-absent", immutable=True)
    assert len(web.requests) == 2
    fresh = Fetcher(settings, store, fresh_since=now())
    fresh.get(PAGE, immutable=True)
    fresh.get(PAGE, immutable=True)
    assert len(web.requests) == 3


@pytest.mark.parametrize("fault", [500, 429, "cut"])
def test_a_passing_fault_is_retried_and_a_lasting_one_is_no_absence(web, fetcher, fault):
    web.fail("page", fault)
    with pytest.raises(FetchError):
        fetcher.get(PAGE, immutable=True)
    assert len(web.requests) == 4
    web.heal()
    web.fail("page", fault, times=2)
    assert fetcher.get(PAGE, immutable=True).content == b"0123456789"


def test_an_unsound_answer_is_never_cached(web, fetcher):
    with pytest.raises(FetchError, match="cannot be read"):
        fetcher.get(PAGE, immutable=True, sound=is_json)
    web.serve(PAGE, "[1]")
    assert fetcher.get(PAGE, immutable=True, sound=is_json).json() == [1]


def test_retry_after_is_waited_out_or_else_stops_the_requests(web, fetcher):
    web.fail("page", 429, times=1, headers={"Retry-After": "0.2"})
    began = time.monotonic()
    fetcher.get(PAGE)
    assert time.monotonic() - began >= 0.2
    web.fail("page", 429, headers={"Retry-After": "3600"})
    for _ in range(2):
        with pytest.raises(FetchError, match="limiting requests"):
            fetcher.get(PAGE)
    assert len(web.requests) == 3


def test_every_way_to_ask_for_a_wait_is_understood():
    soon = datetime.now(UTC) + timedelta(seconds=30)
    for headers in (
        {"retry-after": format_datetime(soon)},
        {"ratelimit": '"api";r=0;t=30'},
        {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(soon.timestamp()))},
    ):
        assert asked_wait(headers) == pytest.approx(30, abs=5)
    assert asked_wait({"retry-after": "soon"}) is asked_wait({"ratelimit": '"api";r=9;t=30'}) is None


def test_a_silent_host_is_given_up_once_a_run(web, fetcher, settings, store, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT", httpx.Timeout(5, read=0.2))
    web.fail("docs.example", "stall")
    impatient = Fetcher(settings, store)
    for url in (PAGE, f"{PAGE}/other"):
        with pytest.raises(FetchError, match=r"Cannot reach docs.example .* ASSAY_MIRROR"):
            impatient.get(url)
    assert len(web.requests) <= 2
    web.heal()
    assert fetcher.get(PAGE).content


def test_a_trickle_meets_the_deadline(web, fetcher, monkeypatch):
    monkeypatch.setattr(transport, "DEADLINE", 0.2)
    web.serve(PAGE, "x" * 100_000)
    web.fail("page", "drip")
    with pytest.raises(FetchError, match="took"):
        fetcher.get(PAGE)


def test_the_size_limit_counts_unpacked_bytes(web, fetcher):
    with pytest.raises(UnreadableError, match="larger than"):
        fetcher.get(PAGE, limit=5)
    web.serve(PAGE, gzip.compress(bytes(100_000)), headers={"Content-Encoding": "gzip"})
    with pytest.raises(UnreadableError, match="larger than"):
        fetcher.get(PAGE, limit=5000)


@pytest.mark.parametrize("url", ["https://docs.example/resolve/honours-ranges", PAGE])
def test_a_range_is_exact_whether_or_not_the_host_honours_it(web, fetcher, url):
    web.serve(url, "0123456789")
    assert [fetcher.get(url, byte_range=span).content for span in ((2, 4), (8, 99))] == [b"234", b"89"]


@pytest.mark.parametrize("location", [PAGE, "page", "/page", "/docs.example/page", "{mirror}/docs.example/page"])
def test_redirects_stay_on_the_mirror(web, fetcher, location):
    web.serve("docs.example/old", status=307, headers={"Location": location.format(mirror=web.url)})
    assert fetcher.get("https://docs.example/old").content == b"0123456789"


def test_a_redirect_loop_ends(web, fetcher):
    web.serve(PAGE, status=302, headers={"Location": PAGE})
    with pytest.raises(UnreadableError, match="redirects"):
        fetcher.get(PAGE)


@pytest.mark.parametrize("host", ["127.0.0.1", "127.1", "0x7f000001", "localhost", "[::1]", "wiki", "inside.example"])
def test_private_addresses_are_not_followed_even_by_redirect(direct, host):
    asked = []

    def answer(request):
        asked.append(request.url.host)
        return httpx.Response(302, headers={"Location": f"http://{host}/"})

    fetcher = direct(answer, {"inside.example": ["127.0.0.1"]})
    for url, trusted in ((f"http://{host}/", False), (PAGE, False), (PAGE, True)):
        with pytest.raises(PrivateAddressError):
            fetcher.get(url, trusted=trusted)
    assert asked == ["docs.example"] * 2


def test_a_name_that_turns_private_after_the_check_is_sent_nothing(web, settings, store, monkeypatch):
    settings.mirror = None
    monkeypatch.setattr(addresses, "refuse_private", lambda *_: None)
    with pytest.raises(PrivateAddressError):
        Fetcher(settings, store).get(f"{web.url}/docs.example/page")
    assert web.requests == []


def test_the_user_may_name_a_private_address(web, settings, store):
    settings.mirror = None
    assert Fetcher(settings, store).get(f"{web.url}/docs.example/page", trusted=True).content == b"0123456789"


@pytest.mark.parametrize(
    "url", ["file:///notes.txt", "ftp://docs.example/a", "https://me:pw@docs.example/", "https://"]
)
def test_only_plain_web_addresses_are_fetched(web, fetcher, url):
    with pytest.raises(NotFoundError) as caught:
        fetcher.get(url)
    assert (web.requests, "pw" in str(caught.value)) == ([], False)


def test_a_token_goes_only_to_its_own_host(direct, settings):
    settings.hf_token, settings.github_token = SecretStr("hub-token\n"), SecretStr("git-token")
    sent = {}

    def answer(request):
        sent[request.url.host] = (request.headers.get("authorization"), request.headers.get("x-key"))
        elsewhere = {"Location": "https://huggingface.co.cdn.example/"}
        return httpx.Response(200) if "cdn" in request.url.host else httpx.Response(302, headers=elsewhere)

    fetcher = direct(answer)
    fetcher.get("https://api.github.com/a")
    fetcher.get("https://huggingface.co/a", credentials={"x-key": "k"})
    assert sent == {
        "api.github.com": ("Bearer git-token", None),
        "huggingface.co": ("Bearer hub-token", "k"),
        "huggingface.co.cdn.example": (None, None),
    }
    settings.hf_token = SecretStr("hub\ntoken")
    with pytest.raises(UsageError, match=r"^HF_TOKEN holds characters that no token has\. Copy it again\.$"):
        fetcher.get("https://huggingface.co/a")


def test_hf_endpoint_beats_the_mirror_and_alone_gets_the_token(web, fetcher, settings):
    settings.hf_token = settings.github_token = SecretStr("token")
    web.serve("api.github.com/a")
    fetcher.get("https://api.github.com/a")
    with FakeWeb() as hub:
        settings.hf_endpoint = f"{hub.url}/huggingface.co"
        hub.serve("huggingface.co/a")
        fetcher.get("https://huggingface.co/a")
    assert [seen.headers.get("authorization") for seen in web.requests + hub.requests] == [None, "Bearer token"]


def test_arxiv_is_asked_through_its_export_host_and_not_after_a_403(web, fetcher):
    web.fail("arxiv", 403)
    with pytest.raises(NotFoundError):  # withheld source
        fetcher.get("https://arxiv.org/src/2503.90002")
    for route in ("html", "pdf"):
        with pytest.raises(FetchError, match="403"):
            fetcher.get(f"http://www.arxiv.org/{route}/2503.90002")
    assert web.asked() == ["export.arxiv.org/src/2503.90002", "export.arxiv.org/html/2503.90002"]


TAKE_TURNS = """
import sys, time
from assay.store import pace
from assay.store.database import Store
store, clock, readings = Store(sys.argv[1]), pace._clock, []
pace._clock = lambda *arguments: readings.append(clock(*arguments)) or readings[-1]
sys.stdin.read()
for _ in range(3):
    while wait := pace.claim_turn(store, "arxiv", 0.1):
        time.sleep(wait)
    print(readings[-1])
"""


def test_turns_are_spaced_across_processes(settings, store):
    command = [sys.executable, "-c", TAKE_TURNS, settings.store_url]
    workers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        outputs = list(pool.map(lambda worker: worker.communicate()[0], workers))
    times = sorted(map(float, b"".join(outputs).split()))
    assert len(times) == 6
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.0999


def test_fetchers_that_share_a_store_share_arxivs_spacing(web, settings, store):
    settings.arxiv_interval = 0.15
    began = time.monotonic()
    for _ in range(3):
        Fetcher(settings, store).get("https://arxiv.org/src/2503.90002")
    assert time.monotonic() - began >= 0.3


def test_arxiv_gets_longer_pauses_and_then_its_catalogue_a_rest(web, settings, store, monkeypatch):
    monkeypatch.setattr(rate_limits, "BACKOFF", (0, 0, 0))
    monkeypatch.setattr(rate_limits, "REST", 1000)
    settings.arxiv_interval = 0.1
    web.fail("api/query", 429)
    fetcher, began = Fetcher(settings, store), time.monotonic()
    for query in ("a", "b"):
        with pytest.raises(FetchError):
            fetcher.get(f"https://arxiv.org/api/query?search_query={query}")
    assert time.monotonic() - began >= 0.1 + 0.2 + 0.4
    assert len(web.asked("api/query")) == 4
    assert fetcher.get("https://arxiv.org/src/2503.90002").content


@pytest.mark.parametrize(("fault", "headers"), [("stall", None), (429, {"Retry-After": "3600"})])
def test_a_stalled_or_throttled_catalogue_does_not_lose_the_paper(web, settings, store, monkeypatch, fault, headers):
    monkeypatch.setattr(transport, "TIMEOUT", httpx.Timeout(30, read=1))
    settings.arxiv_interval = 0.01
    web.fail("api/query", fault, headers=headers)
    assert load_paper(Fetcher(settings, store), PAPER)[0].title == "Heron-2 Technical Report"


def test_an_empty_search_is_asked_again_and_a_full_one_is_not(web, fetcher):
    assert arxiv.search(fetcher, 'ti:"Gull"') == []
    web.add_paper("2506.90009", "Gull")
    assert arxiv.search(fetcher, 'ti:"Gull"') == arxiv.search(fetcher, 'ti:"Gull"') != []
    assert len(web.requests) == 2


def test_the_hubs_whole_rate_window_is_waited_out(web, fetcher, monkeypatch):
    waits = []
    monkeypatch.setattr(rate_limits.time, "sleep", waits.append)
    web.serve("huggingface.co/a", "text")
    web.fail("huggingface", 429, times=1, headers={"RateLimit": '"api";r=0;t=300'})
    assert fetcher.get("https://huggingface.co/a").content == b"text"
    assert max(waits) > 60


@pytest.mark.parametrize(
    ("host", "status"), [("raw.githubusercontent.com", 404), ("api.github.com", 401), ("huggingface.co", 401)]
)
def test_an_expired_token_does_not_hide_what_is_public(direct, settings, caplog, host, status):
    settings.hf_token = settings.github_token = SecretStr("expired")
    fetcher = direct(lambda request: httpx.Response(status if "authorization" in request.headers else 200, text="a"))
    assert fetcher.get(f"https://{host}/file").content == b"a"
    assert "did not accept your token" in caplog.text


def test_what_was_absent_without_a_token_is_asked_for_again_with_one_and_is_private(direct, settings):
    url = "https://raw.githubusercontent.com/lab/net/HEAD/draft.pdf"
    fetcher = direct(lambda request: httpx.Response(200 if "authorization" in request.headers else 404, text="a"))
    with pytest.raises(NotFoundError):
        fetcher.get(url, immutable=True)
    settings.github_token = SecretStr("token")
    assert fetcher.get(url, immutable=True).content == b"a"
    assert not fetcher.is_public(url)


def test_the_token_of_hf_auth_login_is_used_unless_one_is_set_or_it_is_turned_off(
    direct, settings, tmp_path, monkeypatch
):
    monkeypatch.delenv("HF_TOKEN_PATH")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    (tmp_path / "token").write_text("saved\n")
    fetcher = direct(lambda request: httpx.Response(200, text=request.headers.get("authorization", "")))
    assert fetcher.get("https://huggingface.co/a").content == b"Bearer saved"
    assert fetcher.get(PAGE).content == b""
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    assert fetcher.get("https://huggingface.co/a").content == b""
    settings.hf_token = SecretStr("set")
    assert fetcher.get("https://huggingface.co/a").content == b"Bearer set"


@pytest.mark.parametrize("host", ["cas-bridge.xethub.hf.co", "docs.example"])
def test_a_vpns_stand_in_address_is_accepted_for_a_name_but_not_in_a_link(direct, host):
    fetcher = direct(lambda _: httpx.Response(200, text="a"), {host: ["198.18.0.7"]})
    assert fetcher.get(f"https://{host}/file").content == b"a"
    assert not addresses.is_private_peer("198.18.0.7")
    with pytest.raises(PrivateAddressError):
        fetcher.get("https://198.18.0.7/file")


class SocksProxy(socketserver.StreamRequestHandler):
    """Accepts one connection to a named host, and answers in that host's place with its name."""

    def handle(self):
        self.rfile.read(3)
        self.wfile.write(b"\x05\x00")
        host = self.rfile.read(self.rfile.read(5)[-1] + 2)[:-2]
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(host), host))


def test_a_socks_proxy_is_used_and_an_unknown_kind_is_explained(settings, store, monkeypatch):
    settings.mirror = None
    monkeypatch.setattr(addresses, "_resolved", lambda _: [])
    monkeypatch.delenv("no_proxy", raising=False)
    with socketserver.TCPServer(("127.0.0.1", 0), SocksProxy) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("http_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert Fetcher(settings, store).get("http://docs.example/page").content == b"docs.example"
    monkeypatch.setenv("http_proxy", "socks4://me:s3cret@127.0.0.1:1")
    with pytest.raises(UsageError, match="socks5://") as caught:
        Fetcher(settings, store)
    assert "s3cret" not in str(caught.value)
