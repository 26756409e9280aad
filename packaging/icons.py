"""Draws the app's icon in the formats that Windows and macOS want."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

DRAWING = Path(__file__).parent.parent / "resources" / "icons" / "antiphon.svg"
_LARGEST_SIDE = {".ico": 256, ".icns": 1024}


def draw_icon(path: Path) -> str:
    reader = QImageReader(str(DRAWING))
    side = _LARGEST_SIDE[path.suffix]
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(str(path)):
        raise OSError(f"{path} could not be written")
    return str(path)
