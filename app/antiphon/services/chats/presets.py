"""Named chat settings."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import ChatSettings, Preset
from antiphon.services.archive import Archive
from antiphon.services.workers import Workers


class Presets(QObject):
    """A preset names no model, so that it can be tried on any."""

    changed = Signal()

    def __init__(self, archive: Archive, workers: Workers) -> None:
        super().__init__()
        self.by_name: dict[str, Preset] = {}
        self._archive = archive
        self._workers = workers
        archive.presets_changed.connect(self.refresh)

    def refresh(self) -> None:
        self._workers.spawn(self._load())

    def save(self, name: str, settings: ChatSettings) -> None:
        self._archive.save_preset(
            Preset(name, replace(settings, preset_name=name, model_path=None))
        )

    def delete(self, name: str) -> None:
        self._archive.delete_preset(name)

    def applied(self, name: str, settings: ChatSettings) -> ChatSettings:
        """No name stands for the defaults."""
        chosen = self.by_name[name].settings if name else ChatSettings()
        return replace(chosen, preset_name=name, model_path=settings.model_path)

    async def _load(self) -> None:
        self.by_name = {preset.name: preset for preset in await self._archive.presets()}
        self.changed.emit()
