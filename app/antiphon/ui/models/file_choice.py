"""Choices that end in “Choose a file…”: the chat template, and the projector."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from antiphon.core.errors import AntiphonError
from antiphon.core.model import LoadOptions
from antiphon.services.templates import builtin_templates, read_template
from antiphon.ui.dialogs import ask_for_path
from antiphon.ui.notice import Notice

_LETTERS = 20


class FileChoice(QComboBox):
    changed = Signal()

    def __init__(self, choices: dict[str, object]) -> None:
        """`choices` maps captions to values."""
        super().__init__()
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(_LETTERS)
        for caption, value in choices.items():
            self.addItem(caption, value)
        self.addItem(self.tr("Choose a file…"))
        self._usual, self._chosen = len(choices), 0
        self.activated.connect(self._follow)

    def choose(self, value: object, caption: str) -> None:
        """The caption is for a value that is not one of the usual ones."""
        values = [self.itemData(index) for index in range(self._usual)]
        if value not in values:
            if self.count() == self._usual + 1:
                self.insertItem(self._usual, "")
            self.setItemText(self._usual, caption)
            self.setItemData(self._usual, value)
        self._follow([*values, value].index(value))

    def browse(self) -> None:
        raise NotImplementedError

    def _follow(self, index: int) -> None:
        if index == self.count() - 1:
            self.browse()
        else:
            self._chosen = index
        self.setCurrentIndex(self._chosen)
        self.changed.emit()


class TemplateBox(FileChoice):
    def __init__(self, chosen: str | None, notice: Notice) -> None:
        super().__init__({self.tr("The model's own"): None, **builtin_templates()})
        self._notice = notice
        self.choose(chosen, self.tr("The one from your file"))

    def browse(self) -> None:
        filters = self.tr("Jinja templates (*.jinja *.j2 *.txt);;All files (*)")
        ask_for_path(self.window(), self.tr("Choose a chat template"), filters, self._use_file)

    def _use_file(self, path: Path) -> None:
        try:
            self.choose(read_template(path), path.name)
        except AntiphonError as error:
            self._notice.show_problem(error.problem)
        else:
            self._notice.hide()


class ProjectorBox(FileChoice):
    def __init__(self, options: LoadOptions, folder: Path) -> None:
        super().__init__({self.tr("If the model has a projector"): True, self.tr("Off"): False})
        self._folder = folder
        if options.pictures and options.projector:
            self._use_file(options.projector)
        else:
            self.choose(options.pictures, "")

    @property
    def projector(self) -> Path | None:
        return Path(chosen) if isinstance(chosen := self.currentData(), str) else None

    def browse(self) -> None:
        title, filters = self.tr("Choose a projector"), self.tr("GGUF files (*.gguf *.GGUF)")
        ask_for_path(self.window(), title, filters, self._use_file, start=self._folder)

    def _use_file(self, path: Path) -> None:
        self.choose(str(path), path.name)
