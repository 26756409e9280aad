"""A local stand-in for the hub that serves one folder as a repository."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0ffee00" * 5


@contextmanager
def serving_as_hub(folder, monkeypatch):
    """Imports that start inside the block go to this server."""
    with HubServer(folder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(folder.with_name("hub-home")))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        try:
            yield server
        finally:
            server.shutdown()


class HubServer(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.fetched = []
        # An HTTP status and the hub's error code, to answer every request with.
        self.refusal = None
        self.stall_weights = False
        self.stalled = threading.Event()
        self.hung_up = threading.Event()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._start((self.server.folder / self.path.rpartition("/")[2]).stat().st_size)

    def do_GET(self):
        server = self.server
        if server.refusal:
            return self._start(0, *server.refusal)
        if self.path.startswith("/api/"):
            files = [{"rfilename": path.name} for path in server.folder.iterdir()]
            body = json.dumps({"id": "owner/small", "sha": COMMIT, "siblings": files}).encode()
        else:
            name = self.path.partition(f"/resolve/{COMMIT}/")[2]
            server.fetched.append(name)
            body = (server.folder / name).read_bytes()
        self._start(len(body))
        if not (server.stall_weights and self.path.endswith(".safetensors")):
            return self.wfile.write(body)
        server.stalled.set()
        self.rfile.read()
        return server.hung_up.set()

    def _start(self, size, status=200, error_code=""):
        self.send_response(status)
        self.send_header("Content-Length", str(size))
        self.send_header("ETag", f'"{size}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("X-Error-Code", error_code)
        self.end_headers()

    def log_message(self, *_arguments):
        pass
