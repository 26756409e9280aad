"""Dialogs that never block: `exec()` inside a coroutine would stall the other tasks."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSpinBox,
    QToolButton,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from antiphon.ui.icons import glyph_icon
from antiphon.ui.plain_text import plain_label
from antiphon.ui.theme import set_role

_Button = QDialogButtonBox.StandardButton
_FILE_TYPE = re.compile(r"\.[A-Za-z]{2,4}")
_FILE_TYPE_COLUMN = 2
_FILE_DIALOG_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus",
    "listModeButton": "squares-four",
    "detailModeButton": "list",
}


def present(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def ask_for_path(
    parent: QWidget,
    title: str,
    filters: str,
    then: Callable[[Path], object],
    *,
    start: Path | None = None,
    saving: bool = False,
) -> None:
    """With no `filters`, asks for a folder. `start` is the file to suggest when `saving`."""
    dialog = QFileDialog(parent, title, str(start or Path.home()), filters)

    def choose() -> None:
        path = Path(dialog.selectedFiles()[0])
        # Qt adds no suffix to a name with a dot in it, such as "notes v1.2".
        if saving and not _FILE_TYPE.fullmatch(path.suffix):
            path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
            if path.exists():
                # Only the dialog asks before replacing a file, and it has not seen this name.
                ask_for_path(parent, title, filters, then, start=path, saving=True)
                return
        then(path)

    if saving and start:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
        for name in dialog.nameFilters():
            if start.suffix in _suffixes(name):
                dialog.selectNameFilter(name)
        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(_suffixes(name)[0]))
    else:
        mode = QFileDialog.FileMode
        dialog.setFileMode(mode.ExistingFile if filters else mode.Directory)
    dialog.accepted.connect(choose)
    _restyle_fallback(dialog)
    present(dialog)


def ask_for_files(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: then(list(map(Path, names))))
    _restyle_fallback(dialog)
    present(dialog)


def _suffixes(filters: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", filters)


def _restyle_fallback(dialog: QFileDialog) -> None:
    """Where the desktop offers no file dialog, Qt's own is cramped and has black arrows."""
    palette = dialog.palette()
    inks = {True: palette.text().color().name(), False: palette.mid().color().name()}
    for button in dialog.findChildren(QToolButton):
        if glyph := _FILE_DIALOG_ICONS.get(button.objectName()):
            button.setIcon(glyph_icon(glyph, inks.__getitem__))
    for files in dialog.findChildren(QTreeView):
        files.hideColumn(_FILE_TYPE_COLUMN)
        files.setColumnWidth(0, 340)
        files.setColumnWidth(1, 100)
    dialog.resize(800, 480)


class FormDialog(QDialog):
    """Without an `accept_caption` there is nothing to decide, and it has only OK."""

    def __init__(self, parent: QWidget, title: str, accept_caption: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        self.form.setHorizontalSpacing(16)
        self.form.setVerticalSpacing(12)
        self.buttons = buttons = QDialogButtonBox(_Button.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accept_button = buttons.button(_Button.Ok)
        if accept_caption:
            self.accept_button.setText(accept_caption)
            buttons.addButton(_Button.Cancel)
        set_role(self.accept_button, "primary")
        self.column = column = QVBoxLayout(self)
        column.setContentsMargins(20, 18, 20, 16)
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetMinimumSize)
        column.addStrut(460)
        column.addLayout(self.form)
        column.addSpacing(10)
        self._footer = QHBoxLayout()
        self._footer.addWidget(buttons, 1)
        column.addLayout(self._footer)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            # A layout's minimum size leaves out the lines that a label wraps onto.
            needed = self.column.totalMinimumHeightForWidth(self.width())
            self.resize(self.width(), max(self.height(), needed))
        return handled

    def add_button(self, caption: str) -> QPushButton:
        """At the bottom left, for an action that leaves the dialog open."""
        button = QPushButton(caption, autoDefault=False)
        self._footer.insertWidget(self._footer.count() - 1, button)
        return button

    def add_field(self, label: str, field: QWidget, hint: str = "") -> QLabel:
        """Gives the label that holds the hint."""
        field.setAccessibleName(label or field.property("text"))
        field.setAccessibleDescription(hint)
        field.setMinimumWidth(300)
        explanation, caption = plain_label(hint, "muted", wrap=True), plain_label(label)
        caption.setBuddy(field)
        column = QVBoxLayout()
        column.setSpacing(3)
        column.addWidget(field)
        column.addWidget(explanation)
        self.form.addRow(caption, column)
        explanation.setVisible(bool(hint))
        caption.setFixedHeight(field.sizeHint().height())
        return explanation


def confirm_loss(
    parent: QWidget, title: str, words: str, caption: str, then: Callable[[], object]
) -> None:
    """For what cannot be undone, so Enter cancels."""
    dialog = FormDialog(parent, title, caption)
    dialog.form.addRow(plain_label(words, wrap=True))
    dialog.accepted.connect(then)
    cancel = dialog.buttons.button(_Button.Cancel)
    cancel.setDefault(True)
    cancel.setFocus()
    present(dialog)


class OptionalNumber(QSpinBox):
    """One step below the range stands for None. Typing over that caption starts a number."""

    def __init__(self, number: int | None, limits: tuple[int, int], none_caption: str) -> None:
        super().__init__()
        self.setRange(limits[0] - 1, limits[1])
        self.setSpecialValueText(none_caption)
        self.setCorrectionMode(QAbstractSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setValue(self.minimum() if number is None else number)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        # Later, since a click places the cursor after this.
        QTimer.singleShot(0, self, self._select_caption)

    def _select_caption(self) -> None:
        if self.text() == self.specialValueText():
            self.selectAll()

    def number(self) -> int | None:
        return None if self.value() == self.minimum() else self.value()


def choice_box(choices: dict[str, str], current: str) -> QComboBox:
    """`choices` maps values to captions."""
    box = QComboBox()
    for value, caption in choices.items():
        box.addItem(caption, str(value))
    box.setCurrentIndex(box.findData(str(current)))
    return box
