"""GBNF for a JSON schema. llama.cpp's converter writes only JSON, and ignores bounds."""

import json
from collections.abc import Iterable
from typing import Any

from antiphon.engine.grammar import gbnf
from antiphon.engine.grammar.gbnf import literal
from antiphon.engine.grammar.notations import JSON, Notation
from antiphon.engine.grammar.schemas import Schema, referred

# What comes of reading a schema that is not one.
UNSOUND = (LookupError, TypeError, AttributeError, ValueError, ArithmeticError, RecursionError)

# References can make a short schema unfold without end.
_MOST_STEPS = 50_000
_TYPES = ["object", "array", "string", "number", "boolean", "null"]
_DATE = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_TIME = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(Z|[+-]([01]\d|2[0-3]):[0-5]\d)"
_FORMATS = {
    "date": _DATE,
    "time": _TIME,
    "date-time": f"{_DATE}T{_TIME}",
    "uuid": "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
}


class SchemaRules:
    """The rules for one schema. Their names all start with `name`."""

    def __init__(self, name: str, root: Schema) -> None:
        self._rules: dict[str, str] = {}
        self._name = name
        self._root = root
        self._steps = 0
        self._shared: dict[tuple[str, Notation], str] = {}

    @property
    def lines(self) -> list[str]:
        return [f"{name} ::= {body}" for name, body in self._rules.items()]

    def answer(self) -> str:
        return self._value(self._root, JSON)

    def arguments(self, notation: Notation) -> str:
        schema = self._merged(self._root)
        if ways := schema.get("anyOf") or schema.get("oneOf"):
            objects = (self._merged({"allOf": [schema, way]}) for way in ways)
            return self._either(self._object(each, notation) for each in objects)
        return self._rule(self._object({"properties": {}, **schema}, notation))

    def _value(self, schema: Any, notation: Notation) -> str:
        if not schema or schema is True:
            return self._once("any", notation, {"type": _TYPES})
        if reference := schema.get("$ref"):
            return self._once(reference, notation, referred(self._root, reference))
        schema = self._merged(schema)
        if "const" in schema or "enum" in schema:
            values = [schema["const"]] if "const" in schema else schema["enum"]
            return self._either(self._constant(value, notation) for value in values)
        if ways := schema.get("anyOf") or schema.get("oneOf"):
            rest = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf")}
            merged = (way if "$ref" in way else {"allOf": [rest, way]} for way in ways)
            return self._either(self._value(way, notation) for way in merged)
        types = schema.get("type") or ("object" if "properties" in schema else _TYPES)
        types = [types] if isinstance(types, str) else types
        return self._either(self._of_type(each, schema, notation) for each in types)

    def _of_type(self, kind: str, schema: Schema, notation: Notation) -> str:
        inner = notation.inner or notation
        match kind:
            case "object":
                return self._object(schema, inner)
            case "array":
                return self._array(schema, inner)
            case "string":
                return self._string(schema, notation)
            case "integer" | "number":
                return gbnf.number(schema, whole=kind == "integer")
            case "boolean":
                return '"true" | "false"'
            case "null":
                return '"null"'
        raise ValueError(f"{kind} is not a type")

    def _object(self, schema: Schema, notation: Notation) -> str:
        before, between, after = map(literal, notation.member)
        comma, required = literal(notation.comma), dict.fromkeys(schema.get("required", ()))
        # In the schema's order, since a model may be meant to reason in one and answer in the next.
        described = schema.get("properties", {})
        properties = {key: described.get(key) for key in (*described, *required)}
        others = schema.get("additionalProperties", "properties" not in schema)
        # The members still to come: when none has been written, and when one has.
        first = rest = '""'
        if others is not False and not properties:
            value = self._value(others, notation)
            key = f"({JSON.character})" if notation is JSON else "[0-9A-Za-z_-]"
            member = self._rule(f"{before} {key}+ {between} {value} {after}")
            first = f"({member} ({comma} {member})*)?"
        for key, each in reversed(properties.items()):
            name = literal(notation.escape(key))
            member = f"{before} {name} {between} {self._value(each, notation)} {after} {rest}"
            member = self._rule(member)
            first = self._either([member] if key in required else [member, first])
            rest = self._either([f"{comma} {member}", *(() if key in required else (rest,))])
        return f"{literal(notation.braces[0])} {first} {literal(notation.braces[1])}"

    def _array(self, schema: Schema, notation: Notation) -> str:
        comma, items = literal(notation.comma), schema.get("prefixItems", schema.get("items"))
        if isinstance(items, list):
            return '"[" ' + f" {comma} ".join(self._value(i, notation) for i in items) + ' "]"'
        least, most = schema.get("minItems", 0), schema.get("maxItems")
        if most == 0:
            return '"[]"'
        item = self._value(items, notation)
        more = self._rule(f"{comma} {item}") + gbnf.count(max(least - 1, 0), most and most - 1)
        return f'"[" ({item} {more}){"" if least else "?"} "]"'

    def _string(self, schema: Schema, notation: Notation) -> str:
        pattern = schema.get("pattern") or _FORMATS.get(schema.get("format", ""))
        if not (text := pattern and gbnf.from_pattern(pattern)):
            most = schema.get("maxLength")
            units = [notation.character, *([notation.sequence] if most is None else [])]
            text = self._either(units) + gbnf.count(schema.get("minLength", 0), most)
        return f"{literal(notation.quote)} {text} {literal(notation.quote)}"

    def _constant(self, value: Any, notation: Notation) -> str:
        if isinstance(value, str):
            return literal(notation.quote + notation.escape(value) + notation.quote)
        if isinstance(value, list):
            items = [{"const": item} for item in value]
            return self._of_type("array", {"prefixItems": items}, notation)
        if isinstance(value, dict):
            fixed = {key: {"const": item} for key, item in value.items()}
            return self._of_type("object", {"properties": fixed, "required": fixed}, notation)
        return literal(json.dumps(value))

    def _merged(self, schema: Schema) -> Schema:
        """With its reference and its `allOf` taken in."""
        parts = [*schema.get("allOf", ())]
        if "$ref" in schema:
            parts.append(referred(self._root, schema["$ref"]))
        merged = {key: value for key, value in schema.items() if key not in ("allOf", "$ref")}
        for part in map(self._merged, parts):
            self._spend()
            both = {key: (merged[key], part[key]) for key in merged.keys() & part.keys()}
            merged |= part
            if "properties" in both:
                merged["properties"] = both["properties"][0] | both["properties"][1]
            if "required" in both:
                merged["required"] = [*both["required"][0], *both["required"][1]]
        return merged

    def _once(self, key: str, notation: Notation, schema: Any) -> str:
        """Named before it is written, since it may hold itself."""
        if (key, notation) not in self._shared:
            name = self._shared[key, notation] = self._rule("")
            self._rules[name] = self._value(schema, notation)
        return self._shared[key, notation]

    def _either(self, alternatives: Iterable[str]) -> str:
        if not (body := " | ".join(alternatives)):
            raise ValueError("a list of choices is empty")
        return self._rule(body)

    def _rule(self, body: str) -> str:
        self._spend()
        name = f"{self._name}-{len(self._rules)}"
        self._rules[name] = body
        return name

    def _spend(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise ValueError("it is too large")
