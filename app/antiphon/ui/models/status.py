"""The current model and its state, at the top of the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from antiphon.core.model_names import short_name
from antiphon.services.model_choice import ModelChoice
from antiphon.ui.figures import byte_size
from antiphon.ui.models.placement_words import placement_name, placement_reason
from antiphon.ui.plain_text import ElidedLabel, plain_caption, plain_tooltip
from antiphon.ui.progress_row import ProgressRow
from antiphon.ui.theme import Theme

_NAME_WIDTH = 280


class ModelProgress(ProgressRow):
    def __init__(self, choice: ModelChoice) -> None:
        super().__init__()
        self._choice = choice
        self.cancel_button.clicked.connect(choice.cancel)
        choice.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if job := self._choice.job:
            self.show_progress(job.name, job.progress)
        else:
            self.hide()


class ModelStatus(QWidget):
    def __init__(self, theme: Theme, choice: ModelChoice, menu: QMenu) -> None:
        super().__init__()
        self._theme, self._choice = theme, choice
        self.button = QPushButton()
        self.button.setObjectName("modelButton")
        self.button.setMenu(menu)
        self.button.setAccessibleName(self.tr("Model"))
        self.state = ElidedLabel(role="muted")
        self.progress = ModelProgress(choice)
        self.progress.setMaximumWidth(420)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(12)
        row.addWidget(self.button)
        row.addWidget(self.progress, 100)
        row.addWidget(self.state, 1)
        choice.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        path, loaded = self._choice.preferences.current_model, self._choice.models.loaded
        info = loaded.get(path) if path else None
        name = short_name(path) if path else self.tr("Choose a model")
        if info and not info.path.suffix:
            name = info.name
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH)
        self.button.setText(" " + plain_caption(name))
        self.button.setAccessibleDescription(name)
        self.button.setIcon(self._theme.icon("cube", "success" if info else "muted"))
        facts = [self.tr("Not loaded")] if path else []
        if info:
            facts = [
                self.tr("Ready"),
                byte_size(info.weights_bytes),
                self.tr("{tokens:,} tokens a chat").format(tokens=info.shape.chat_tokens),
                placement_name(info.placement),
            ]
        if others := len(loaded.keys() - {path}):
            facts.append(self.tr("{count} more loaded").format(count=others))
        if waiting := self._choice.waiting:
            facts = [
                self.tr("{name} loads once the replies in its way end").format(
                    name=short_name(waiting)
                )
            ]
        self.state.setToolTip(plain_tooltip(placement_reason(info.placement) if info else ""))
        self.state.setText("" if self._choice.job else " · ".join(facts))
