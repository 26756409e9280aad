"""Telling of a fault in the program, with what a bug report needs."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from antiphon.ui.dialogs import FormDialog
from antiphon.ui.plain_text import plain_label


class FailureDialog(FormDialog):
    def __init__(self, parent: QWidget, versions: str) -> None:
        super().__init__(parent, self.tr("Something went wrong"))
        advice = self.tr(
            "Antiphon met an error that it did not expect. You can go on, but restart it if "
            "anything looks wrong. These details are for a bug report, and hold no chat text."
        )
        self.details = QPlainTextEdit(versions, readOnly=True)
        self.details.setAccessibleName(self.tr("Diagnostics"))
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy_button = self.add_button(self.tr("Copy the diagnostics"))
        self.copy_button.clicked.connect(self._copy)
        self.form.addRow(plain_label(advice, wrap=True))
        self.form.addRow(self.details)
        self.resize(720, 440)

    def add(self, report: str) -> None:
        self.details.appendPlainText(f"\n{report}")
        self.show()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self.copy_button.setText(self.tr("Copied"))
