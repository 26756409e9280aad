"""Looking things up in a tool's JSON schema."""

from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]


def referred(root: Schema, reference: str) -> Any:
    """Only places in the schema itself: nothing is ever fetched."""
    start, *steps = reference.split("/")
    if start != "#":
        raise LookupError(f"the reference {reference} points outside the schema")
    target: Any = root
    for step in steps:
        step = step.replace("~1", "/").replace("~0", "~")
        target = target[int(step) if isinstance(target, list) else step]
    return target


def types_of(root: Schema, key: str) -> set[str]:
    """The types that a parameter may have. Empty if the schema does not say, or is unsound."""
    try:
        waiting, seen, types = [root["properties"][key]], set(), set[str]()
        while waiting:
            schema = waiting.pop()
            if (reference := schema.get("$ref")) and reference not in seen:
                seen.add(reference)
                waiting.append(referred(root, reference))
            waiting += (each for how in ("anyOf", "oneOf", "allOf") for each in schema.get(how, ()))
            named = schema.get("type", ())
            types.update([named] if isinstance(named, str) else named)
            if any(
                isinstance(each, str) for each in (schema.get("const"), *schema.get("enum", ()))
            ):
                types.add("string")
    except (LookupError, TypeError, AttributeError, ValueError):
        return set()
    return types
