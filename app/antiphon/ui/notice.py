"""Errors and notes shown in place, with a button for the remedy."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QPushButton, QToolButton

from antiphon.core.errors import Fix, Problem
from antiphon.ui.plain_text import plain_caption, plain_label
from antiphon.ui.theme import Theme, set_role

PROBLEM_CONTEXT = "Problem"
_LEAST_TEXT_WIDTH = 280
# The icon, the dismiss button and the gaps.
_CHROME_WIDTH = 84


def problem_text(problem: Problem) -> str:
    patterns = filter(None, (problem.cause, problem.remedy))
    translated = (QCoreApplication.translate(PROBLEM_CONTEXT, pattern) for pattern in patterns)
    return " ".join(translated).format_map(problem.values)


def fix_caption(fix: Fix) -> str:
    return {
        Fix.CHOOSE_MODEL: QCoreApplication.translate("Notice", "Choose a model…"),
        Fix.CHOOSE_TEMPLATE: QCoreApplication.translate("Notice", "Choose a template…"),
        Fix.LOAD_OPTIONS: QCoreApplication.translate("Notice", "Load options…"),
        Fix.LARGER_POOL: QCoreApplication.translate("Notice", "Use a larger pool"),
        Fix.EDIT_SAMPLING: QCoreApplication.translate("Notice", "Edit sampling"),
    }[fix]


class Notice(QFrame):
    """Hidden until it has something to say, and again once its button is pressed."""

    # (Problem): the button for the problem's Fix was pressed.
    fix_requested = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._action: Callable[[], object] | None = None
        self._icon = QToolButton()
        self._icon.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._icon.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._icon.setAccessibleName(self.tr("Notice"))
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = QPushButton()
        self.button.clicked.connect(self._act)
        self.dismiss_button = QToolButton()
        self.dismiss_button.setIcon(theme.icon("x"))
        self.dismiss_button.setAccessibleName(self.tr("Dismiss"))
        self.dismiss_button.clicked.connect(self.hide)
        # A click leaves the focus where it was, since the notice is about to go.
        for button in (self.button, self.dismiss_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._body = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._body.addWidget(self.label, 1)
        self._body.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignLeft)
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 6, 6, 6)
        row.setSpacing(4)
        row.addWidget(self._icon)
        row.addLayout(self._body, 1)
        row.addWidget(self.dismiss_button)
        self.hide()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._place_button()

    def text(self) -> str:
        return self.label.text()

    def show_problem(self, problem: Problem) -> None:
        caption = fix_caption(problem.fix) if problem.fix else ""
        self.show_error(problem_text(problem), caption, lambda: self.fix_requested.emit(problem))

    def show_error(
        self, text: str, caption: str = "", action: Callable[[], object] | None = None
    ) -> None:
        self._icon.setIcon(self._theme.icon("warning-circle", "danger"))
        self._show("error", text, caption, action)

    def show_note(
        self, text: str, caption: str = "", action: Callable[[], object] | None = None
    ) -> None:
        self._icon.setIcon(self._theme.icon("info", "accent"))
        self._show("note", text, caption, action)

    def _show(
        self, role: str, text: str, caption: str, action: Callable[[], object] | None
    ) -> None:
        set_role(self, role)
        self.label.setText(text)
        self.button.setText(plain_caption(caption))
        self.button.setVisible(bool(caption))
        self._action = action
        self.show()
        self._place_button()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _place_button(self) -> None:
        """Beside the text where that leaves it room, and otherwise below."""
        wanted = min(self.fontMetrics().horizontalAdvance(self.text()), _LEAST_TEXT_WIDTH)
        fits = self.width() >= wanted + self.button.sizeHint().width() + _CHROME_WIDTH
        way = QBoxLayout.Direction
        self._body.setDirection(way.LeftToRight if fits else way.TopToBottom)

    def _act(self) -> None:
        self.hide()
        if self._action:
            self._action()
