"""Models as tables and JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from antiphon.cli.terminal import one_line
from antiphon.library.file_names import parameter_count
from antiphon.library.hub.offers import Offer, recommended
from antiphon.library.listing import LocalModel
from antiphon.library.room import Room, room_for

Facts = dict[str, Any]

_FITS = {Room.FITS: "yes", Room.TIGHT: "tight", Room.TOO_LARGE: "no"}
_MOST_VALUE_CHARACTERS = 100


def facts(model: LocalModel, memory_bytes: int) -> Facts:
    header = model.header
    return {
        "name": model.name,
        "path": str(model.path),
        "size_bytes": model.size_bytes,
        "error": model.problem and str(model.problem),
        "architecture": header and header.architecture,
        "parameters": header and header.parameters,
        "quantization": model.quant or None,
        "trained_context": header and header.trained_tokens,
        "source": model.source.value,
        "fits": header and _FITS[room_for(model.loaded_bytes, memory_bytes)],
        "projector": model.projector and str(model.projector),
    }


def print_json(value: object) -> None:
    """JSON has no NaN or infinity, which a header may hold, so those become text."""
    print(json.dumps(json.loads(json.dumps(value), parse_constant=str), indent=2))


def print_models(models: Sequence[Facts]) -> None:
    titles = ("NAME", "ARCHITECTURE", "PARAMETERS", "QUANT", "SIZE", "CONTEXT", "SOURCE", "FITS")
    rows = [
        (
            model["name"],
            model["architecture"] or "-",
            parameter_count(model["parameters"] or 0) or "-",
            model["quantization"] or "-",
            _size(model["size_bytes"]),
            model["trained_context"] or "-",
            model["source"],
            model["error"] or model["fits"],
        )
        for model in models
    ]
    _print_table([titles, *rows])


def print_offers(offers: Sequence[Offer], memory_bytes: int) -> None:
    best = recommended(offers, memory_bytes)
    rows = [
        (
            offer.quant or "-",
            _size(offer.size_bytes),
            _FITS[room_for(offer.size_bytes, memory_bytes)],
            offer.choice if offer.parts else "converted from safetensors",
            "recommended" if offer == best else "",
        )
        for offer in offers
    ]
    _print_table([("QUANT", "SIZE", "FITS", "FILE", ""), *rows])


def print_details(model: Facts, metadata: Mapping[str, object]) -> None:
    _print_table([(key, value) for key, value in model.items() if value and key != "error"])
    if metadata:
        print()
        _print_table([(key, _shortened(str(value))) for key, value in metadata.items()])


def _print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_VALUE_CHARACTERS else f"{text[:_MOST_VALUE_CHARACTERS]}…"


def _size(size: int) -> str:
    return f"{size / 2**30:.1f} GB" if size >= 2**30 else f"{size / 2**20:.0f} MB"
