"""The attachments in a composer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from antiphon.core.chat import Attachment
from antiphon.core.picture import Picture
from antiphon.services.chats.attaching import Attaching
from antiphon.services.chats.gauge import Gauge
from antiphon.ui.chat.attachment_words import size_words
from antiphon.ui.chat.picture_preview import PicturePreview, picture_icon
from antiphon.ui.chat.preview import Preview
from antiphon.ui.chat.tiles import Tiles
from antiphon.ui.controls import column, icon_button, row
from antiphon.ui.dialogs import present
from antiphon.ui.plain_text import ElidedLabel, plain_tooltip
from antiphon.ui.theme import Theme, set_role

_SPACING = 4


class Chip(QFrame):
    """Without `on_open`, it stands for a file that is still being read."""

    def __init__(
        self,
        name: str,
        theme: Theme,
        on_remove: Callable[[], object],
        on_open: Callable[[], object] | None = None,
    ) -> None:
        super().__init__()
        set_role(self, "card")
        self.name, self.detail = ElidedLabel(name), ElidedLabel(role="muted")
        self.open_button = icon_button(
            theme.icon("file-text" if on_open else "hourglass", "accent"),
            self.tr("Preview {name}").format(name=name),
            on_open,
        )
        self.open_button.setEnabled(on_open is not None)
        self.remove_button = icon_button(
            theme.icon("x"), self.tr("Remove {name}").format(name=name), on_remove
        )
        words = column(self.name, self.detail, spacing=0)
        layout = row(self.open_button, words, self.remove_button, spacing=2)
        layout.setStretchFactor(words, 1)
        layout.setContentsMargins(2, 3, 2, 3)
        self.setLayout(layout)

    def show_picture(self, picture: Picture) -> None:
        side = 2 * self.fontMetrics().height()
        self.open_button.setIcon(picture_icon(picture))
        self.open_button.setIconSize(QSize(side, side))

    def set_detail(self, text: str, role: str = "muted") -> None:
        self.detail.setText(text)
        set_role(self.detail, role)
        self.setToolTip(plain_tooltip(f"{self.name.text()}\n{text}"))

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self.open_button.click()


class Chips(Tiles):
    rebuilt = Signal()

    def __init__(self, attaching: Attaching, gauge: Gauge, theme: Theme) -> None:
        super().__init__(tile_width=240, spacing=_SPACING, widest_tile=300)
        self.chips: dict[Attachment | Path, Chip] = {}
        self._attaching = attaching
        self._gauge = gauge
        self._theme = theme
        self._most_pixels = 100
        self.setAccessibleName(self.tr("Attachments"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for signal in (attaching.changed, attaching.draft.attachments_changed, gauge.changed):
            signal.connect(self._refresh)
        self.hide()

    def start(self) -> None:
        """Comes after it has a parent, since it may show itself."""
        self._refresh()

    def set_most_pixels(self, pixels: int) -> None:
        self._most_pixels = pixels
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        chip = max((tile.sizeHint().height() for tile in self.tiles), default=0)
        wanted = self.rows * (chip + _SPACING) - _SPACING
        return QSize(0, max(chip, min(wanted, self._most_pixels)))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _refresh(self) -> None:
        reading = self._attaching.reading
        keys: list[Attachment | Path] = [*self._attaching.draft.attachments, *reading]
        if keys != list(self.chips):
            self.chips = {key: self.chips.get(key) or self._chip(key) for key in keys}
            self.set_tiles(list(self.chips.values()))
            self.setVisible(bool(keys))
            self.rebuilt.emit()
        for key, chip in self.chips.items():
            if isinstance(key, Attachment):
                chip.set_detail(*size_words(key, self._gauge.fill))
            else:
                fraction = "" if reading[key] is None else f" {reading[key]:.0%}"
                chip.set_detail(self.tr("Reading…") + fraction)

    def _chip(self, key: Attachment | Path) -> Chip:
        if isinstance(key, Path):
            return Chip(key.name, self._theme, partial(self._attaching.cancel, key))
        remove = partial(self._attaching.remove, key)
        chip = Chip(key.name, self._theme, remove, partial(self._preview, key))
        if key.picture:
            chip.show_picture(key.picture)
        return chip

    def _preview(self, attachment: Attachment) -> None:
        if picture := attachment.picture:
            present(PicturePreview(attachment.name, picture, self._attaching.workers, self))
        else:
            present(Preview(attachment, self._attaching, self._gauge, self))
