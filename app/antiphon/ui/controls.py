"""Buttons, rows and columns, as the panes use them."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFont, QIcon
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QHBoxLayout,
    QMenu,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme


def icon_button(icon: QIcon, name: str, action: Callable[[], object] | None = None) -> QToolButton:
    """A click leaves the keyboard where it was, which is usually the composer."""
    button = QToolButton()
    button.setIcon(icon)
    button.setAccessibleName(name)
    button.setToolTip(plain_tooltip(name))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        button.clicked.connect(lambda: action())
    return button


def pop_up_above(menu: QMenu, button: QWidget) -> None:
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(button.mapToGlobal(QPoint(0, -menu.sizeHint().height())))


def row(*parts: QWidget | QBoxLayout, grow: QWidget | None = None, spacing: int = 4) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, grow, spacing)


def column(
    *parts: QWidget | QBoxLayout, grow: QWidget | None = None, spacing: int = 4
) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, grow, spacing)


def zoomed_font(theme: Theme) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * theme.zoom)
    return font


def _filled(
    layout: QBoxLayout, parts: tuple[QWidget | QBoxLayout, ...], grow: QWidget | None, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part)
    return layout
