"""A chat endpoint on loopback whose replies come from a plain function."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    model: str
    prompt: str
    body: dict

    @property
    def properties(self):
        if "response_format" in self.body:
            return self.body["response_format"]["json_schema"]["schema"]["properties"]
        outlined = self.prompt.split("type Reply = {\n")[-1].partition("\n}")[0]
        return {line.partition(":")[0].strip(): {} for line in outlined.splitlines()}

    @property
    def fields(self):
        """The top-level fields of the reply that was asked for; they tell the stages apart."""
        return set(self.properties)

    def nothing_found(self):
        """A reply whose lists and texts are empty."""
        empty = {"array": [], "string": "", "boolean": False}
        return {name: empty[part["type"]] for name, part in self.properties.items() if part.get("type") in empty}


@dataclass
class Fault:
    status: int
    message: str = "scripted fault"


@dataclass
class CutOff:
    text: str


@dataclass
class Declined:
    text: str = ""


FINISH_REASONS = {CutOff: "length", Declined: "content_filter"}


@dataclass
class ScriptedModel:
    """`script(request)` returns a dict (sent as JSON), a string, a Fault, a CutOff or a Declined."""

    script: object
    served: dict | None = None
    requests: list = field(default_factory=list)

    def __enter__(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self.server.request_queue_size = 128
        self.server.server_bind()
        self.server.server_activate()
        self.server.model = self
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    @property
    def env(self):
        return {
            "ASSAY_FAST_MODEL": "openai/fast",
            "ASSAY_STRONG_MODEL": "openai/strong",
            "ASSAY_FAST_BASE_URL": self.url,
            "ASSAY_STRONG_BASE_URL": self.url,
        }

    def configure(self, monkeypatch):
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        return self


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        served = self.server.model.served
        self._send(200 if served else 404, {"data": [served]} if served else {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        contents = [message["content"] for message in body["messages"]]
        texts = [c if isinstance(c, str) else "\n".join(part.get("text", "(image)") for part in c) for c in contents]
        request = Request(body["model"], "\n\n".join(texts), body)
        self.server.model.requests.append(request)
        reply = self.server.model.script(request)
        if isinstance(reply, Fault):
            return self._send(reply.status, {"error": {"message": reply.message}})
        finish = FINISH_REASONS.get(type(reply), "stop")
        text = reply.text if finish != "stop" else reply if isinstance(reply, str) else json.dumps(reply)
        message = {"role": "assistant", "content": text}
        choice = {"index": 0, "finish_reason": finish, "message": message}
        usage = {"prompt_tokens": len(request.prompt) // 4, "completion_tokens": len(text) // 4 + 1}
        usage["total_tokens"] = sum(usage.values())
        answer = {"id": "1", "object": "chat.completion", "created": 0, "model": request.model}
        return self._send(200, answer | {"choices": [choice], "usage": usage})

    def _send(self, status, value):
        content = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        with suppress(ConnectionError):  # a test may kill the caller while it waits
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
