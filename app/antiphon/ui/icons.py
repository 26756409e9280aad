"""Icons drawn from the Phosphor font that qtawesome ships.

Importing qtawesome itself would cost 27 MB and a tenth of a second at every start.
"""

import json
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

# Gives the colour for an enabled icon or a disabled one, at the moment of painting.
Ink = Callable[[bool], str]


def glyph_icon(name: str, ink: Ink) -> QIcon:
    return QIcon(_GlyphEngine(chr(int(_phosphor()[1][name], 16)), ink))


class _GlyphEngine(QIconEngine):
    def __init__(self, glyph: str, ink: Ink) -> None:
        super().__init__()
        self._glyph, self._ink = glyph, ink

    def clone(self) -> QIconEngine:
        return _GlyphEngine(self._glyph, self._ink)

    def pixmap(self, size: QSize, mode: QIcon.Mode, _state: QIcon.State) -> QPixmap:
        color = self._ink(mode != QIcon.Mode.Disabled)
        return _drawn(self._glyph, color, size.width(), size.height())

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self.pixmap(size, mode, state))


@lru_cache(512)
def _drawn(glyph: str, color: str, width: int, height: int) -> QPixmap:
    if min(width, height) <= 0:
        return QPixmap()
    font = QFont(_phosphor()[0])
    font.setPixelSize(min(width, height))
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setFont(font)
        painter.setPen(QColor(color))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, glyph)
    return pixmap


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code point in hexadecimal."""
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    font, names = (next(folder.glob(f"phosphor*.{kind}")) for kind in ("ttf", "json"))
    family = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))[0]
    return family, json.loads(names.read_bytes())
