"""What the dashboard shows, as tables in one CSV or JSON file."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from antiphon.services.telemetry import Telemetry, wall_time
from antiphon.services.telemetry_figures import all_figures
from antiphon.services.telemetry_history import Sample
from antiphon.services.telemetry_memory import MachineUse
from antiphon.services.telemetry_rows import SequenceRow
from antiphon.storage.exports.parts import format_of
from antiphon.storage.exports.spreadsheet import csv_bytes
from antiphon.storage.user_files import writing

Record = dict[str, object]
Tables = dict[str, list[Record]]
TitleOf = Callable[[str], str]


def tables_of(
    telemetry: Telemetry, machine: MachineUse, rows: Iterable[SequenceRow], title_of: TitleOf
) -> Tables:
    return {
        "figures": [
            {"name": figure.name, "of": str(key), "value": value, "meaning": figure.meaning}
            for figure in all_figures(telemetry, machine)
            for key, value in figure.values.items()
        ],
        "sequences": [_sequence(row, title_of) for row in rows],
        "steps": list(_shares(telemetry, title_of)),
        "samples": [_sample(sample) for sample in telemetry.history.recent()],
        "events": [
            {
                "time": _time(event.at),
                "model": event.model.stem,
                "kind": event.kind,
                "title": title_of(event.owner),
                "cells": event.cells,
                "other": event.other and title_of(event.other),
                "to_disk": event.to_disk,
            }
            for event in telemetry.events
        ],
    }


def write_tables(tables: Tables, target: Path) -> None:
    """Blocking. The suffix picks the format."""
    if format_of(target, (".csv", ".json")) == ".csv":
        content = csv_bytes(_stacked(tables))
    else:
        content = json.dumps(tables, ensure_ascii=False, indent=1).encode()
    with writing(target) as partial:
        partial.write_bytes(content)


def _stacked(tables: Tables) -> Iterator[Iterable[object]]:
    for name, records in tables.items():
        columns = list(dict.fromkeys(column for record in records for column in record))
        yield [name]
        yield columns
        yield from ([record.get(column) for column in columns] for record in records)
        yield []


def _sequence(row: SequenceRow, title_of: TitleOf) -> Record:
    stats = row.stats
    return {
        "title": title_of(stats.owner),
        "model": row.model and row.model.stem,
        "sequence_id": stats.sequence_id,
        "state": stats.state or "idle",
        "waiting_for": stats.waiting_for,
        "keep_warm": stats.keep_warm,
        "own_cells": stats.own_cells,
        "shared_cells": stats.shared_cells,
        "bytes": stats.size_bytes,
        "kv": row.place,
        "tokens_per_s": stats.tokens_per_s,
        "first_token_s": stats.first_token_s,
        "last_use": _time(stats.last_used_at) if stats.last_used_at else None,
    }


def _shares(telemetry: Telemetry, title_of: TitleOf) -> Iterator[Record]:
    first = telemetry.totals.steps - len(telemetry.steps) + 1
    for number, step in enumerate(telemetry.steps, first):
        whole = {"step": number, "time": _time(step.started_at), "seconds": step.duration_s}
        for share in step.shares:
            yield whole | {
                "model": step.model.stem,
                "title": title_of(share.owner),
                "decode_tokens": share.decode_tokens,
                "prefill_tokens": share.prefill_tokens,
                "draft_tokens": share.draft_tokens,
                "accepted_tokens": share.accepted_tokens,
            }


def _sample(sample: Sample) -> Record:
    record: Record = {
        "time": _time(sample.start),
        "seconds": sample.end - sample.start,
        "prefilled_per_s": sample.prefilled_per_s,
        "generated_per_s": sample.generated_per_s,
        "queued": sample.queued,
        "process_bytes": sample.process_bytes,
    }
    spreads = {"step": sample.step_s, "wait": sample.wait_s, "request": sample.request_s}
    for name, spread in spreads.items():
        record[f"{name}_median_s"], record[f"{name}_p95_s"] = spread or (None, None)
    return record | {f"pool_use {model.stem}": use for model, use in sample.pool_use.items()}


def _time(moment: float) -> str:
    return wall_time(moment).isoformat(timespec="milliseconds")
