"""Where a reply stops, and what form it must have."""

import re

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QWidget

from antiphon.core.sampling import Sampling
from antiphon.ui.chat.fields import Choice, TextField
from antiphon.ui.chat.sampling_words import sampling_words
from antiphon.ui.controls import column
from antiphon.ui.plain_text import plain_label


class OutputForm(QWidget):
    edited = Signal(str, object)  # The field of Sampling, and its value

    def __init__(self) -> None:
        super().__init__()
        words = sampling_words()
        self.stop_field = TextField(*words["stop"], lines=2)
        self.stop_field.edited.connect(lambda text: self.edited.emit("stop", _stop_strings(text)))
        self.format_box = Choice(self.tr("Reply format"))
        self.format_box.offer(
            [
                (self.tr("Free text"), ""),
                (self.tr("JSON that follows a schema"), "json_schema"),
                (self.tr("Text that follows a grammar"), "grammar"),
            ],
            "",
        )
        self.format_box.chosen.connect(self._choose_format)
        self.rules = {name: TextField(*words[name], lines=6) for name in ("json_schema", "grammar")}
        self.setLayout(
            column(
                plain_label(words["stop"].caption),
                self.stop_field,
                plain_label(self.tr("Reply format")),
                self.format_box,
                *self.rules.values(),
                spacing=6,
            )
        )
        for name, field in self.rules.items():
            field.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            field.edited.connect(lambda text, name=name: self.edited.emit(name, text))
            field.hide()

    def show_values(self, sampling: Sampling) -> None:
        if _stop_strings(self.stop_field.toPlainText()) != sampling.stop:
            lines = (stop.replace("\\", "\\\\").replace("\n", "\\n") for stop in sampling.stop)
            self.stop_field.show_text("\n".join(lines))
        chosen = next((name for name in self.rules if getattr(sampling, name)), "")
        if chosen:
            self.rules[chosen].show_text(getattr(sampling, chosen))
        self.format_box.select(chosen)
        self._show_rules(chosen)

    def _choose_format(self, chosen: str) -> None:
        """The rules that are switched off stay in their field, in case that was a slip."""
        for name, field in self.rules.items():
            self.edited.emit(name, field.toPlainText() if name == chosen else "")
        self._show_rules(chosen)

    def _show_rules(self, chosen: str) -> None:
        for name, field in self.rules.items():
            field.setVisible(name == chosen)


def _stop_strings(text: str) -> tuple[str, ...]:
    return tuple(
        re.sub(r"\\([\\n])", lambda found: "\n" if found[1] == "n" else "\\", line)
        for line in text.split("\n")
        if line
    )
