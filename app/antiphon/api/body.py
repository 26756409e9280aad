"""A request's body, read within limits and checked against its fields."""

import codecs
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from antiphon.api.guard import printable
from antiphon.api.refusals import Refusal, bad_parameter
from antiphon.core.errors import Problem

MOST_BODY_BYTES = 16 << 20
MOST_DEPTH = 64
# Checking each holds up the other threads, the engine's among them.
MOST_VALUES = 250_000

T = TypeVar("T", bound=BaseModel)


async def read_body(request: web.Request) -> bytes:
    if (request.content_length or 0) > MOST_BODY_BYTES:
        raise _too_large()
    try:
        return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise _too_large() from None
    except web.RequestPayloadError:
        problem = Problem("The body does not match its Content-Encoding or Transfer-Encoding.")
        raise Refusal(400, "invalid_body", problem) from None


def parse_body(raw: bytes, fields: type[T]) -> T:
    given = _json_object(raw)
    try:
        return fields.model_validate(given)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        name = printable(str(first["loc"][0]))
        if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
            values = {"name": name}
            problem = Problem(
                "The parameter {name} is not supported.", "Leave it out.", values=values
            )
            raise Refusal(400, "unsupported_parameter", problem, name) from None
        inside = "".join(f"{printable(str(step))}: " for step in first["loc"][1:])
        raise bad_parameter(name, inside + first["msg"].removeprefix("Value error, ")) from None


def _json_object(raw: bytes) -> dict[str, Any]:
    try:
        value = from_json(raw.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise _too_deep() from None
        problem = Problem("The body is not JSON: {reason}.", values={"reason": str(error)})
        raise Refusal(400, "invalid_json", problem) from None
    if not isinstance(value, dict):
        raise Refusal(400, "invalid_json", Problem("The body must be a JSON object."))
    _check_extent(value)
    return value


def _check_extent(body: dict[str, Any]) -> None:
    level: list[Any] = [body]
    count = 0
    for _ in range(MOST_DEPTH):
        count += sum(map(len, level))
        if count > MOST_VALUES:
            values = {"limit": MOST_VALUES}
            problem = Problem("The JSON is over the limit of {limit:,} values.", values=values)
            raise Refusal(413, "body_too_large", problem)
        children = (each.values() if isinstance(each, dict) else each for each in level)
        level = [child for each in children for child in each if isinstance(child, dict | list)]
        if not level:
            return
    raise _too_deep()


def _too_large() -> Refusal:
    values = {"limit": MOST_BODY_BYTES >> 20}
    problem = Problem("The body is over the limit of {limit} MB.", values=values)
    return Refusal(413, "body_too_large", problem)


def _too_deep() -> Refusal:
    values = {"limit": MOST_DEPTH}
    problem = Problem("The JSON is nested past the depth limit of {limit} levels.", values=values)
    return Refusal(400, "json_too_deep", problem)
