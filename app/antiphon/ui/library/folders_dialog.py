"""The folders that are searched for models, besides those that Antiphon knows by itself."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QHBoxLayout, QWidget

from antiphon.services.library.model_list import ModelList
from antiphon.ui.dialogs import FormDialog, ask_for_path
from antiphon.ui.library.words import button
from antiphon.ui.plain_text import plain_label
from antiphon.ui.rows import Row, RowList
from antiphon.ui.theme import Theme

_ROWS = 4


class FoldersDialog(FormDialog):
    def __init__(self, parent: QWidget, theme: Theme, local: ModelList) -> None:
        super().__init__(parent, QCoreApplication.translate("FoldersDialog", "Model folders"))
        self._local = local
        self.rows = RowList(theme, self.tr("Added folders"))
        self.browse_button = button(
            self.tr("Add a folder…"),
            lambda: ask_for_path(self, self.tr("Add a folder of models"), "", local.add_folder),
        )
        self.drop_button = button(self.tr("Stop searching it"), self._drop)
        self.recall_button = button(self.tr("Show forgotten models again"), local.recall_forgotten)
        explanation = self.tr(
            "Antiphon finds the models of LM Studio, Ollama, Jan, GPT4All, llama.cpp and the "
            "Hugging Face cache by itself. It also searches any folders that you add, and changes "
            "nothing in them."
        )
        buttons = QHBoxLayout()
        for each in (self.browse_button, self.drop_button, self.recall_button):
            buttons.addWidget(each)
        buttons.setSpacing(6)
        buttons.addStretch()
        self.explanation = plain_label(explanation, "muted", wrap=True)
        self.form.addRow(self.explanation)
        self.form.addRow(self.rows)
        self.form.addRow(buttons)
        local.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        shelf = self._local.shelf
        self.rows.show_rows([Row(path, str(path), icon="folder") for path in sorted(shelf.folders)])
        if self.rows.rows and not self.rows.current_row():
            self.rows.select(self.rows.rows[0].key)
        self.rows.setFixedHeight(max(0, self.rows.sizeHintForRow(0)) * _ROWS)
        self.form.setRowVisible(self.rows, bool(shelf.folders))
        self.drop_button.setVisible(bool(shelf.folders))
        self.recall_button.setVisible(bool(shelf.forgotten))

    def _drop(self) -> None:
        if row := self.rows.current_row():
            self._local.drop_folder(Path(row.title))
