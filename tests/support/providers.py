"""Loopback servers that speak each provider's own protocol, and hold schemas to its published limits."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An answer exactly as the provider gives it."""

    status: int
    body: dict
    headers: dict = field(default_factory=dict)


@dataclass
class Reply:
    """An answer that the server puts in its provider's words. `prompt_tokens` includes the cached ones."""

    text: str = '{"value": 1}'
    finish: str | None = None
    prompt_tokens: int = 1000
    cache_reads: int = 0
    cache_writes: int = 0
    output_tokens: int = 100
    thinking_tokens: int = 0


class Provider:
    """`script(body)` returns a Reply or a Raw. A request that breaks a limit gets a 400, and is noted in `rejected`."""

    path = "/chat/completions"

    def __init__(self):
        self.script = lambda body: Reply()
        self.requests, self.rejected = [], []

    def __enter__(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.provider = self
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def first(self, *answers):
        """These answers in turn, then good ones."""
        waiting = list(answers)
        self.script = lambda body: waiting.pop(0) if waiting else Reply()

    def get(self, path):
        return Raw(404, {})

    def post(self, path, body):
        if not path.endswith(self.path):
            return Raw(404, self.error(404, f"No route {path}"))
        self.requests.append(body)
        if problem := next(self.problems(body), None):
            self.rejected.append(problem)
            return Raw(400, self.error(400, problem))
        answer = self.script(body)
        return answer if isinstance(answer, Raw) else Raw(200, self.worded(answer, body))

    def schema(self, body):
        return body.get("response_format", {}).get("json_schema", {}).get("schema")

    def problems(self, body):
        yield from ()

    def error(self, status, message):
        return {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": None}}

    def worded(self, reply, body):
        output = reply.output_tokens + reply.thinking_tokens
        usage = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": output}
        usage["total_tokens"] = sum(usage.values())
        usage["prompt_tokens_details"] = {"cached_tokens": reply.cache_reads, "cache_write_tokens": reply.cache_writes}
        message = {"role": "assistant", "content": reply.text}
        choice = {"index": 0, "finish_reason": reply.finish or "stop", "message": message}
        return {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}


class OpenAI(Provider):
    def problems(self, body):
        if not body.get("response_format", {}).get("json_schema", {}).get("strict"):
            return
        nodes = list(inlined(self.schema(body)))
        for node, depth in nodes:
            if banned := node.keys() & {"oneOf", "allOf", "not", "prefixItems", "default", "discriminator"}:
                yield f"Invalid schema: {min(banned)} is not permitted."
            if "$ref" in node and len(node) > 1:
                yield "Invalid schema: $ref cannot have keywords."
            if node.get("type") == "object" and node.get("additionalProperties") is not False:
                yield "Invalid schema: 'additionalProperties' is required to be supplied and to be false."
            if set(node.get("required", [])) != set(node.get("properties", {})):
                yield "Invalid schema: 'required' must include every key in properties."
            if depth > 10:
                yield "Invalid schema: more than 10 levels of nesting."
        if sum(len(node.get("enum", [])) for node, _ in nodes) > 1000:
            yield "Invalid schema: more than 1000 enum values."


class OpenRouter(OpenAI):
    def error(self, status, message):
        return {"error": {"code": status, "message": message}}


class DeepSeek(Provider):
    def problems(self, body):
        kind = body.get("response_format", {}).get("type")
        if kind == "json_schema":
            yield "This response_format type is unavailable now"
        if kind == "json_object" and "json" not in json.dumps(body["messages"]).lower():
            yield "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'."


class Anthropic(Provider):
    path = "/v1/messages"

    def schema(self, body):
        return (body.get("output_config", {}).get("format") or body.get("output_format") or {}).get("schema")

    def problems(self, body):
        if body.get("tool_choice", {}).get("type") == "tool":
            yield "tool_choice: forced tool use is not supported for this model."
        nodes = [node for node, _ in inlined(self.schema(body) or {})]
        for node in nodes:
            if banned := node.keys() & {"oneOf", "not", "minimum", "maximum", "minLength", "maxLength", "maxItems"}:
                yield f"output_format.schema: {min(banned)} is not supported"
            if "anyOf" in node and node.keys() & {"type", "properties"}:
                yield "output_format.schema: anyOf cannot stand beside other keywords"
            if node.get("type") == "object" and (
                node.get("additionalProperties") is not False or "properties" not in node
            ):
                yield "output_format.schema: an object must list its keys, and allow no others"
        fields = [(part, key in n.get("required", [])) for n in nodes for key, part in n.get("properties", {}).items()]
        if (optional := sum(not required for _, required in fields)) > 24:
            yield f"Schemas contains too many optional parameters ({optional}), limit: 24."
        if (unions := sum("anyOf" in part or isinstance(part.get("type"), list) for part, _ in fields)) > 16:
            yield f"Schemas contains too many parameters with union types ({unions}), limit: 16."

    def error(self, status, message):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def worded(self, reply, body):
        usage = {
            "input_tokens": reply.prompt_tokens - reply.cache_reads - reply.cache_writes,
            "cache_read_input_tokens": reply.cache_reads,
            "cache_creation_input_tokens": reply.cache_writes,
            "output_tokens": reply.output_tokens + reply.thinking_tokens,
        }
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
        if reply.finish == "refusal":
            message["stop_details"] = {
                "type": "refusal",
                "category": "frontier_llm",
                "explanation": "It is ML research.",
            }
        return message | {"content": [{"type": "text", "text": reply.text}], "stop_reason": reply.finish or "end_turn"}


class Gemini(Provider):
    path = ":generateContent"

    def schema(self, body):
        config = body["generationConfig"]
        return config.get("response_json_schema") or config.get("response_schema")

    def problems(self, body):
        is_openapi = "response_schema" in body["generationConfig"]
        if self.schema(body) and body["generationConfig"].get("response_mime_type") != "application/json":
            yield "A response schema needs the response mime type application/json."
        for node, _ in inlined(self.schema(body) or {}):
            if is_openapi and "enum" in node and (node.get("type") != "string" or not all(node["enum"])):
                yield "GenerateContentRequest.generation_config.response_schema: enum is only for non-empty strings"
            if "$ref" in node and len(node) > 1:
                yield "A schema with $ref may have no other properties."

    def error(self, status, message):
        return {"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}

    def worded(self, reply, body):
        usage = {
            "promptTokenCount": reply.prompt_tokens,
            "cachedContentTokenCount": reply.cache_reads,
            "candidatesTokenCount": reply.output_tokens,
            "thoughtsTokenCount": reply.thinking_tokens,
            "totalTokenCount": reply.prompt_tokens + reply.output_tokens + reply.thinking_tokens,
        }
        content = {"content": {"role": "model", "parts": [{"text": reply.text}]}} if reply.text else {}
        return {"candidates": [{"index": 0, "finishReason": reply.finish or "STOP", **content}], "usageMetadata": usage}


class Ollama(Provider):
    """Like the real one, it cuts a prompt to its context without a word, and /v1 cannot be told a larger one."""

    DEFAULT_CONTEXT = 4096
    path = ("/api/chat", "/v1/chat/completions")

    def __init__(self, *, only_v1=False):
        super().__init__()
        self.only_v1, self.cut = only_v1, 0

    def get(self, path):
        if path == "/v1/models":
            return Raw(200, {"data": [{"id": "tern:latest", "owned_by": "library"}]})
        return Raw(200, "Ollama is running") if path == "/" and not self.only_v1 else Raw(404, {})

    def post(self, path, body):
        if path == "/api/show" and not self.only_v1:
            return Raw(200, {"model_info": {"general.architecture": "tern", "tern.context_length": 131072}})
        return super().post(path, body)

    def schema(self, body):
        return body.get("format") or super().schema(body)

    def error(self, status, message):
        return {"error": message}

    def worded(self, reply, body):
        context = body.get("options", {}).get("num_ctx", self.DEFAULT_CONTEXT)
        tokens = len(json.dumps(body["messages"])) // 4
        if tokens > context:
            tokens, self.cut = context // 2, self.cut + 1
        if "options" not in body:
            return super().worded(Reply(reply.text, prompt_tokens=tokens), body)
        counts = {"prompt_eval_count": tokens, "eval_count": reply.output_tokens}
        return {"message": {"role": "assistant", "content": reply.text}, "done": True, "done_reason": "stop", **counts}


def inlined(node, root=None, depth=0):
    """Each node with its depth in objects, once for each place that refers to it, as providers count them."""
    root = root or node
    assert depth < 20, "a recursive schema, which Anthropic does not take"
    depth += node.get("type") == "object"
    yield node, depth
    children = [*node.get("properties", {}).values(), *node.get("anyOf", []), *node.get("oneOf", []), node.get("items")]
    if "$ref" in node:
        children.append(root["$defs"][node["$ref"].rpartition("/")[2]])
    for child in filter(None, children):
        yield from inlined(child, root, depth)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(self.server.provider.get(self.path))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(self.server.provider.post(self.path.partition("?")[0], body))

    def _send(self, answer):
        content = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **answer.headers,
        }.items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):  # the caller may have timed out
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
