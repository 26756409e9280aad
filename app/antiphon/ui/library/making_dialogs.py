"""Asking what to import or quantize. The work then shows among the downloads."""

import os

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from antiphon.library.importer import QUANTS
from antiphon.library.listing import LocalModel
from antiphon.library.orders import Order, Task
from antiphon.library.shrinking import smaller_quants
from antiphon.services.library.library import Library
from antiphon.ui.dialogs import FormDialog, ask_for_path, choice_box
from antiphon.ui.figures import byte_size
from antiphon.ui.library.words import button
from antiphon.ui.plain_text import plain_label


class ImportDialog(FormDialog):
    def __init__(self, parent: QWidget, library: Library) -> None:
        super().__init__(
            parent,
            QCoreApplication.translate("ImportDialog", "Import safetensors"),
            QCoreApplication.translate("ImportDialog", "Import"),
        )
        self.accept_button.setEnabled(False)
        self.source = QLineEdit()
        self.source.setAccessibleName(self.tr("Repository or folder"))
        self.source.setPlaceholderText(self.tr("OWNER/NAME on Hugging Face, or a folder"))
        self.source.setMinimumWidth(300)
        self.source.textChanged.connect(
            lambda text: self.accept_button.setEnabled(bool(text.strip()))
        )
        self.quant = choice_box({quant: quant for quant in QUANTS}, "Q8_0")
        self.browse_button = button(self.tr("Folder…"), self._browse)
        place = QWidget()
        row = QHBoxLayout(place)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.source, 1)
        row.addWidget(self.browse_button)
        self.add_field(
            self.tr("Source"), place, self.tr("Llama and Mistral checkpoints can be converted.")
        )
        self.add_field(
            self.tr("Quantization"), self.quant, self.tr("Fewer bits: smaller, and less exact.")
        )
        self.source.setFocus()
        self.accepted.connect(lambda: library.queue.add(self._order()))

    def _browse(self) -> None:
        title = self.tr("Choose the folder with config.json")
        ask_for_path(self, title, "", lambda folder: self.source.setText(str(folder)))

    def _order(self) -> Order:
        source = os.path.expanduser(self.source.text().strip())  # noqa: PTH111
        return Order(Task.IMPORT, source, self.quant.currentData())


class QuantizeDialog(FormDialog):
    def __init__(self, parent: QWidget, library: Library, model: LocalModel) -> None:
        super().__init__(
            parent,
            QCoreApplication.translate("QuantizeDialog", "Quantize a model"),
            QCoreApplication.translate("QuantizeDialog", "Quantize"),
        )
        sizes = smaller_quants(model.header) if model.header else {}
        caption = self.tr("{quant}, about {size}")
        self.quant = choice_box(
            {quant: caption.format(quant=quant, size=byte_size(n)) for quant, n in sizes.items()},
            "Q4_K_M" if "Q4_K_M" in sizes else next(iter(sizes), ""),
        )
        self.accept_button.setEnabled(bool(sizes))
        self.form.addRow(self.tr("Model"), plain_label(model.name))
        self.add_field(self.tr("Quantization"), self.quant, self._hint(model, bool(sizes)))
        self.accepted.connect(
            lambda: library.queue.add(
                Order(Task.QUANTIZE, str(model.path), self.quant.currentData())
            )
        )

    def _hint(self, model: LocalModel, can_shrink: bool) -> str:
        if not can_shrink:
            return self.tr("This model is already as small as Antiphon can make it.")
        if "Q" in model.quant:
            return self.tr(
                "The original is kept. It is already quantized, so the copy will be less exact "
                "than one made from F16."
            )
        return self.tr("The original is kept.")
