"""A model's metadata. Choosing a row shows its whole value, ready to copy."""

from collections.abc import Mapping

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QPlainTextEdit

from antiphon.library.gguf_layout import Scalar
from antiphon.library.header import ModelHeader
from antiphon.ui.dialogs import FormDialog, present
from antiphon.ui.library.table import Cell, Table, TableRow
from antiphon.ui.theme import Theme

_MOST_CELL_CHARACTERS = 300
_MOST_SHOWN_CHARACTERS = 200_000


class MetadataTable(Table):
    def __init__(self, theme: Theme) -> None:
        title = QCoreApplication.translate("MetadataTable", "Metadata")
        super().__init__(theme, title, [title, ""], wide_column=1)
        self._metadata: Mapping[str, Scalar] = {}
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.chosen.connect(self._show_whole)

    def show_header(self, header: ModelHeader | None) -> None:
        self._metadata = header.metadata if header else {}
        self.show_rows([_row(key, value) for key, value in self._metadata.items()])
        self.horizontalHeader().setVisible(header is not None)
        self.clearSelection()

    def _show_whole(self) -> None:
        if isinstance(key := self.current_key(), str):
            text = QPlainTextEdit(readOnly=True)
            text.setAccessibleName(key)
            text.setPlainText(str(self._metadata[key])[:_MOST_SHOWN_CHARACTERS])
            text.setMinimumWidth(560)
            dialog = FormDialog(self, key)
            dialog.form.addRow(text)
            present(dialog)


def _row(key: str, value: Scalar) -> TableRow:
    text = f"{value:.7g}" if isinstance(value, float) else str(value)[:_MOST_CELL_CHARACTERS]
    short_key = (key.partition(".")[2] or key).removeprefix("ggml.")
    return TableRow(key, [Cell(short_key, color="muted"), Cell(text)])
