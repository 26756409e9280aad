"""The numbers that steer sampling."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from antiphon.core.sampling import SAMPLING_RANGES, Sampling
from antiphon.ui.chat.sampling_words import sampling_words
from antiphon.ui.plain_text import plain_label, plain_tooltip


class SamplingForm(QWidget):
    """An empty field leaves the value to the model, whose choice shows through in grey."""

    edited = Signal(str, object)  # The field of Sampling, and its value or None

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, QLineEdit] = {}
        self.errors = {name: plain_label(role="danger", wrap=True) for name in SAMPLING_RANGES}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(0, 1)
        words = sampling_words()
        for number, name in enumerate(name for name in words if name in SAMPLING_RANGES):
            caption, hint = words[name]
            field, label = QLineEdit(), plain_label(caption, wrap=True)
            field.setFixedWidth(104)
            field.setAccessibleName(caption)
            field.setAccessibleDescription(hint)
            field.textEdited.connect(lambda text, name=name: self._edit(name, text))
            field.textChanged.connect(partial(_stress_if_set, field))
            for part in (field, label):
                part.setToolTip(plain_tooltip(hint))
            grid.addWidget(label, 2 * number, 0)
            grid.addWidget(field, 2 * number, 1)
            grid.addWidget(self.errors[name], 2 * number + 1, 0, 1, 2)
            self.errors[name].hide()
            self.fields[name] = field

    def show_values(self, sampling: Sampling) -> None:
        for name, field in self.fields.items():
            value = getattr(sampling, name)
            if _parsed(name, field.text()) != value:
                field.setText("" if value is None else str(value))
                self.errors[name].hide()

    def show_defaults(self, defaults: Sampling) -> None:
        unset = {"seed": self.tr("Random"), "max_tokens": self.tr("No limit")}
        for name, field in self.fields.items():
            value = getattr(defaults, name)
            field.setPlaceholderText(unset.get(name, "") if value is None else f"{value:.6g}")

    def _edit(self, name: str, text: str) -> None:
        value = _parsed(name, text)
        low, high = SAMPLING_RANGES[name]
        pattern = (
            self.tr("Enter a whole number from {low} to {high}. Until then the default applies.")
            if isinstance(low, int)
            else self.tr("Enter a number from {low} to {high}. Until then the default applies.")
        )
        self.errors[name].setText(pattern.format(low=f"{low:.10g}", high=f"{high:.10g}"))
        self.errors[name].setVisible(value is None and text.strip() not in ("", "-", "."))
        self.edited.emit(name, value)


def _stress_if_set(field: QLineEdit, text: str) -> None:
    """Grey against black is too faint a difference to find one's own values by."""
    font = field.font()
    font.setBold(bool(text))
    field.setFont(font)


def _parsed(name: str, text: str) -> float | None:
    low, high = SAMPLING_RANGES[name]
    try:
        value = int(text) if isinstance(low, int) else float(text.replace(",", "."))
    except ValueError:
        return None
    return value if low <= value <= high else None
