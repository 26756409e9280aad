"""The dialog for core/settings.py."""

import math
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from antiphon.core.settings import Appearance, Language
from antiphon.services.preferences import Preferences
from antiphon.ui.dialogs import FormDialog, OptionalNumber, choice_box

_TIMEOUT_RANGE_S = (1, 86_400)
_IDLE_RANGE_MINUTES = (1, 10_000)
_DISK_CACHE_RANGE_MB = (1, 10_000_000)


def appearance_captions() -> dict[str, str]:
    return {
        Appearance.SYSTEM: QCoreApplication.translate("Settings", "Same as the system"),
        Appearance.LIGHT: QCoreApplication.translate("Settings", "Light"),
        Appearance.DARK: QCoreApplication.translate("Settings", "Dark"),
    }


class SettingsDialog(FormDialog):
    def __init__(
        self, parent: QWidget, preferences: Preferences, open_api: Callable[[], None]
    ) -> None:
        super().__init__(parent, self.tr("Settings"), self.tr("Save"))
        self._preferences = preferences
        settings = preferences.settings
        self.appearance = choice_box(appearance_captions(), settings.appearance)
        # Each in its own language, for whoever cannot read the present one.
        languages = (self.tr("Same as the system"), "English", "简体中文")
        self.language = choice_box(dict(zip(Language, languages, strict=True)), settings.language)
        self.prefill_ahead = QCheckBox(self.tr("Read the chat while I type"))
        self.prefill_ahead.setChecked(settings.prefill_ahead)
        self.disk_cache = OptionalNumber(
            min(settings.disk_cache_mb, _DISK_CACHE_RANGE_MB[1]) or None,
            _DISK_CACHE_RANGE_MB,
            self.tr("Off"),
        )
        self.disk_cache.setSuffix(" MB")
        self.disk_cache.setSingleStep(512)
        minutes = settings.unload_idle_minutes
        whole = None if minutes is None else math.ceil(min(minutes, _IDLE_RANGE_MINUTES[1]))
        self.unload_idle = OptionalNumber(whole, _IDLE_RANGE_MINUTES, self.tr("Never"))
        self.unload_idle.setSuffix(self.tr(" min"))
        self.wait_timeout = self._timeout(settings.wait_timeout_s)
        self.run_timeout = self._timeout(settings.run_timeout_s)
        self.add_field(self.tr("Appearance"), self.appearance)
        self.add_field(self.tr("Language"), self.language, self.tr("Changes at the next start."))
        self.add_field(
            self.tr("Prefill ahead"),
            self.prefill_ahead,
            self.tr("Replies start sooner. Paused on battery power."),
        )
        self.add_field(
            self.tr("Disk cache"), self.disk_cache, self.tr("Lets long chats resume at once.")
        )
        self.add_field(self.tr("Unload an idle model after"), self.unload_idle)
        self.add_field(self.tr("Longest wait for a turn"), self.wait_timeout)
        self.add_field(
            self.tr("Longest time for a reply"),
            self.run_timeout,
            self.tr("A reply that times out can be continued."),
        )
        self.api_button = QPushButton(self.tr("Local API…"), autoDefault=False)
        self.api_button.clicked.connect(self.accept)
        self.api_button.clicked.connect(lambda: open_api())
        self.add_field(self.tr("Editors and scripts"), self.api_button)
        self.accepted.connect(self._save)

    def _timeout(self, seconds: float | None) -> OptionalNumber:
        whole = None if seconds is None else min(math.ceil(seconds), _TIMEOUT_RANGE_S[1])
        field = OptionalNumber(whole, _TIMEOUT_RANGE_S, self.tr("No limit"))
        field.setSuffix(self.tr(" s"))
        field.setSingleStep(30)
        return field

    def _save(self) -> None:
        self._preferences.update(
            appearance=Appearance(self.appearance.currentData()),
            language=Language(self.language.currentData()),
            prefill_ahead=self.prefill_ahead.isChecked(),
            disk_cache_mb=self.disk_cache.number() or 0,
            unload_idle_minutes=self.unload_idle.number(),
            wait_timeout_s=self.wait_timeout.number(),
            run_timeout_s=self.run_timeout.number(),
        )
