"""Formulas as images in the document. No other image is ever put there."""

from math import ceil

from PySide6.QtCore import QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QFontMetricsF,
    QImage,
    QPainter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextImageFormat,
)
from PySide6.QtSvg import QSvgRenderer

from antiphon.ui.transcript.formats import ink
from antiphon.ui.transcript.look import Look
from antiphon.ui.transcript.rows import Picture, Row

TEX = QTextFormat.Property.ImageAltText


def insert_picture(cursor: QTextCursor, picture: Picture, row: Row) -> None:
    drawing, em, ratio = picture.drawing, picture.em, row.look.pixel_ratio
    font = _font_reaching(row.look, drawing.descent * em)
    ascent = ceil(drawing.ascent * em + (0 if row.grid else row.look.px(0.25)))
    width, height = ceil(drawing.width * em), ascent + QFontMetrics(font).descent()
    size = QSize(ceil(width * ratio), ceil(height * ratio))
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    top = ascent - drawing.ascent * em
    area = QRectF(0, top, drawing.width * em, (drawing.ascent + drawing.descent) * em)
    with QPainter(image) as painter:
        QSvgRenderer(drawing.svg.replace("currentColor", ink(row)).encode()).render(painter, area)
    # A document never forgets a resource, so the same picture gets the same name.
    name = f"formula:{hash((picture.text, row.quiet, em, ascent)):x}"
    cursor.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
    form = QTextImageFormat()
    form.setName(name)
    form.setFont(font)
    form.setWidth(width)
    form.setHeight(height)
    form.setVerticalAlignment(QTextImageFormat.VerticalAlignment.AlignBaseline)
    form.setProperty(TEX, picture.text)
    cursor.insertImage(form)


def _font_reaching(look: Look, depth: float) -> QFont:
    """Qt lowers an image below the baseline by its font's descent, and in no other way."""
    return look.font(max(1.0, (depth + 0.5) / QFontMetricsF(look.font()).descent()))
