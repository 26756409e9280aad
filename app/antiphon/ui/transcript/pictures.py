"""Formulas as images in the document. No other image is ever put there."""

from math import ceil

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import (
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
from antiphon.ui.transcript.rows import Picture, Row

TEX = QTextFormat.Property.ImageAltText


def insert_picture(cursor: QTextCursor, picture: Picture, row: Row) -> None:
    drawing, em, font = picture.drawing, picture.em, row.look.font()
    # Qt centres an image a quarter of the x-height above the baseline; padding makes that exact.
    middle = QFontMetricsF(font).xHeight() / 4
    half = ceil(max(drawing.ascent * em - middle, drawing.descent * em + middle))
    width, ratio = ceil(drawing.width * em), row.look.pixel_ratio
    image = QImage(
        ceil(width * ratio), ceil(2 * half * ratio), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    top = half + middle - drawing.ascent * em
    area = QRectF(0, top, drawing.width * em, (drawing.ascent + drawing.descent) * em)
    with QPainter(image) as painter:
        QSvgRenderer(drawing.svg.replace("currentColor", ink(row)).encode()).render(painter, area)
    # A document never forgets a resource, so one formula has one name, whatever its size.
    name = f"formula:{hash((picture.text, row.quiet, row.kind, row.nesting)):x}"
    cursor.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
    form = QTextImageFormat()
    form.setName(name)
    form.setFont(font)
    form.setWidth(width)
    form.setHeight(2 * half)
    form.setVerticalAlignment(QTextImageFormat.VerticalAlignment.AlignMiddle)
    form.setProperty(TEX, picture.text)
    cursor.insertImage(form)
