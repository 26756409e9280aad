"""Long work: what it is doing, how far it is, and a way to cancel it."""

from PySide6.QtWidgets import QGridLayout, QProgressBar, QPushButton, QWidget

from antiphon.core.progress import Progress, Stage
from antiphon.ui.plain_text import ElidedLabel

_STEPS = 1000


class ProgressRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.label = ElidedLabel()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(self.tr("Progress"))
        self.cancel_button = QPushButton(self.tr("Cancel"))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(12)
        grid.addWidget(self.label, 0, 0)
        grid.addWidget(self.bar, 1, 0)
        grid.addWidget(self.cancel_button, 0, 1, 2, 1)
        grid.setColumnStretch(0, 1)
        self.hide()

    def show_progress(self, name: str, progress: Progress) -> None:
        text = {
            Stage.DOWNLOADING: self.tr("Downloading {name}"),
            Stage.CONVERTING: self.tr("Converting {name}"),
            Stage.QUANTIZING: self.tr("Quantizing {name}"),
            Stage.CHECKING: self.tr("Checking {name}"),
            Stage.LOADING: self.tr("Loading {name}"),
            Stage.READING: self.tr("Reading {name}"),
            Stage.WRITING: self.tr("Writing {name}"),
        }[progress.stage].format(name=name)
        if progress.fraction is None:
            self.label.setText(text)
            self.bar.setRange(0, 0)
        else:
            self.label.setText(f"{text} · {progress.fraction:.0%}")
            self.bar.setRange(0, _STEPS)
            self.bar.setValue(round(progress.fraction * _STEPS))
        self.show()
