"""How one model is loaded."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from antiphon.core.errors import AntiphonError
from antiphon.core.model import LoadOptions
from antiphon.services.model_choice import ModelChoice
from antiphon.services.templates import builtin_templates, read_template
from antiphon.ui.dialogs import FormDialog, OptionalNumber, ask_for_path
from antiphon.ui.figures import byte_size
from antiphon.ui.notice import Notice, problem_text
from antiphon.ui.plain_text import ElidedLabel, plain_label
from antiphon.ui.theme import Theme

# A number out of range is refused with the range, not corrected in silence.
_ANY_COUNT = (1, 999_999_999)
_GPU_LAYERS_RANGE = (0, 999)
_FROM_FILE = -1


class OptionsDialog(FormDialog):
    def __init__(self, parent: QWidget, theme: Theme, choice: ModelChoice, model: Path) -> None:
        super().__init__(parent, self.tr("Load options"), self.tr("Load"))
        self._info = info = choice.models.loaded.get(model)
        options = choice.preferences.options_for(model)
        automatic = self.tr("Automatic")
        self.pool_cells = OptionalNumber(options.pool_cells, _ANY_COUNT, automatic)
        self.pool_cells.setSingleStep(1024)
        self.sequences = OptionalNumber(options.sequences, _ANY_COUNT, automatic)
        self.threads = OptionalNumber(options.threads, _ANY_COUNT, automatic)
        self.gpu_layers = OptionalNumber(options.gpu_layers, _GPU_LAYERS_RANGE, automatic)
        self.past_trained_length = QCheckBox(self.tr("Run past the trained length"))
        self.past_trained_length.setChecked(options.past_trained_length)
        self.template = QComboBox()
        self._list_templates(options.chat_template)
        self.notice = Notice(theme)
        self._lay_out(model)
        self._explain_pool()
        self.pool_cells.valueChanged.connect(self._explain_pool)
        self.template.activated.connect(self._template_chosen)
        self.accepted.connect(lambda: choice.reload(model, self.options()))
        if info:
            self.accept_button.setText(self.tr("Reload"))

    def options(self) -> LoadOptions:
        return LoadOptions(
            pool_cells=self.pool_cells.number(),
            sequences=self.sequences.number(),
            threads=self.threads.number(),
            gpu_layers=self.gpu_layers.number(),
            past_trained_length=self.past_trained_length.isChecked(),
            chat_template=self.template.currentData(),
        )

    def accept(self) -> None:
        try:
            self.options().check()
        except AntiphonError as error:
            self.notice.show_error(problem_text(error.problem))
        else:
            super().accept()

    def _lay_out(self, model: Path) -> None:
        self.form.addRow(ElidedLabel(model.name, "heading"))
        if info := self._info:
            now = self.tr(
                "Now: {cells:,} cells, {sequences} sequence IDs, {threads} threads, "
                "{layers} GPU layers."
            ).format(
                cells=info.shape.cells,
                sequences=info.shape.sequences,
                threads=info.threads,
                layers=info.placement.gpu_layers,
            )
            self.form.addRow(plain_label(now, "muted", wrap=True))
        self._pool_use = self.tr("Tokens, for all tabs together.")
        self._pool_hint = self.add_field(
            self.tr("Context size (KV pool)"), self.pool_cells, self._pool_use
        )
        self.add_field(
            self.tr("Sequence IDs"), self.sequences, self.tr("How many tabs can reply at once.")
        )
        self.add_field(self.tr("Threads"), self.threads)
        self.add_field(self.tr("GPU layers"), self.gpu_layers)
        self.add_field(self.tr("Chat template"), self.template)
        tokens = info.trained_tokens if info else 0
        warning = self.tr("Beyond {tokens:,} tokens, replies get worse.").format(tokens=tokens)
        self.add_field("", self.past_trained_length, warning if tokens else "")
        self.form.addRow(self.notice)

    def _explain_pool(self) -> None:
        if (info := self._info) and info.shape.bytes_per_cell:
            size = (self.pool_cells.number() or info.shape.cells) * info.shape.bytes_per_cell
            takes = self.tr("Takes {size}.").format(size=byte_size(size))
            self._pool_hint.setText(f"{self._pool_use} {takes}")

    def _list_templates(self, chosen: str | None) -> None:
        self.template.clear()
        self.template.addItem(self.tr("The model's own"), None)
        for name, source in builtin_templates().items():
            self.template.addItem(name, source)
        if chosen is not None and self.template.findData(chosen) < 0:
            self.template.addItem(self.tr("The one from your file"), chosen)
        self.template.addItem(self.tr("Choose a file…"), _FROM_FILE)
        self._last_template = 0 if chosen is None else self.template.findData(chosen)
        self.template.setCurrentIndex(self._last_template)

    def _template_chosen(self, index: int) -> None:
        if self.template.itemData(index) != _FROM_FILE:
            self._last_template = index
            return
        self.template.setCurrentIndex(self._last_template)
        filters = self.tr("Jinja templates (*.jinja *.j2 *.txt);;All files (*)")
        ask_for_path(self, self.tr("Choose a chat template"), filters, self._use_template_file)

    def _use_template_file(self, path: Path) -> None:
        try:
            self._list_templates(read_template(path))
        except AntiphonError as error:
            self.notice.show_problem(error.problem)
        else:
            self.notice.hide()
