"""The pictures in a user's message, each painted above a row that holds its name."""

from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPen

from antiphon.core.picture import Picture
from antiphon.ui.transcript.formats import CAPTION_EMS, TINY_EMS
from antiphon.ui.transcript.lines import elided
from antiphon.ui.transcript.rows import Frame, Kind, Row, Thumbnail

_LARGEST_EMS = (20, 12)
_SMALLEST_EMS = 2


def thumbnail_row(name: str, picture: Picture, frame: Frame) -> Row:
    look, size = frame.look, QSize(*picture.thumbnail_size)
    room = QSize(min(frame.width, look.px(_LARGEST_EMS[0])), look.px(_LARGEST_EMS[1]))
    least = QSize(look.px(_SMALLEST_EMS), look.px(_SMALLEST_EMS))
    size.scale(size.expandedTo(least).boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio)
    size = size.expandedTo(QSize(1, 1))
    thumbnail = Thumbnail(picture.thumbnail, size.width(), size.height())
    name = elided(name, QFontMetricsF(look.font(TINY_EMS)), room.width())
    return frame.row(Kind.THUMBNAIL, name, 0.85)._replace(thumbnail=thumbnail)


def thumbnail_area(row: Row, thumbnail: Thumbnail, box: QRectF) -> QRectF:
    """The row's height lies above its line of text, which is all that `box` holds."""
    area = QRectF(0, 0, thumbnail.width, thumbnail.height)
    area.moveBottomRight(box.bottomRight())
    return area.translated(0, -row.look.px(CAPTION_EMS))


def paint_thumbnail(painter: QPainter, row: Row, thumbnail: Thumbnail, box: QRectF) -> None:
    area = thumbnail_area(row, thumbnail, box)
    outline = QPainterPath()
    outline.addRoundedRect(area, row.look.px(0.6), row.look.px(0.6))
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.drawImage(area, _scaled(thumbnail, row.look.pixel_ratio))
    painter.restore()
    painter.strokePath(outline, QPen(QColor(row.look.colors.border), 1.5))


@lru_cache(32)
def _scaled(thumbnail: Thumbnail, pixel_ratio: float) -> QImage:
    size = QSize(thumbnail.width, thumbnail.height) * pixel_ratio
    return QImage.fromData(thumbnail.png).scaled(
        size, mode=Qt.TransformationMode.SmoothTransformation
    )
