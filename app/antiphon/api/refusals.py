"""Errors, in the shape that OpenAI's clients read."""

import logging
from typing import Any

from aiohttp import web

from antiphon.core.errors import AntiphonError, Problem

log = logging.getLogger(__name__)

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class Refusal(Exception):
    def __init__(self, status: int, code: str, problem: Problem, param: str | None = None) -> None:
        super().__init__(status, code)
        self.status, self.code, self.problem, self.param = status, code, problem, param

    @property
    def body(self) -> dict[str, Any]:
        usual = "server_error" if self.status >= 500 else "invalid_request_error"
        return {
            "error": {
                "message": str(self.problem),
                "type": _TYPES.get(self.status, usual),
                "param": self.param,
                "code": self.code,
            }
        }


def bad_parameter(name: str, reason: str) -> Refusal:
    values = {"name": name, "reason": reason.rstrip(".")}
    problem = Problem("The parameter {name} cannot be used: {reason}.", values=values)
    return Refusal(400, "invalid_value", problem, name)


def bad_request(problem: Problem) -> Refusal:
    is_too_long = "needed" in problem.values
    return Refusal(400, "context_length_exceeded" if is_too_long else "invalid_request", problem)


def refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case AntiphonError():
            return bad_request(error.problem)
        case web.HTTPNotFound():
            problem = Problem("There is nothing at this path.", "The base address ends in /v1.")
            return Refusal(404, "unknown_url", problem)
        case web.HTTPMethodNotAllowed():
            values = {"methods": ", ".join(sorted(error.allowed_methods))}
            problem = Problem("This path takes only {methods}.", values=values)
            return Refusal(405, "method_not_allowed", problem)
    log.error("An API request failed", exc_info=error)
    values = {"reason": type(error).__name__}
    problem = Problem("The server failed: {reason}.", "Try again.", values=values)
    return Refusal(500, "server_error", problem)
