"""One model on this computer: what it is, and what can be done with it."""

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout

from antiphon.library.listing import LocalModel
from antiphon.library.room import needed_bytes
from antiphon.services.library.library import Library
from antiphon.ui.dialogs import FormDialog, present
from antiphon.ui.figures import byte_size
from antiphon.ui.library.making_dialogs import QuantizeDialog
from antiphon.ui.library.metadata_table import MetadataTable
from antiphon.ui.library.words import button
from antiphon.ui.models.loader import ModelLoader
from antiphon.ui.notice import problem_text
from antiphon.ui.plain_text import ElidedLabel, plain_label, plain_tooltip
from antiphon.ui.theme import Theme, set_role

_WIDTH = 320


class Details(QFrame):
    use_requested = Signal(object)  # Path

    def __init__(self, theme: Theme, library: Library, loader: ModelLoader) -> None:
        super().__init__()
        set_role(self, "card")
        self.setFixedWidth(_WIDTH)
        self._library, self._loaded = library, loader.choice.models
        self._model: LocalModel
        self.name, self.place = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.facts = plain_label(wrap=True)
        self.use_button = button(
            self.tr("Use this model"), lambda: self.use_requested.emit(self._model.path), "primary"
        )
        self.options_button = button(
            self.tr("Load options…"),
            lambda: loader.open_options(self._model.path).accepted.connect(self.window().hide),
        )
        self.quantize_button = button(
            self.tr("Quantize…"), lambda: present(QuantizeDialog(self, library, self._model))
        )
        self.remove_button = button(
            self.tr("Remove…"), lambda: library.workers.spawn(self._ask(self._model)), "danger"
        )
        self.metadata = MetadataTable(theme)
        self._lay_out()

    def show_model(self, model: LocalModel | None) -> None:
        self.setVisible(model is not None)
        if model is None:
            return
        self._model = model
        for label, text in ((self.name, model.name), (self.place, str(model.path))):
            label.setText(text)
            label.setToolTip(plain_tooltip(text))
        self.facts.setText(problem_text(model.problem) if model.problem else self._facts(model))
        set_role(self.facts, "danger" if model.problem else "")
        for needing_model in (self.use_button, self.options_button, self.quantize_button):
            needing_model.setEnabled(model.header is not None)
        self.metadata.show_header(model.header)

    def _lay_out(self) -> None:
        buttons = QGridLayout()
        buttons.addWidget(self.use_button, 0, 0, 1, 2)
        buttons.addWidget(self.options_button, 1, 0)
        buttons.addWidget(self.quantize_button, 1, 1)
        buttons.addWidget(button(self.tr("Show in folder"), self._show_in_folder), 2, 0)
        buttons.addWidget(self.remove_button, 2, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 12, 14, 12)
        for label in (self.name, self.place, self.facts):
            column.addWidget(label)
        column.addSpacing(4)
        column.addLayout(buttons)
        column.addSpacing(4)
        column.addWidget(self.metadata, 1)

    def _facts(self, model: LocalModel) -> str:
        size = byte_size(needed_bytes(model.loaded_bytes))
        facts = [self.tr("Needs roughly {size} of memory.").format(size=size)]
        if model.path in self._loaded.loaded:
            facts = [self.tr("Loaded now.")]
        if len(model.files) > 1:
            facts.append(self.tr("Split into {count} files.").format(count=len(model.files)))
        if model.projector:
            facts.append(self.tr("Sees pictures."))
        return " ".join(facts)

    def _show_in_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._model.path.parent))

    async def _ask(self, model: LocalModel) -> None:
        local = self._library.local
        if files := await local.files_to_trash(model):
            caption = self.tr("Move to the trash")
            text = "\n".join(
                [self.tr("These files will go to the trash:"), *(file.name for file in files)]
            )
        else:
            caption = self.tr("Forget")
            text = self.tr(
                "{name} is not Antiphon's own, so its file is kept. It only leaves this list."
            ).format(name=model.name)
        dialog = FormDialog(self, self.tr("Remove a model"), caption)
        dialog.form.addRow(plain_label(text, wrap=True))
        dialog.accepted.connect(lambda: self._library.workers.spawn(local.remove(model)))
        present(dialog)
