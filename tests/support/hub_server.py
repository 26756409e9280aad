"""A local stand-in for the hub that serves one folder as any repository, and misbehaves on cue."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

COMMIT = "c0ffee00" * 5
_PAGE = 4


@contextmanager
def serving(folder):
    with HubServer(folder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def serving_as_hub(folder, monkeypatch):
    """Searches, downloads and imports that start inside the block go to this server."""
    with serving(folder) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server


class HubServer(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.repositories = ["owner/small-GGUF", "other/large-GGUF"]
        # Listed besides the folder's own files, and served with the bytes given.
        self.extra_files = {}
        # Every request's target and headers; then of files alone, names and first bytes asked for.
        self.requests, self.fetched, self.offsets = [], [], []
        # An HTTP status and the hub's error code, to answer every request with.
        self.refusal = None
        # Each spoils one request for weights: "drop", "stall", "corrupt", "busy", or a function.
        self.faults = []
        self.stall_weights = False
        self.ignores_range = False
        self.redirect_to = None
        self.stalled = threading.Event()
        self.hung_up = threading.Event()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def files(self):
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        own = {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}
        return own | self.extra_files


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.requests.append((self.path, self.headers))
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        if server.refusal:
            self._start(server.refusal[0], 0, {"X-Error-Code": server.refusal[1]})
        elif url.path == "/api/models":
            names = [name for name in server.repositories if query["search"] in name]
            self._json([{"id": name, "downloads": 12345, "likes": 6} for name in names])
        elif "/revision/" in url.path:
            self._json({"sha": COMMIT, "gated": False, "tags": ["gguf", "license:mit"]})
        elif url.path.startswith("/api/"):
            self._tree(url.path, int(query.get("cursor", 0)))
        elif server.redirect_to:
            self._start(302, 0, {"Location": server.redirect_to + url.path})
        else:
            with suppress(ConnectionError):
                self._file(unquote(url.path.partition(f"/resolve/{COMMIT}/")[2]))

    def _tree(self, path, start):
        files = list(self.server.files().items())
        following = f'<{self.server.url}{path}?cursor={start + _PAGE}>; rel="next"'
        links = {"Link": following} if start + _PAGE < len(files) else {}
        self._json([_entry(*file) for file in files[start : start + _PAGE]], links)

    def _file(self, name):
        server = self.server
        offset = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.fetched.append(name)
        server.offsets.append(offset)
        fault = None
        if _is_weights(name):
            fault = "stall" if server.stall_weights else server.faults and server.faults.pop(0)
        if callable(fault):
            fault()
        if fault == "busy":
            return self._start(503, 0, {})
        whole = server.files()[name]
        if offset >= len(whole):
            return self._start(416, 0, {})
        body = whole if server.ignores_range else whole[offset:]
        span = {"Content-Range": f"bytes {offset}-{len(whole) - 1}/{len(whole)}"}
        self._start(*((200, len(body), {}) if body == whole else (206, len(body), span)))
        if fault == "corrupt":
            body = body[:-1] + bytes([body[-1] ^ 1])
        self.wfile.write(body[: len(body) // 2] if fault in ("drop", "stall") else body)
        if fault == "stall":
            server.stalled.set()
            self.rfile.read()
            server.hung_up.set()
        return None

    def _json(self, value, headers=None):
        body = json.dumps(value).encode()
        self._start(200, len(body), headers or {})
        self.wfile.write(body)

    def _start(self, status, size, headers):
        self.send_response(status)
        for name, value in {"Content-Length": size, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_arguments):
        pass


def _is_weights(name):
    return name.endswith((".safetensors", ".gguf"))


def _entry(name, data):
    blob = hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()
    stored = {"lfs": {"oid": hashlib.sha256(data).hexdigest()}} if _is_weights(name) else {}
    return {"type": "file", "path": name, "size": len(data), "oid": blob, **stored}
