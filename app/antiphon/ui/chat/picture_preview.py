"""An attached picture: as the icon of its chip, and large."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QPushButton, QWidget

from antiphon.core.picture import Picture
from antiphon.services.workers import Workers
from antiphon.ui.controls import column, row
from antiphon.ui.plain_text import ElidedLabel
from antiphon.ui.theme import set_role

_LARGEST = QSize(760, 520)


def picture_icon(picture: Picture) -> QIcon:
    """Its middle, as a square."""
    image = QImage.fromData(picture.thumbnail)
    side = min(image.width(), image.height())
    square = image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)
    return QIcon(QPixmap.fromImage(square))


class PicturePreview(QDialog):
    def __init__(self, name: str, picture: Picture, workers: Workers, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Attachment"))
        self.view = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.view.setAccessibleName(self.tr("The picture that the model will see"))
        self.view.setMinimumSize(_LARGEST)
        done = QPushButton(self.tr("Done"), default=True)
        set_role(done, "primary")
        done.clicked.connect(self.accept)
        title = ElidedLabel(name, "heading")
        layout = column(self.view, row(title, done, grow=title), spacing=10)
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        showing = workers.spawn(self._show(picture, workers))
        self.destroyed.connect(lambda: showing.cancel())

    async def _show(self, picture: Picture, workers: Workers) -> None:
        image = await workers.run(_fitted, picture, self.devicePixelRatio())
        self.view.setPixmap(QPixmap.fromImage(image))


def _fitted(picture: Picture, pixel_ratio: float) -> QImage:
    image = QImage.fromData(picture.data)
    image = image.scaled(
        image.size().boundedTo(_LARGEST) * pixel_ratio,
        Qt.AspectRatioMode.KeepAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )
    image.setDevicePixelRatio(pixel_ratio)
    return image
