"""The settings as they are now."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from antiphon.core.model import LoadOptions
from antiphon.core.settings import Settings
from antiphon.services.archive import Archive

RECENT_MODELS = 8


class Preferences(QObject):
    changed = Signal(object)  # Settings

    def __init__(self, settings: Settings, archive: Archive) -> None:
        super().__init__()
        self.settings = settings
        self._archive = archive

    @property
    def current_model(self) -> Path | None:
        return next(iter(self.settings.recent_models), None)

    def options_for(self, model: Path) -> LoadOptions:
        return self.settings.load_options.get(model, LoadOptions())

    def update(self, **changes: Any) -> None:
        settings = replace(self.settings, **changes)
        if settings != self.settings:
            self.settings = settings
            self._archive.save_settings(settings)
            self.changed.emit(settings)

    def make_current(self, model: Path) -> None:
        others = (path for path in self.settings.recent_models if path != model)
        self.update(recent_models=(model, *others)[:RECENT_MODELS])

    def remember_options(self, model: Path, options: LoadOptions) -> None:
        if options != self.options_for(model):
            self.update(load_options={**self.settings.load_options, model: options})
