"""The sidebar's rows: pinned chats, folders, then the rest by age."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, time, timedelta
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication

from antiphon.core.chat import GroupKind
from antiphon.services.chat_list import Entry
from antiphon.ui.rows import Row

_GROUP_ICONS = {GroupKind.COMPARE: "columns", GroupKind.QUESTIONS: "list-bullets"}


class FolderKey(NamedTuple):
    name: str


def untitled() -> str:
    return QCoreApplication.translate("Sidebar", "New chat")


def outline(
    entries: Iterable[Entry], collapsed: Collection[str], open_colors: Mapping[str, int]
) -> list[Row]:
    pinned: list[Row] = []
    folders: dict[str, list[Row]] = defaultdict(list)
    ages = _ages()
    by_age: list[list[Row]] = [[] for _ in ages]
    for entry in entries:
        nested = bool(entry.folder) and not entry.pinned
        title, color = entry.title or untitled(), open_colors.get(entry.key)
        # An open chat has its tab's dot in the icon's place, so titles line up.
        chat_icon = "chat-circle" if color is None else ""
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
        (QCoreApplication.translate("Sidebar", "Pinned"), pinned),
        (QCoreApplication.translate("Sidebar", "Folders"), filed),
        *zip((heading for heading, _ in ages), by_age, strict=True),
    ]
    rows: list[Row] = []
    for heading, section in sections:
        if section:
            rows += [Row((heading, None), heading, is_heading=True), *section]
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
