"""Applying, saving and deleting presets."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from antiphon.core.chat import ChatSettings
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.presets import Presets
from antiphon.ui.chat.fields import Choice
from antiphon.ui.controls import column, icon_button, row
from antiphon.ui.notice import Notice
from antiphon.ui.theme import Theme


class PresetForm(QWidget):
    """Whatever it overwrites can be had back from its notice."""

    def __init__(self, chat: OpenChat, presets: Presets, theme: Theme) -> None:
        super().__init__()
        self._chat = chat
        self._presets = presets
        self._last_name = chat.settings.preset_name
        self.box = Choice(self.tr("Preset"))
        self.box.setPlaceholderText(self.tr("Custom"))
        self.box.chosen.connect(self._apply)
        self.save_button = icon_button(
            theme.icon("floppy-disk"), self.tr("Save as a preset"), self._ask_name
        )
        self.delete_button = icon_button(
            theme.icon("trash"), self.tr("Delete this preset"), self._delete
        )
        self.name_field = QLineEdit(maxLength=60)
        self.name_field.setPlaceholderText(self.tr("Name the preset, then press Enter"))
        self.name_field.setAccessibleName(self.tr("Name of the preset"))
        self.name_field.returnPressed.connect(self._save)
        self.notice = Notice(theme)
        choice = row(self.box, self.save_button, self.delete_button, grow=self.box)
        self.setLayout(column(choice, self.name_field, self.notice))
        self.name_field.hide()
        presets.changed.connect(self._refresh)
        chat.changed.connect(self._select)
        presets.refresh()
        self._refresh()

    def _refresh(self) -> None:
        named = [(name, name) for name in self._presets.by_name]
        self.box.offer([(self.tr("Model defaults"), ""), *named], None)
        self._select()

    def _select(self) -> None:
        self.box.select(self._matching(self._chat.settings))
        self.delete_button.setEnabled(self.box.currentIndex() > 0)

    def _matching(self, settings: ChatSettings) -> str | None:
        name = settings.preset_name
        is_known = not name or name in self._presets.by_name
        return name if is_known and self._presets.applied(name, settings) == settings else None

    def _apply(self, name: str) -> None:
        before, self._last_name = self._chat.settings, name
        self._chat.set_settings(self._presets.applied(name, before))
        if self._matching(before) is None:
            undo = partial(self._chat.set_settings, before)
            self.notice.show_note(self.tr("Settings replaced."), self.tr("Undo"), undo)

    def _ask_name(self) -> None:
        if self.name_field.isVisible():
            self._save()
            return
        self.name_field.setText(self._last_name)
        self.name_field.selectAll()
        self.name_field.show()
        self.name_field.setFocus()

    def _save(self) -> None:
        self.box.setFocus()
        self.name_field.hide()
        if name := self.name_field.text().strip():
            self._offer_back(name, self.tr("Preset replaced."))
            self._last_name = name
            self._presets.save(name, self._chat.settings)
            self._chat.set_settings(replace(self._chat.settings, preset_name=name))

    def _delete(self) -> None:
        name = self._chat.settings.preset_name
        self._offer_back(name, self.tr("Preset deleted."))
        self._presets.delete(name)
        self._chat.set_settings(replace(self._chat.settings, preset_name=""))

    def _offer_back(self, name: str, words: str) -> None:
        if old := self._presets.by_name.get(name):
            undo = partial(self._presets.save, name, old.settings)
            self.notice.show_note(words, self.tr("Undo"), undo)
