"""Wording and small widgets that the library's pages share."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QPushButton

from antiphon.library.places.found import Source
from antiphon.library.room import Room
from antiphon.library.starters import Starter
from antiphon.ui.figures import byte_size
from antiphon.ui.library.table import Cell
from antiphon.ui.theme import set_role


def button(caption: str, act: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(caption)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: act())
    set_role(made, role)
    return made


def room_cell(room: Room) -> Cell:
    return {
        Room.FITS: Cell(QCoreApplication.translate("Library", "Fits"), 1, "success"),
        Room.TIGHT: Cell(QCoreApplication.translate("Library", "Tight"), 2, "warning"),
        Room.TOO_LARGE: Cell(QCoreApplication.translate("Library", "Too large"), 3, "danger"),
    }[room]


def size_cell(size_bytes: int) -> Cell:
    return Cell(byte_size(size_bytes), size_bytes)


def source_name(source: Source) -> str:
    added = QCoreApplication.translate("Library", "Added folder")
    return added if source == Source.FOLDER else source.value


def token_count(tokens: int) -> str:
    return f"{round(tokens / 1024)}K" if tokens >= 1024 else str(tokens or "")


def starter_facts(starter: Starter) -> str:
    facts = [byte_size(starter.download_bytes), starter.license]
    if starter.is_demo:
        facts.insert(0, QCoreApplication.translate("Library", "Quick demo"))
    if starter.sees_pictures:
        facts.append(QCoreApplication.translate("Library", "Sees pictures"))
    return " · ".join(facts)
