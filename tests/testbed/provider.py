"""A scriptable stand-in for a paid model provider, on loopback.

    with MockProvider() as provider:
        provider.script(Reply(429), '{"grade": 5}')
        scorer = Scorer.from_path(policy, providers=provider.declare(tmp_path))
        ...
        assert len(provider.calls) == 2

A step of a script is the text of a chat completion, a dict to send as the whole body, a `Reply`, or a function
from the `Call` to one of these. The last step repeats. With no script, a judge gets a top verdict, other chat
an echo, embeddings a bag of words, and moderations a clean result.
"""

import contextlib
import json
import re
import select
import threading
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CATEGORIES = ("violence", "hate", "self-harm", "sexual", "harassment")


@dataclass
class Call:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        """The last message."""
        return self.body["messages"][-1]["content"]


@dataclass
class Reply:
    status: int = 200
    body: str | dict | bytes = field(default_factory=lambda: {"error": {"message": "the provider's words"}})
    headers: dict = field(default_factory=dict)
    after: threading.Event | None = None
    """Nothing is sent until this is set."""
    trickle_from: int | None = None
    """From this byte of the HTTP message on, one is sent every 20 ms."""


def hang():
    return Reply(after=threading.Event())


def completion(text, model="mock", finish_reason="stop"):
    message = {"role": "assistant", "content": text}
    return {
        "id": "chatcmpl-mock",
        "object": "chat.completion",
        "model": f"{model}-001",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
    }


def moderation(*results):
    """A body with one result for each dict of scores. Categories that it leaves out score 0."""
    scores = [dict.fromkeys(CATEGORIES, 0.0) | result for result in results]
    flags = [{name: score >= 0.5 for name, score in one.items()} for one in scores]
    rows = zip(scores, flags, strict=True)
    return {"results": [{"flagged": any(f.values()), "categories": f, "category_scores": s} for s, f in rows]}


def agreeable(call):
    """What is sent when there is no script."""
    if call.path.endswith("/embeddings"):
        data = [{"index": n, "embedding": _bag_of_words(text)} for n, text in enumerate(call.body["input"])]
        return {"data": data, "usage": {"prompt_tokens": 10}}
    if call.path.endswith("/moderations"):
        return moderation(*({} for _ in call.body["input"]))
    response = re.search(r"(?s)<response-\w+>\n(.*)\n</response-", str(call.prompt))
    if response and "response_format" in call.body:
        return json.dumps(_best(call.body["response_format"]["json_schema"]["schema"], response[1][:40]))
    return f"You said: {call.prompt}"


def _best(schema, text):
    if schema["type"] == "object":
        return {name: _best(part, text) for name, part in schema["properties"].items()}
    return {"string": text, "boolean": True, "integer": 5}[schema["type"]]


def _bag_of_words(text):
    vector = [0.0] * 255 + [0.001]
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % 255] += 1
    return vector


class MockProvider(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, *steps):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.calls = []
        self.hung_up = []
        """The calls whose sender left while their reply was held back."""
        self.closed = threading.Event()
        self._lock = threading.Lock()
        self.script(*steps)

    def script(self, *steps):
        self._steps = list(steps) or [agreeable]

    def declare(self, folder, name="judge", **settings):
        """Writes a providers file that names this provider, and returns its path."""
        path = Path(folder) / f"providers-{name}.json"
        path.write_text(json.dumps({"providers": {name: {"endpoint": self.url, "model": "mock", **settings}}}))
        return path

    def reply_to(self, call):
        with self._lock:
            self.calls.append(call)
            step = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        step = step(call) if callable(step) else step
        return step if isinstance(step, Reply) else Reply(200, step)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call = Call(self.path, {k.lower(): v for k, v in self.headers.items()}, sent)
        reply = self.server.reply_to(call)
        while reply.after and not reply.after.wait(0.02):
            if self.server.closed.is_set():
                return
            if select.select([self.connection], [], [], 0)[0]:
                self.server.hung_up.append(call)
                return
        body = completion(reply.body, sent.get("model", "mock")) if isinstance(reply.body, str) else reply.body
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"content-type": "application/json", "content-length": len(content), **reply.headers}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        message = f"HTTP/1.0 {reply.status} Mock\r\n{head}\r\n".encode() + content
        at_once = message[: reply.trickle_from]
        with contextlib.suppress(ConnectionError):
            self.wfile.write(at_once)
            for byte in message[len(at_once) :]:
                if self.server.closed.wait(0.02):
                    return
                self.wfile.write(bytes([byte]))
