"""The window's side of loading models: dialogs, errors and their remedies."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from antiphon.core.errors import Fix, Problem
from antiphon.services.model_choice import ModelChoice
from antiphon.ui.dialogs import ask_for_path, present
from antiphon.ui.models.options_dialog import OptionsDialog
from antiphon.ui.notice import Notice
from antiphon.ui.theme import Theme


class ModelLoader(QObject):
    def __init__(self, window: QWidget, theme: Theme, choice: ModelChoice) -> None:
        super().__init__(window)
        self.choice = choice
        self.notice = Notice(theme)
        self._window, self._theme = window, theme
        self._failed_model: Path | None = None
        choice.failed.connect(self._show_failure)
        choice.loaded.connect(self.notice.hide)
        self.notice.fix_requested.connect(lambda problem: self.fix(problem, self._failed_model))

    def load_at_start(self, asked_for: Path | None) -> None:
        last = self.choice.preferences.current_model
        if asked_for is None and last is not None and last in self.choice.models.crashed_with:
            text = self.tr(
                "Antiphon did not close normally last time, so {name} was not loaded again."
            )
            self.notice.show_note(
                text.format(name=last.name), self.tr("Load it"), lambda: self.choice.use(last)
            )
        elif model := asked_for or last:
            self.choice.use(model)

    def choose_file(self) -> None:
        self._ask_for_file(self.choice.use)

    def choose_file_and_options(self) -> None:
        self._ask_for_file(self.edit_options)

    def _ask_for_file(self, then: Callable[[Path], object]) -> None:
        current = self.choice.preferences.current_model
        ask_for_path(
            self._window,
            self.tr("Choose a model"),
            self.tr("GGUF models (*.gguf *.GGUF);;All files (*)"),
            then,
            start=current.parent if current else None,
        )

    def open_options(self, model: Path) -> OptionsDialog:
        dialog = OptionsDialog(self._window, self._theme, self.choice, model)
        present(dialog)
        return dialog

    def edit_options(self, model: Path | None = None, *, at_template: bool = False) -> None:
        if model := model or self.choice.preferences.current_model:
            dialog = self.open_options(model)
            (dialog.template if at_template else dialog.pool_cells).setFocus()
        else:
            self.choose_file()

    def fix(self, problem: Problem, model: Path | None) -> None:
        model = model or self.choice.preferences.current_model
        if problem.fix == Fix.CHOOSE_MODEL or model is None:
            self.choose_file()
        elif problem.fix == Fix.LARGER_POOL:
            self.choice.enlarge_pool(model, int(problem.values.get("needed", 0)))
        else:
            self.edit_options(model, at_template=problem.fix == Fix.CHOOSE_TEMPLATE)

    def _show_failure(self, problem: Problem, model: Path | None) -> None:
        self._failed_model = model
        self.notice.show_problem(problem)
