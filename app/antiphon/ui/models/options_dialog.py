"""How one model is loaded."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from antiphon.core.errors import AntiphonError
from antiphon.core.model import KvType, LoadMode, LoadOptions, ModelInfo
from antiphon.services.live_estimate import LiveEstimate
from antiphon.services.model_choice import ModelChoice
from antiphon.ui.dialogs import FormDialog, OptionalNumber, choice_box
from antiphon.ui.models.adapter_list import AdapterList
from antiphon.ui.models.file_choice import ProjectorBox, TemplateBox
from antiphon.ui.models.fit_card import FitCard
from antiphon.ui.models.placement_words import placement_name
from antiphon.ui.notice import Notice, problem_text
from antiphon.ui.plain_text import ElidedLabel, plain_label
from antiphon.ui.theme import Theme

# A number out of range is refused with the range, not corrected in silence.
_ANY_COUNT = (1, 999_999_999)
_GPU_LAYERS_RANGE = (0, 999)
_FLASH_ATTENTION = {"None": None, "True": True, "False": False}


class OptionsDialog(FormDialog):
    def __init__(self, parent: QWidget, theme: Theme, choice: ModelChoice, model: Path) -> None:
        info = choice.models.loaded.get(model)
        super().__init__(
            parent, self.tr("Load options"), self.tr("Reload") if info else self.tr("Load")
        )
        self._model = model
        self._saved = options = choice.options_tried(model)
        self.notice = Notice(theme)
        self.fit = FitCard()
        self.template = TemplateBox(options.chat_template, self.notice)
        self.pictures = ProjectorBox(options, model.parent)
        self.adapters = AdapterList(theme, options.adapters, model.parent)
        self._make_numbers(options)
        self._make_choices(options)
        self._make_switches(options)
        self._lay_out(info)
        self._live = LiveEstimate(choice.models, choice.workers, model)
        self._live.estimated.connect(self.fit.show_estimate)
        self._live.failed.connect(self.fit.show_problem)
        for number in (self.pool_cells, self.sequences, self.threads, self.gpu_layers):
            number.valueChanged.connect(self._estimate)
        for box in (self.kv_type, self.flash_attention):
            box.currentIndexChanged.connect(self._estimate)
        self.pictures.changed.connect(self._estimate)
        self.adapters.changed.connect(self._estimate)
        self.finished.connect(self._live.close)
        self.accepted.connect(lambda: choice.reload(model, self.options()))
        self._estimate()

    def options(self) -> LoadOptions:
        return replace(
            self._saved,
            pool_cells=self.pool_cells.number(),
            sequences=self.sequences.number(),
            threads=self.threads.number(),
            gpu_layers=self.gpu_layers.number(),
            past_trained_length=self.past_trained_length.isChecked(),
            chat_template=self.template.currentData(),
            pictures=bool(self.pictures.currentData()),
            projector=self.pictures.projector,
            kv_type=KvType(self.kv_type.currentData()),
            flash_attention=_FLASH_ATTENTION[self.flash_attention.currentData()],
            load_mode=LoadMode(self.load_mode.currentData()),
            adapters=self.adapters.adapters(),
            load_anyway=self.load_anyway.isChecked(),
        )

    def accept(self) -> None:
        try:
            self.options().check()
        except AntiphonError as error:
            self.notice.show_error(problem_text(error.problem))
        else:
            super().accept()

    def _make_numbers(self, options: LoadOptions) -> None:
        automatic = self.tr("Automatic")
        self.pool_cells = OptionalNumber(options.pool_cells, _ANY_COUNT, automatic)
        self.pool_cells.setSingleStep(1024)
        self.sequences = OptionalNumber(options.sequences, _ANY_COUNT, automatic)
        self.threads = OptionalNumber(options.threads, _ANY_COUNT, automatic)
        self.gpu_layers = OptionalNumber(
            options.gpu_layers, _GPU_LAYERS_RANGE, self.tr("As many as fit")
        )

    def _make_choices(self, options: LoadOptions) -> None:
        automatic = self.tr("Automatic")
        kinds = (
            self.tr("F16: best quality"),
            self.tr("Q8_0: about half the memory"),
            self.tr("Q4_0: smallest, least exact"),
        )
        self.kv_type = choice_box(dict(zip(KvType, kinds, strict=True)), options.kv_type)
        ways = (automatic, self.tr("On"), self.tr("Off"))
        self.flash_attention = choice_box(
            dict(zip(_FLASH_ATTENTION, ways, strict=True)), str(options.flash_attention)
        )
        modes = (
            automatic,
            self.tr("Map the file"),
            self.tr("Read into memory"),
            self.tr("Read and lock in memory"),
        )
        self.load_mode = choice_box(dict(zip(LoadMode, modes, strict=True)), options.load_mode)

    def _make_switches(self, options: LoadOptions) -> None:
        self.past_trained_length = QCheckBox(self.tr("Run past the trained length"))
        self.past_trained_length.setChecked(options.past_trained_length)
        self.load_anyway = QCheckBox(self.tr("Load anyway, even if it does not fit"))
        self.load_anyway.setChecked(options.load_anyway)

    def _lay_out(self, info: ModelInfo | None) -> None:
        self.form.setVerticalSpacing(8)
        self.add_field(
            self.tr("Context size (KV pool)"),
            self.pool_cells,
            self.tr("Tokens, for all tabs together."),
        )
        self.add_field(
            self.tr("Sequence IDs"), self.sequences, self.tr("How many tabs can reply at once.")
        )
        self.add_field(self.tr("KV cache type"), self.kv_type)
        self.add_field(self.tr("Flash attention"), self.flash_attention)
        self.add_field(self.tr("GPU layers"), self.gpu_layers)
        self.add_field(self.tr("Threads"), self.threads)
        self.add_field(self.tr("Load mode"), self.load_mode)
        self.add_field(self.tr("Chat template"), self.template)
        self.add_field(self.tr("See pictures"), self.pictures)
        tokens = info.trained_tokens if info else 0
        warning = self.tr("Beyond {tokens:,} tokens, replies get worse.").format(tokens=tokens)
        self.add_field("", self.past_trained_length, warning if tokens else "")
        side = QVBoxLayout()
        side.setSpacing(10)
        for widget in (self.fit, self.load_anyway, self.adapters):
            side.addWidget(widget)
        side.addStretch()
        both = QHBoxLayout()
        both.setSpacing(20)
        self.column.removeItem(self.form)
        both.addLayout(self.form, 1)
        both.addLayout(side)
        self.column.insertWidget(0, ElidedLabel(self._model.name, "heading"))
        self.column.insertWidget(1, plain_label(self._state(info), "muted"))
        self.column.insertSpacing(2, 6)
        self.column.insertLayout(3, both)
        self.column.insertWidget(4, self.notice)

    def _state(self, info: ModelInfo | None) -> str:
        if info is None:
            return self.tr("Not loaded")
        now = self.tr(
            "Loaded on {name}. Cells: {cells:,}. Sequence IDs: {ids}. Threads: {threads}."
        )
        return now.format(
            cells=info.shape.cells,
            ids=info.shape.sequences,
            threads=info.threads,
            name=placement_name(info.placement),
        )

    def _estimate(self) -> None:
        self.fit.show_working()
        self._live.follow(self.options())
