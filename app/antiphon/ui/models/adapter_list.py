"""A model's LoRA adapters, each with its scale."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QHBoxLayout,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from antiphon.core.model import ADAPTER_SCALE_RANGE, Adapter
from antiphon.ui.dialogs import ask_for_path
from antiphon.ui.plain_text import ElidedLabel, plain_tooltip
from antiphon.ui.theme import Theme


class AdapterRow(QWidget):
    def __init__(self, theme: Theme, adapter: Adapter) -> None:
        super().__init__()
        name = ElidedLabel(adapter.path.name)
        name.setToolTip(plain_tooltip(str(adapter.path)))
        self.scale = QDoubleSpinBox()
        self.scale.setRange(*ADAPTER_SCALE_RANGE)
        self.scale.setSingleStep(0.1)
        self.scale.setValue(adapter.scale)
        self.scale.setPrefix("× ")
        self.scale.setAccessibleName(self.tr("Scale of {name}").format(name=adapter.path.name))
        self.remove_button = QToolButton()
        self.remove_button.setIcon(theme.icon("x"))
        self.remove_button.setAccessibleName(
            self.tr("Remove {name}").format(name=adapter.path.name)
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(name, 1)
        row.addWidget(self.scale)
        row.addWidget(self.remove_button)


class AdapterList(QWidget):
    changed = Signal()

    def __init__(self, theme: Theme, adapters: Sequence[Adapter], folder: Path) -> None:
        super().__init__()
        self._theme, self._folder = theme, folder
        self.rows: dict[Path, AdapterRow] = {}
        self.add_button = QPushButton(self.tr("Add a LoRA adapter…"), autoDefault=False)
        self.add_button.clicked.connect(self._browse)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self.add_button, alignment=Qt.AlignmentFlag.AlignLeft)
        for adapter in adapters:
            self._add(adapter)

    def adapters(self) -> tuple[Adapter, ...]:
        return tuple(Adapter(path, row.scale.value()) for path, row in self.rows.items())

    def _browse(self) -> None:
        title, filters = self.tr("Choose a LoRA adapter"), self.tr("GGUF files (*.gguf *.GGUF)")
        ask_for_path(
            self, title, filters, lambda path: self._add(Adapter(path)), start=self._folder
        )

    def _add(self, adapter: Adapter) -> None:
        if adapter.path not in self.rows:
            row = self.rows[adapter.path] = AdapterRow(self._theme, adapter)
            row.scale.valueChanged.connect(self.changed)
            row.remove_button.clicked.connect(lambda: self._remove(adapter.path))
            self._column.insertWidget(self._column.count() - 1, row)
            self.changed.emit()

    def _remove(self, path: Path) -> None:
        self.add_button.setFocus()
        self.rows.pop(path).deleteLater()
        self.changed.emit()
