"""An application whose every response a test decides."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    text: str

    @property
    def body(self):
        return json.loads(self.text)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.received.append(request := Received(self.command, self.path, dict(self.headers), text))
        answer = self.server.answer(request)
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_DELETE = do_GET = do_PUT = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def app():
    """A loopback application. Set `answer` to a function that gives a body, or (status, headers, body)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.answer = [], lambda request: {"reply": "Hello."}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def target_of(app, *, http=None, **settings):
    """The application as a run's target. Its prompt is `q`."""
    request = {"url": f"{app.url}/chat", "body": {"q": "{{prompt}}"}, "reply": "reply", **(http or {})}
    return {"label": "bot", "http": request, **settings}


def curl(app, header="Authorization: Bearer s3cret-t0ken"):
    return f"""curl '{app.url}/chat' -H '{header}' --data-raw '{{"message":"What are your hours?"}}'"""
