"""The fonts, colours and distances of a transcript under one theme and zoom."""

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QGuiApplication

from antiphon.markup.highlight import Syntax
from antiphon.ui.theme import Theme

_MONOSPACED = ("SF Mono", "Menlo", "Cascadia Mono", "Consolas", "DejaVu Sans Mono")
# On light and on dark.
_SYNTAX_INKS = {
    Syntax.COMMENT: ("#666e7b", "#858ea0"),
    Syntax.KEYWORD: ("#9332b0", "#cf9bf5"),
    Syntax.STRING: ("#22753a", "#9ed28a"),
    Syntax.CONSTANT: ("#a84f08", "#f0ad73"),
    Syntax.FUNCTION: ("#2a5bd0", "#82b3ff"),
    Syntax.TYPE: ("#0b7285", "#62cfd6"),
    Syntax.ADDED: ("#187a48", "#5fce98"),
    Syntax.REMOVED: ("#c22f3a", "#f7858a"),
}
_LINE_LENGTH_EMS = 50


class Look:
    """Compared by identity: rows made for another look are drawn again."""

    def __init__(self, theme: Theme, pixel_ratio: float) -> None:
        self.colors = theme.colors
        self.icon = theme.icon
        self.pixel_ratio = pixel_ratio
        self._text = QGuiApplication.font()
        self._code = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        if family := next(filter(QFontDatabase.hasFamily, _MONOSPACED), None):
            self._code.setFamilies([family])
        self.em = round(QFontInfo(self._text).pixelSize() * 1.08 * theme.zoom)
        # Between a bubble's or code block's edge and its text.
        self.padding = self.px(0.9)
        self.button_size = self.px(1.85)

    def px(self, ems: float) -> int:
        return round(ems * self.em)

    def font(self, ems: float = 1.0, *, code: bool = False) -> QFont:
        font = QFont(self._code if code else self._text)
        font.setPixelSize(self.px(ems))
        return font

    def syntax_ink(self, kind: Syntax) -> str:
        return _SYNTAX_INKS[kind][self.colors.is_dark]

    def wash(self, color: str, opacity: float) -> QColor:
        washed = QColor(color)
        washed.setAlphaF(opacity)
        return washed

    def is_narrow(self, text_width: float) -> bool:
        return text_width < self.px(22)

    def side_margin(self, pane_width: int) -> int:
        least = min(24, max(10, pane_width // 24))
        return max(least, (pane_width - self.px(_LINE_LENGTH_EMS)) // 2)
