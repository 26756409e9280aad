"""The sidebar's rows: pinned chats, folders, then the rest by age."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, time, timedelta
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication

from antiphon.core.chat import GroupKind
from antiphon.services.chat_list import Entry
from antiphon.ui.rows import Row

_GROUP_ICONS = {GroupKind.COMPARE: "columns", GroupKind.QUESTIONS: "list-bullets"}


class FolderKey(NamedTuple):
    name: str


class Section(Enum):
    PINNED = auto()
    FOLDERS = auto()
    BY_AGE = auto()


def untitled() -> str:
    return QCoreApplication.translate("Sidebar", "New chat")


def title_of(entry: Entry) -> str:
    """A chat gets its title from its first message, and until then goes by its draft."""
    if title := entry.title or " ".join(entry.opening.split()):
        return title
    if entry.group is None:
        return untitled()
    if entry.group.kind == GroupKind.COMPARE:
        return QCoreApplication.translate("Sidebar", "New comparison")
    return QCoreApplication.translate("Sidebar", "New questions")


def outline(
    entries: Iterable[Entry], collapsed: Collection[str], open_colors: Mapping[str, int]
) -> list[Row]:
    pinned: list[Row] = []
    folders: dict[str, list[Row]] = defaultdict(list)
    ages = _ages()
    by_age: list[list[Row]] = [[] for _ in ages]
    for entry in entries:
        nested = bool(entry.folder) and not entry.pinned
        title, color = title_of(entry), open_colors.get(entry.key)
        # An open chat has its tab's dot in the icon's place, so titles line up.
        chat_icon = "" if color is not None else "chat-circle" if entry.title else "pencil-simple"
        icon = _GROUP_ICONS[entry.group.kind] if entry.group else chat_icon
        row = Row(entry.key, title, icon=icon, color_index=color, is_nested=nested)
        if entry.pinned:
            pinned.append(row)
        elif entry.folder:
            folders[entry.folder].append(row)
        else:
            age = next(age for age, (_, since) in enumerate(ages) if entry.updated_at >= since)
            by_age[age].append(row)
    filed: list[Row] = []
    for name in sorted(folders, key=str.casefold):
        icon = "folder" if name in collapsed else "folder-open"
        filed.append(Row(FolderKey(name), name, trailing=f"{len(folders[name]):,}", icon=icon))
        filed += [] if name in collapsed else folders[name]
    sections = [
        (Section.PINNED, QCoreApplication.translate("Sidebar", "Pinned"), pinned),
        (Section.FOLDERS, QCoreApplication.translate("Sidebar", "Folders"), filed),
        *((Section.BY_AGE, age[0], aged) for age, aged in zip(ages, by_age, strict=True)),
    ]
    rows: list[Row] = []
    for key, heading, section in sections:
        if section:
            rows += [Row(key, heading, is_heading=True), *section]
    return rows


def _ages() -> list[tuple[str, float]]:
    def days_ago(days: int) -> float:
        return datetime.combine(datetime.now() - timedelta(days), time()).timestamp()

    return [
        (QCoreApplication.translate("Sidebar", "Today"), days_ago(0)),
        (QCoreApplication.translate("Sidebar", "Yesterday"), days_ago(1)),
        (QCoreApplication.translate("Sidebar", "Last 7 days"), days_ago(7)),
        (QCoreApplication.translate("Sidebar", "Last 30 days"), days_ago(30)),
        (QCoreApplication.translate("Sidebar", "Older"), float("-inf")),
    ]
