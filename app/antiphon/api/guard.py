"""Who may ask: programs on this computer that hold the key, and no web page."""

import re
import secrets

from aiohttp import web

from antiphon.api.refusals import Refusal
from antiphon.core.errors import Problem

# With any port, for tunnels. Another name is a page whose DNS was pointed at this computer.
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_SHOWN_CHARACTERS = 80


def check_sender(request: web.Request) -> None:
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    if not _OWN_HOST.fullmatch(host):
        problem = Problem(
            "The Host header names {host}, which is not this computer.",
            "Use 127.0.0.1 or localhost.",
            values={"host": printable(host)},
        )
        raise Refusal(403, "foreign_host", problem)
    if origin is not None and origin != f"http://{host}":
        problem = Problem(
            "The Origin header names {origin}, and web pages may not use this API.",
            values={"origin": printable(origin)},
        )
        raise Refusal(403, "foreign_origin", problem)


def check_key(request: web.Request, key: str) -> None:
    scheme, _, shown = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        problem = Problem("The API key is missing.", "Send the header Authorization: Bearer KEY.")
        raise Refusal(401, "invalid_api_key", problem)
    if not secrets.compare_digest(_raw(shown.strip()), _raw(key)):
        problem = Problem("The API key is wrong.", "Copy it from Antiphon again.")
        raise Refusal(401, "invalid_api_key", problem)


def printable(text: str) -> str:
    """A client's words, fit for one short line of a terminal or a table."""
    return "".join(c if c.isprintable() else "?" for c in text[:_SHOWN_CHARACTERS])


def _raw(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
