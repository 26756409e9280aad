"""Saving or removing the Hugging Face token. A saved one is never shown."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from antiphon.core.errors import AntiphonError
from antiphon.services.library.library import Library
from antiphon.ui.dialogs import FormDialog
from antiphon.ui.library.words import button
from antiphon.ui.notice import Notice
from antiphon.ui.theme import Theme


class TokenDialog(FormDialog):
    def __init__(self, parent: QWidget, theme: Theme, library: Library, has_token: bool) -> None:
        super().__init__(
            parent,
            QCoreApplication.translate("TokenDialog", "Hugging Face token"),
            QCoreApplication.translate("TokenDialog", "Save"),
        )
        self.accept_button.setEnabled(False)
        self._library = library
        self.token = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.token.setPlaceholderText(self.tr("One is saved") if has_token else "hf_…")
        self.token.textChanged.connect(lambda text: self.accept_button.setEnabled(bool(text)))
        self.remove_button = button(self.tr("Remove the saved token"), lambda: self._save(""))
        self.notice = Notice(theme)
        hint = self.tr(
            "Gated and private models need one with read access. It is kept in the system's "
            "keyring, and sent only to Hugging Face."
        )
        self.add_field(self.tr("Access token"), self.token, hint)
        self.form.addRow("", self.remove_button)
        self.form.setRowVisible(self.remove_button, has_token)
        self.form.addRow(self.notice)
        self.token.setFocus()

    def accept(self) -> None:
        self._save(self.token.text())

    def _save(self, token: str) -> None:
        async def save() -> None:
            try:
                await self._library.hub.save_token(token)
            except AntiphonError as error:
                self.notice.show_problem(error.problem)
            else:
                self.done(QDialog.DialogCode.Accepted)

        saving = self._library.workers.spawn(save())
        self.rejected.connect(saving.cancel)
