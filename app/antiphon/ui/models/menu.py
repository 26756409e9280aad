"""The Model menu, which the model's button at the top shows too."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from antiphon.core.model import POOL_CELLS_RANGE
from antiphon.core.model_names import short_name
from antiphon.ui.models.loader import ModelLoader
from antiphon.ui.plain_text import plain_caption, plain_tooltip
from antiphon.ui.theme import Theme


class ModelMenu(QMenu):
    def __init__(
        self, parent: QWidget, theme: Theme, loader: ModelLoader, library: list[QAction]
    ) -> None:
        super().__init__(parent)
        self.setTitle(self.tr("&Model"))
        self.setToolTipsVisible(True)
        self._theme, self._loader, self._choice = theme, loader, loader.choice
        self._listed: list[QAction] = []
        self._top = self.addSeparator()
        self.addActions(library)
        self.addAction(
            self.tr("Open a model file…"), QKeySequence.StandardKey.Open, loader.choose_file
        )
        self.addAction(self.tr("Open a model file with options…"), loader.choose_file_and_options)
        self._bottom = self.addSeparator()
        self.aboutToShow.connect(self._list_models)

    def _list_models(self) -> None:
        for action in self._listed:
            self.removeAction(action)
            action.deleteLater()
        self._listed.clear()
        choice, loaded = self._choice, self._choice.models.loaded
        current = choice.preferences.current_model
        for path in dict.fromkeys([*choice.preferences.settings.recent_models, *loaded]):
            caption = self.tr("{name} (loaded)") if path in loaded else "{name}"
            action = self._add(
                caption.format(name=short_name(path)), partial(choice.use, path), self._top
            )
            action.setToolTip(plain_tooltip(str(path)))
            if path == current:
                action.setIcon(self._theme.icon("check", "accent"))
        for path in dict.fromkeys(filter(None, [current, *loaded])):
            caption = self.tr("Load options for {name}…").format(name=short_name(path))
            self._add(caption, partial(self._loader.edit_options, path))
        for path, info in loaded.items():
            if info.shape.bytes_per_cell and info.shape.cells < POOL_CELLS_RANGE[1]:
                caption = self.tr("Use a larger pool for {name}").format(name=short_name(path))
                self._add(caption, partial(choice.enlarge_pool, path))
        for path in loaded:
            self._add(
                self.tr("Unload {name}").format(name=short_name(path)), partial(choice.unload, path)
            )
        if choice.job or choice.waiting:
            self._add(self.tr("Cancel loading"), choice.cancel)

    def _add(self, text: str, act: Callable[[], object], before: QAction | None = None) -> QAction:
        action = self.addAction(plain_caption(text), lambda: act())
        if before:
            self.insertAction(before, action)
        self._listed.append(action)
        return action
