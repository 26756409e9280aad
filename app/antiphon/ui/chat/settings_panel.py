"""A chat's own settings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QScrollArea, QWidget

from antiphon.core.chat import ChatSettings
from antiphon.core.model_names import short_name
from antiphon.core.sampling import USUAL_SAMPLING
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.ui.chat.fields import Choice, TextField
from antiphon.ui.chat.output_form import OutputForm
from antiphon.ui.chat.preset_form import PresetForm
from antiphon.ui.chat.sampling_form import SamplingForm
from antiphon.ui.chat.thinking import can_switch_thinking, thinking_captions
from antiphon.ui.controls import column, icon_button, row
from antiphon.ui.dialogs import ask_for_path
from antiphon.ui.plain_text import ElidedLabel, plain_label, plain_tooltip
from antiphon.ui.theme import Theme


class SettingsPanel(QFrame):
    """Every change applies at once, from the next reply on."""

    dismissed = Signal()

    def __init__(self, chat: OpenChat, chats: OpenChats, theme: Theme) -> None:
        super().__init__()
        self.chat = chat
        self._models = chats.models
        self._shown: ChatSettings | None = None
        self.heading = ElidedLabel(self.tr("Chat settings"), "heading")
        self.close_button = icon_button(
            theme.icon("x"), self.tr("Close the settings"), self.dismissed.emit
        )
        self.presets = PresetForm(chat, chats.presets, theme)
        self.model_box = Choice(self.tr("Model"))
        self.model_box.chosen.connect(self._choose_model)
        self.browse_button = icon_button(
            theme.icon("folder-open"), self.tr("Choose another model file"), self._browse
        )
        self.system_prompt = TextField(
            self.tr("System prompt"), self.tr("How the model should behave in this chat"), lines=4
        )
        self.system_prompt.edited.connect(lambda text: self._edit(system_prompt=text))
        self.thinking_box = Choice(self.tr("Thinking"))
        self.thinking_box.offer([(words, on) for on, words in thinking_captions().items()], None)
        self.thinking_box.chosen.connect(lambda thinking: self._edit(thinking=thinking))
        self.keep_warm = QCheckBox(self.tr("Keep warm"))
        self.keep_warm.setAccessibleName(self.keep_warm.text())
        self.keep_warm.setToolTip(
            plain_tooltip(self.tr("This chat is the last to lose its place when the pool is full."))
        )
        self.keep_warm.clicked.connect(lambda keep: chats.set_keep_warm(chat, keep))
        self.sampling, self.output = SamplingForm(), OutputForm()
        self.sampling.edited.connect(self._edit_sampling)
        self.output.edited.connect(self._edit_sampling)
        self._lay_out()
        chat.changed.connect(self._show_settings)
        chats.models.changed.connect(self._show_model)
        self._show_settings()

    def go_to_sampling(self) -> None:
        """The numbers are checked as they are typed, so a refusal is usually about the rules."""
        shown = (field for field in self.output.rules.values() if not field.isHidden())
        target = next(shown, self.sampling.fields["temperature"])
        target.setFocus()
        QTimer.singleShot(0, self, lambda: self._scroll.ensureWidgetVisible(target, 0, 120))

    def focusInEvent(self, _event: QFocusEvent) -> None:
        """With a focus proxy, Tab would pass over the controls above it."""
        self.system_prompt.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        form = column(
            _section(self.tr("Preset")),
            self.presets,
            _section(self.tr("Model")),
            row(self.model_box, self.browse_button, grow=self.model_box),
            self.thinking_box,
            self.keep_warm,
            _section(self.tr("System prompt")),
            self.system_prompt,
            _section(self.tr("Sampling")),
            self.sampling,
            _section(self.tr("Output")),
            self.output,
            spacing=6,
        )
        form.setContentsMargins(12, 0, 12, 12)
        form.addStretch()
        sheet = QWidget()
        sheet.setLayout(form)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(sheet)
        top = row(self.heading, self.close_button, grow=self.heading)
        top.setContentsMargins(12, 8, 8, 2)
        self.setLayout(column(top, self._scroll))
        self.setAutoFillBackground(True)
        self.setAccessibleName(self.tr("Chat settings"))

    def _edit(self, **changes: Any) -> None:
        self._shown = replace(self.chat.settings, preset_name="", **changes)
        self.chat.set_settings(self._shown)

    def _edit_sampling(self, name: str, value: Any) -> None:
        self._edit(sampling=replace(self.chat.settings.sampling, **{name: value}))

    def _choose_model(self, path: Path | None) -> None:
        self.chat.set_settings(replace(self.chat.settings, model_path=path))

    def _browse(self) -> None:
        models = self.tr("GGUF models (*.gguf *.GGUF)")
        ask_for_path(self, self.tr("Choose a model"), models, self._choose_model)

    def _show_settings(self) -> None:
        """The panel's own edits are not written back, since they may be half typed."""
        self.keep_warm.setChecked(self.chat.keep_warm)
        if self.chat.settings != self._shown:
            settings = self._shown = self.chat.settings
            self.system_prompt.show_text(settings.system_prompt)
            self.thinking_box.select(settings.thinking)
            self.sampling.show_values(settings.sampling)
            self.output.show_values(settings.sampling)
            self._show_model()

    def _show_model(self) -> None:
        settings, current = self.chat.settings, self._models.current
        following = (
            self.tr("Current: {name}").format(name=short_name(current))
            if current
            else self.tr("The current model")
        )
        paths = dict.fromkeys(filter(None, (*self._models.known, settings.model_path)))
        named = [(short_name(path), path) for path in paths]
        self.model_box.offer([(following, None), *named], settings.model_path)
        model = self._models.info_for(settings)
        self.sampling.show_defaults(model.sampling if model else USUAL_SAMPLING)
        self.thinking_box.setVisible(can_switch_thinking(settings, self._models))


def _section(caption: str) -> QLabel:
    label = plain_label(caption, "section")
    label.setContentsMargins(0, 8, 0, 0)
    return label
