"""Light and dark looks, applied to the whole application."""

import sys
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from antiphon.core.folders import resource
from antiphon.core.settings import Appearance, Settings
from antiphon.ui.colors import DARK, LIGHT, Colors
from antiphon.ui.icons import glyph_icon

_SCHEMES = {
    Appearance.SYSTEM: Qt.ColorScheme.Unknown,
    Appearance.LIGHT: Qt.ColorScheme.Light,
    Appearance.DARK: Qt.ColorScheme.Dark,
}
_Role = QPalette.ColorRole
_PALETTE = {
    "window": (_Role.Window,),
    "surface": (_Role.Base,),
    "raised": (_Role.Button, _Role.AlternateBase, _Role.ToolTipBase, _Role.Light),
    "border": (_Role.Mid, _Role.Midlight, _Role.Dark),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.HighlightedText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Link, _Role.Accent),
    "selection": (_Role.Highlight,),
}


class Theme(QObject):
    """`zoom` scales the text of conversations; the widgets that show it apply it themselves."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.colors = LIGHT
        self.zoom = settings.text_zoom
        self._appearance = settings.appearance
        self._icons: dict[tuple[str, str], QIcon] = {}
        _choose_font()
        self.apply(settings)
        self._restyle()
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_scheme)

    def apply(self, settings: Settings) -> None:
        self._appearance = settings.appearance
        QApplication.styleHints().setColorScheme(_SCHEMES[settings.appearance])
        self._follow_scheme()
        if settings.text_zoom != self.zoom:
            self.zoom = settings.text_zoom
            self.changed.emit()

    def tab_color(self, index: int) -> QColor:
        return QColor(self.colors.tabs[index % len(self.colors.tabs)])

    def icon(self, name: str, color: str = "muted") -> QIcon:
        """`name` is a Phosphor 1.3 icon, such as "copy" or "stop-fill"; `color` names a token.

        The icon follows the theme without being set again.
        """
        if (name, color) not in self._icons:
            self._icons[name, color] = glyph_icon(
                name, lambda enabled: getattr(self.colors, color if enabled else "faint")
            )
        return self._icons[name, color]

    def _follow_scheme(self) -> None:
        scheme = _SCHEMES[self._appearance]
        if scheme == Qt.ColorScheme.Unknown:
            scheme = QApplication.styleHints().colorScheme()
        colors = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
        if colors != self.colors:
            self.colors = colors
            self._restyle()
            self.changed.emit()

    def _restyle(self) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        sheet = style_sheet("widgets", self.colors)
        if not application.styleSheet():
            application.setStyle("Fusion")
        if application.styleSheet() != sheet:
            application.setPalette(_palette(self.colors))
            application.setStyleSheet(sheet)


def set_role(widget: QWidget, role: str) -> None:
    """Roles are listed at the top of resources/themes/widgets.qss."""
    set_style_property(widget, "role", role)


def set_style_property(widget: QWidget, name: str, value: str | bool) -> None:
    widget.setProperty(name, value)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def style_sheet(name: str, colors: Colors) -> str:
    source = resource(f"themes/{name}.qss").read_text(encoding="utf-8")
    return Template(source).substitute(
        asdict(colors),
        icons=resource("icons").as_posix(),
        scheme="dark" if colors.is_dark else "light",
    )


def _palette(colors: Colors) -> QPalette:
    palette = QPalette(QColor(colors.raised), QColor(colors.window))
    for token, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, QColor(getattr(colors, token)))
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colors.muted))
    return palette


def _choose_font() -> None:
    """A bare Linux desktop names no font of its own, and fontconfig's fallback is very wide."""
    font = QApplication.font()
    if sys.platform == "linux" and font.family() in ("Sans Serif", "DejaVu Sans"):
        font.setFamilies(["Inter", "Noto Sans", "Cantarell", font.family()])
        font.setPointSizeF(10)
        QApplication.setFont(font)
