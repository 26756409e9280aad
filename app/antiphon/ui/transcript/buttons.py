"""Where the painted buttons are. Being geometry, not links, they cannot be forged by a reply."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from antiphon.core.chat import Role
from antiphon.ui.transcript.actions import VERSION_STEPS, Action
from antiphon.ui.transcript.entry import is_streaming
from antiphon.ui.transcript.formats import SMALL_EMS
from antiphon.ui.transcript.page import Place, Placed
from antiphon.ui.transcript.rows import Kind
from antiphon.ui.transcript.thumbnails import thumbnail_area

WHOLE_ROW = {
    Kind.FOLD: Action.TOGGLE_REASONING,
    Kind.SHOW_MORE: Action.SHOW_MORE,
    Kind.CHIP: Action.OPEN_ATTACHMENT,
}
_WHEN_NARROW = (Action.COPY, Action.REGENERATE)


class Button(NamedTuple):
    place: Place
    # None is the "2 / 3" between the version arrows.
    action: Action | None
    area: QRectF
    enabled: bool = True


def version_text(placed: Placed) -> str:
    return f"{placed.section.entry.version} / {placed.section.entry.versions}"


def buttons_of(placed: Placed, box: QRectF, actions: dict[Action, bool]) -> Iterator[Button]:
    """`box` is the row's text, as wide as the row may be."""
    look, kind = placed.row.look, placed.row.kind
    size = look.button_size
    if kind in WHOLE_ROW:
        yield Button(placed.place, WHOLE_ROW[kind], box.adjusted(0, -4, 0, 4))
    elif thumbnail := placed.row.thumbnail:
        yield Button(
            placed.place, Action.OPEN_ATTACHMENT, thumbnail_area(placed.row, thumbnail, box)
        )
    elif kind is Kind.CODE_TITLE:
        area = QRectF(box.right() - size - 4, box.center().y() - size / 2, size, size)
        yield Button(placed.place, Action.COPY_CODE, area)
    elif kind is Kind.ACTIONS and not is_streaming(placed.section.entry.message):
        yield from _action_bar(placed, box, actions)


def _action_bar(placed: Placed, box: QRectF, actions: dict[Action, bool]) -> Iterator[Button]:
    look, size = placed.row.look, placed.row.look.button_size
    label = QFontMetricsF(look.font(SMALL_EMS)).horizontalAdvance(version_text(placed)) + 2
    versions: list[Action | None] = []
    if Action.NEXT_VERSION in actions:
        versions = [Action.PREVIOUS_VERSION, None, Action.NEXT_VERSION]
    others = [action for action in actions if action not in VERSION_STEPS]
    if look.is_narrow(box.width()):
        others = [action for action in others if action in _WHEN_NARROW] + [Action.MENU]
    # The version arrows are always there, so they keep to the edge that the message does.
    is_users = placed.section.entry.message.role is Role.USER
    bar = [*others, *versions] if is_users else [*versions, *others]
    widths = [size if action else label for action in bar]
    overhang = look.px(0.35)
    left = box.right() - sum(widths) if is_users else box.left() - overhang
    for action, width in zip(bar, widths, strict=True):
        area = QRectF(round(left), round(box.bottom() - size), width, size)
        yield Button(placed.place, action, area, actions.get(action, True) if action else False)
        left += width
