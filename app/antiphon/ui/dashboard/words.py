"""States, events and measures in plain words."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication

from antiphon.core.report import DecodeStep, EventKind, PoolEvent, SequenceStats
from antiphon.core.request import RequestState, WaitReason
from antiphon.services.telemetry import wall_time
from antiphon.ui.figures import byte_size

NOTHING = "—"


def size_text(size: int | None) -> str:
    return unknown() if size is None else byte_size(size)


def unknown() -> str:
    return QCoreApplication.translate("Dashboard", "unknown")


def percent(part: float | None) -> str:
    return NOTHING if part is None else f"{part:.0%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    if seconds < 1:
        return QCoreApplication.translate("Dashboard", "{ms:.0f} ms").format(ms=seconds * 1e3)
    return QCoreApplication.translate("Dashboard", "{seconds:,.1f} s").format(seconds=seconds)


def clock_time(moment: float) -> str:
    return f"{wall_time(moment):%H:%M:%S}"


def part_text(used: str, total: str) -> str:
    pattern = QCoreApplication.translate("Dashboard", "{used} of {total}")
    return pattern.format(used=used, total=total)


def cells_text(used: int, total: int) -> str:
    pattern = QCoreApplication.translate("Dashboard", "{used:,} of {total:,} cells")
    return pattern.format(used=used, total=total)


def ids_text(held: int, total: int) -> str:
    pattern = QCoreApplication.translate("Dashboard", "{held} of {total} IDs")
    return pattern.format(held=held, total=total)


def speed_text(tokens_per_s: float) -> str:
    return QCoreApplication.translate("Dashboard", "{speed:,.1f} tok/s").format(speed=tokens_per_s)


def step_text(step: DecodeStep) -> str:
    pattern = QCoreApplication.translate("Dashboard", "batch of {tabs} · {time}")
    return pattern.format(tabs=len(step.shares), time=duration(step.duration_s))


def no_model() -> str:
    return QCoreApplication.translate("Dashboard", "No model is loaded.")


def state_text(sequence: SequenceStats) -> str:
    if sequence.state == RequestState.PAUSED:
        return QCoreApplication.translate("Dashboard", "Paused for room")
    match sequence.waiting_for or sequence.state:
        case WaitReason.NO_SEQUENCE:
            return QCoreApplication.translate("Dashboard", "Waiting for a sequence ID")
        case WaitReason.NO_ROOM:
            return QCoreApplication.translate("Dashboard", "Waiting for room")
        case WaitReason.SHARED_PREFIX:
            return QCoreApplication.translate("Dashboard", "Waiting for a shared prefix")
        case WaitReason.RESTORING:
            return QCoreApplication.translate("Dashboard", "Restoring from disk")
        case WaitReason.ENCODING_PICTURE:
            return QCoreApplication.translate("Dashboard", "Encoding a picture")
        case RequestState.PENDING:
            return QCoreApplication.translate("Dashboard", "Waiting")
        case RequestState.PREFILLING:
            return QCoreApplication.translate("Dashboard", "Reading")
        case RequestState.GENERATING:
            return QCoreApplication.translate("Dashboard", "Writing")
    if sequence.keep_warm:
        return QCoreApplication.translate("Dashboard", "Kept warm")
    return QCoreApplication.translate("Dashboard", "Idle")


def event_text(event: PoolEvent, title_of: Callable[[str], str]) -> str:
    other = event.other and title_of(event.other)
    return _event_pattern(event).format(title=title_of(event.owner), cells=event.cells, other=other)


def _event_pattern(event: PoolEvent) -> str:
    match event.kind:
        case EventKind.EVICTED if event.other and event.to_disk:
            return QCoreApplication.translate(
                "Dashboard",
                "Evicted ‘{title}’ to disk ({cells:,} cells) to make room for ‘{other}’",
            )
        case EventKind.EVICTED if event.other:
            return QCoreApplication.translate(
                "Dashboard", "Dropped ‘{title}’ ({cells:,} cells) to make room for ‘{other}’"
            )
        case EventKind.EVICTED if event.to_disk:
            return QCoreApplication.translate(
                "Dashboard", "Evicted ‘{title}’ to disk ({cells:,} cells)"
            )
        case EventKind.EVICTED:
            return QCoreApplication.translate("Dashboard", "Dropped ‘{title}’ ({cells:,} cells)")
        case EventKind.GAVE_UP_ID if event.to_disk:
            return QCoreApplication.translate(
                "Dashboard",
                "Moved ‘{title}’ to disk ({cells:,} cells) to give its sequence ID to ‘{other}’",
            )
        case EventKind.GAVE_UP_ID:
            return QCoreApplication.translate(
                "Dashboard", "Gave the sequence ID of ‘{title}’ ({cells:,} cells) to ‘{other}’"
            )
        case EventKind.PAUSED:
            return QCoreApplication.translate(
                "Dashboard", "Paused ‘{title}’ ({cells:,} cells) to make room for ‘{other}’"
            )
        case EventKind.RESUMED:
            return QCoreApplication.translate("Dashboard", "Resumed ‘{title}’")
        case EventKind.RESTORED:
            return QCoreApplication.translate(
                "Dashboard", "Restored ‘{title}’ from disk ({cells:,} cells)"
            )
        case EventKind.SHARED:
            return QCoreApplication.translate(
                "Dashboard", "‘{title}’ shares {cells:,} cells with ‘{other}’"
            )
        case EventKind.SAVED:
            return QCoreApplication.translate(
                "Dashboard", "Saved ‘{title}’ to disk ({cells:,} cells); it stays in the pool"
            )
