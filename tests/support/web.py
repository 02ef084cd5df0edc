"""The Hub, arXiv and GitHub on loopback, laid out as ASSAY_MIRROR expects, holding one invented organisation.

Heron-2 follows Heron-1. Its card and its paper disagree on one score, HumanEval (68.9 against 67.7).
"""

import gzip
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode

ORGANISATION = "quillon-ai"
RELEASE = "quillon-ai/Heron-2-8B-Instruct"
PREDECESSOR = "quillon-ai/Heron-1-7B-Instruct"
PAPER, PREDECESSOR_PAPER, CITED_PAPER = "2503.90002", "2404.90001", "2305.90003"
HERON = Path(__file__).parent / "heron"
PAGE_SIZE = 3


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    url: str
    """HOST/PATH?QUERY"""
    headers: dict
    """Names in lower case."""
    body: bytes


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def hub_error(status, code=None):
    return Reply(b"{}", status, {"X-Error-Code": code} if code else {})


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class FakeWeb:
    """`with FakeWeb() as web: web.configure(monkeypatch)`, or the `web` fixture."""

    def __init__(self, stocked=True):
        self.requests = []
        self._repos, self._revisions, self._papers, self._pages, self._github = {}, {}, {}, {}, {}
        self._faults, self._renamed = [], {}
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._server = Server(("127.0.0.1", 0), type("Handler", (Handler,), {"web": self}))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {"ASSAY_MIRROR": self.url, "ASSAY_ARXIV_INTERVAL": "0"}
        if stocked:
            self._stock()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def configure(self, monkeypatch):
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)

    def publish(self, model_id, card=None, config=None, created="2025-06-01", files=None, **info):
        """Adds a repo, or a new commit to one. `info` goes into the Hub's answer: gated, tags, likes, cardData."""
        given = {"README.md": card, "config.json": config, **(files or {})}
        contents = {path: as_bytes(content) for path, content in given.items() if content is not None}
        sha = hashlib.sha1(repr((model_id, contents)).encode()).hexdigest()
        row = {"id": model_id, "sha": sha, "createdAt": created and f"{created}T09:00:00.000Z", "tags": []}
        row |= {"pipeline_tag": "text-generation", "gated": False, **info}
        row["siblings"] = [{"rfilename": path, "size": len(content)} for path, content in contents.items()]
        self._repos[model_id.lower()] = self._revisions[sha] = (row, contents)
        return sha

    def rename(self, old, new):
        """As on the Hub, the old id goes on leading to the repo."""
        row, _ = self._repos[new.lower()] = self._repos.pop(old.lower())
        row["id"], self._renamed[old.lower()] = new, new

    def add_paper(self, arxiv_id, title, authors=("Quillon AI",), published="2025-06-01", abstract="", **forms):
        """`forms`: `latex` (text is gzipped, bytes are served as they are), `html`, `pdf`."""
        if isinstance(forms.get("latex"), str):
            forms["latex"] = gzip.compress(forms["latex"].encode(), mtime=0)
        self._papers[arxiv_id] = {"title": title, "authors": authors, "published": published, "abstract": abstract}
        for form, content in forms.items():
            self.serve(f"export.arxiv.org/{form.replace('latex', 'src')}/{arxiv_id}", content)

    def add_github_file(self, repo, path, content):
        self._github.setdefault(repo.lower(), {})[path] = as_bytes(content)

    def serve(self, url, content=b"", status=200, headers=None):
        """Any other address, whatever its query."""
        self._pages[url.removeprefix("https://")] = Reply(as_bytes(content), status, headers or {})

    def fail(self, pattern, fault=500, times=None, headers=None):
        """For addresses that match: a status, `cut` (half the body), `stall` (no answer) or `drip` (slow bytes)."""
        self._faults.append({"pattern": pattern, "fault": fault, "left": times or -1, "headers": headers or {}})

    def heal(self):
        self._faults.clear()

    def asked(self, pattern=""):
        return [seen.url for seen in self.requests if re.search(pattern, seen.url)]

    def _stock(self):
        read = {path.name: path.read_text("utf-8") for path in HERON.iterdir()}
        self.publish(PREDECESSOR, read["card-1.md"], read["config-1.json"], "2024-04-09")
        self.publish(RELEASE, read["card-2.md"], read["config-2.json"], "2025-03-11")
        self.add_paper(PAPER, "Heron-2 Technical Report", published="2025-03-12", latex=read["paper-2.tex"])
        title = "Heron-1: A Compact Open Language Model"
        self.add_paper(PREDECESSOR_PAPER, title, published="2024-04-10", latex=read["paper-1.tex"])
        self.add_paper(
            CITED_PAPER,
            "Paired Query Attention: Sharing Keys Between Heads",
            ("Ines Varga", "Tomo Okabe"),
            "2023-05-20",
            "We propose Paired Query Attention (PQA), in which several query heads share one key head.",
        )
        self.add_github_file("vllm-project/recipes", f"models/{RELEASE}.yaml", read["recipe-2.yaml"])

    def _take_fault(self, url):
        with self._lock:
            for fault in self._faults:
                if fault["left"] and re.search(fault["pattern"], url):
                    fault["left"] -= 1
                    return fault["fault"], fault["headers"]
        return None, {}

    def _answer(self, url):
        place, _, query = url.partition("?")
        place, params = unquote(place), dict(parse_qsl(query))
        if place.startswith("export.arxiv.org/"):
            place = re.sub(r"v\d+$", "", place)
        if place in self._pages:
            return self._pages[place]
        if place == "huggingface.co/api/models":
            return self._listing(params)
        if place == "export.arxiv.org/api/query":
            return self._feed(params)
        if match := re.fullmatch(r"huggingface\.co/api/models/([^/]+/[^/]+)(?:/revision/(.+))?", place):
            return self._from_repo(*match.groups())
        if match := re.fullmatch(r"huggingface\.co/([^/]+/[^/]+)/resolve/([^/]+)/(.+)", place):
            return self._from_repo(*match.groups())
        if match := re.fullmatch(r"raw\.githubusercontent\.com/([^/]+/[^/]+)/[^/]+/(.+)", place):
            content = self._github.get(match[1].lower(), {}).get(match[2])
            return Reply(status=404) if content is None else Reply(content)
        if match := re.fullmatch(r"api\.github\.com/repos/([^/]+/[^/]+)/contents/?(.*)", place):
            return self._folder(match[1], f"{match[2]}/".lstrip("/"))
        return Reply(status=404)

    def _from_repo(self, model_id, revision, path=None):
        if model_id.lower() not in self._repos:
            model_id = self._renamed.get(model_id.lower(), model_id)
        if model_id.lower() not in self._repos:
            return hub_error(401)
        found = self._repos[model_id.lower()] if revision in (None, "main") else self._revisions.get(revision)
        if found is None:
            return hub_error(404, "RevisionNotFound")
        row, contents = found
        if path is None:
            return Reply(as_bytes(row))
        if row["gated"] and path != "README.md":
            return hub_error(401, "GatedRepo")
        return Reply(contents[path]) if path in contents else hub_error(404, "EntryNotFound")

    def _listing(self, params):
        rows = [row for row, _ in self._repos.values() if params.get("search", "").lower() in row["id"].lower()]
        rows = [row for row in rows if row["id"].startswith(f"{params['author']}/")] if "author" in params else rows
        by_likes = params.get("sort") == "likes"
        rows.sort(key=lambda row: row.get("likes", 0) if by_likes else row["createdAt"] or "", reverse=True)
        end = int(params.get("cursor", 0)) + PAGE_SIZE
        following = f"{self.url}/huggingface.co/api/models?{urlencode(params | {'cursor': end})}"
        headers = {"Link": f'<{following}>; rel="next"'} if end < len(rows) else {}
        return Reply(as_bytes(rows[end - PAGE_SIZE : end]), headers=headers)

    def _folder(self, repo, prefix):
        inside = [path.removeprefix(prefix) for path in self._github.get(repo.lower(), {}) if path.startswith(prefix)]
        kinds = {path.partition("/")[0]: "dir" if "/" in path else "file" for path in inside}
        rows = [{"name": name, "path": prefix + name, "type": kind} for name, kind in sorted(kinds.items())]
        return Reply(as_bytes(rows)) if rows else Reply(status=404)

    def _feed(self, params):
        def spaced(text):
            return f" {' '.join(re.findall('[a-z0-9]+', text.lower()))} "

        def matches(paper, clause):
            terms = re.findall(r'(?:(\w+):)?("[^"]*"|[^\s()]+)', clause.replace(" AND ", " "))
            title, everything = spaced(paper["title"]), spaced(f"{paper['title']} {paper['abstract']}")
            return terms and all(spaced(term) in (title if name == "ti" else everything) for name, term in terms)

        ids, clauses = params.get("id_list", "").split(","), params.get("search_query", "").split(" OR ")
        entries = [
            f"<entry><id>http://arxiv.org/abs/{arxiv_id}v1</id><title>{escape(paper['title'])}</title>"
            f"<summary>{escape(paper['abstract'])}</summary>"
            + "".join(f"<{tag}>{paper['published']}T12:00:00Z</{tag}>" for tag in ("published", "updated"))
            + "".join(f"<author><name>{escape(name)}</name></author>" for name in paper["authors"])
            + "</entry>"
            for arxiv_id, paper in self._papers.items()
            if arxiv_id in ids or any(matches(paper, clause) for clause in clauses)
        ]
        spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearch/1.1/"'
        total = f"<os:totalResults>{len(entries)}</os:totalResults>"
        return Reply(f"<feed {spaces}>{total}{''.join(entries)}</feed>".encode())


