"""A chat server on 127.0.0.1 that does as each test says, and a user with no past."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from chiasm.engines.chat import cache, engine
from chiasm.engines.chat.connection import Limits


class Handler(BaseHTTPRequestHandler):
    def send(self, status, body, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content_Length": len(data)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def say(self, content, finish_reason="stop", **message):
        choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
        self.send(200, {"choices": [choice]})

    def echo(self):
        self.say(self.body["messages"][-1]["content"].upper())

    def do_GET(self):
        self.server.seen.append(self)
        self.send(*self.server.models)

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append(self)
        (self.server.script.pop(0) if self.server.script else self.server.usually)(self)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """It answers by the functions in `script`, one for each request, and then by `usually`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.seen, self.script, self.usually = [], [], Handler.echo
        self.models, self.stopped = (200, {"data": [{"id": "tiny"}]}), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    @property
    def bodies(self):
        return [request.body for request in self.seen if request.command == "POST"]

    def handle_error(self, *_):
        """The client hangs up on a server that stalls."""

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def server():
    yield (running := Server())
    running.stop()


@pytest.fixture
def other():
    yield (running := Server())
    running.stop()


@pytest.fixture
def limit(monkeypatch):
    """Sets the client's limits. Its waits are short."""

    def set_limits(**limits):
        chosen = Limits(**{"waits": (0.001, 0.001)} | limits)
        monkeypatch.setattr(Limits, "chosen", lambda: chosen)

    set_limits()
    return set_limits


@pytest.fixture(autouse=True)
def become(monkeypatch, tmp_path):
    """Starts afresh as the user of this name, who has their own consent and cache of replies."""

    def become_user(name):
        home = tmp_path / name
        monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: home / "state")
        monkeypatch.setattr(cache, "cache_folder", lambda: home / "cache")
        engine._client.cache_clear()
        return home

    for variable in ("KEY", "URL", "TIMEOUT", "REQUESTS"):
        monkeypatch.delenv(f"CHIASM_BASE_{variable}", raising=False)
    become_user("me")
    return become_user