class Handler(BaseHTTPRequestHandler):
    web: FakeWeb

    def do_GET(self):
        url, headers = self.path.lstrip("/"), {name.lower(): value for name, value in self.headers.items()}
        self.web.requests.append(Seen(url, headers, self.rfile.read(int(headers.get("content-length", 0)))))
        fault, fault_headers = self.web._take_fault(url)
        if fault == "stall":
            self.web._closing.wait()
            return
        reply = Reply(b"", fault, fault_headers) if isinstance(fault, int) else self._served(url, headers)
        self.send_response(reply.status)
        for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        while fault == "drip" and not self.web._closing.wait(0.02):
            self.wfile.write(b" ")
        self.wfile.write(reply.body[: len(reply.body) // 2] if fault == "cut" else reply.body)

    def do_POST(self):
        self.do_GET()

    def _served(self, url, headers):
        reply = self.web._answer(url)
        if reply.status != 200:
            return reply
        tag = f'"{hashlib.sha1(reply.body + repr(reply.headers).encode()).hexdigest()}"'
        if headers.get("if-none-match") == tag:
            return Reply(status=304)
        if "/resolve/" in url and (span := re.fullmatch(r"bytes=(\d+)-(\d+)", headers.get("range", ""))):
            return Reply(reply.body[int(span[1]) : int(span[2]) + 1], 206)
        return Reply(reply.body, 200, {"ETag": tag, **reply.headers})

    def log_message(self, *_):
        """Tests read `requests` instead."""
