"""One tab, and its header."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QIcon, QPainter, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea, QToolTip
from PySide6QtAds import CDockManager, CDockWidget

from antiphon.ui.chat.tab import Tab
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme, set_style_property

_Feature = CDockWidget.DockWidgetFeature
_TITLE_WIDTH = 180
_MARK = 12


class Dock(CDockWidget):  # type: ignore[misc]
    """The header's mark has the tab's colour: a dot at rest, an open ring while a reply is
    under way, and a ringed dot for a reply that ended out of sight."""

    def __init__(self, grid: CDockManager, tab: Tab, theme: Theme) -> None:
        super().__init__(grid, tab.key)
        self.tab = tab
        self.has_news = False
        self._theme = theme
        self._was_busy = False
        self.setFeatures(_Feature.DockWidgetClosable | _Feature.CustomCloseHandling)
        self.setWidget(tab, CDockWidget.eInsertMode.ForceNoScrollArea)
        self.header = self.tabWidget()
        self.header.setIconSize(QSize(_MARK, _MARK))
        self.header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header.findChild(QAbstractButton).setAccessibleName(self.tr("Close tab"))
        self.header.findChild(QAbstractButton).setToolTip(self.tr("Close tab"))
        self.header.findChild(QLabel).setTextFormat(Qt.TextFormat.PlainText)
        # Once the row of headers has been laid out again.
        self._reveal_soon = QTimer(self, singleShot=True, interval=0)
        self._reveal_soon.timeout.connect(self._reveal_header)
        self._refresh()
        # The library sets the bare title as a tooltip, which Qt would read as markup.
        for widget in (self.header, *self.header.findChildren(QLabel)):
            widget.installEventFilter(self)
        tab.changed.connect(self._refresh)
        theme.changed.connect(self._refresh)
        self.visibilityChanged.connect(self._seen)

    def mark_current(self, current: bool) -> None:
        set_style_property(self.header, "current", current)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tooltip(self.header.accessibleName()))
            return True
        if isinstance(event, QResizeEvent):
            self._reveal_soon.start()
        return False

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._reveal_soon.start()

    def _reveal_header(self) -> None:
        """The library scrolls to a header only as its tab comes to the front."""
        if self.isVisible():
            row = self.header
            while not isinstance(row, QScrollArea):
                row = row.parentWidget()
            # The row may not have grown with the header yet, and could not scroll far enough.
            QCoreApplication.sendEvent(row, QEvent(QEvent.Type.LayoutRequest))
            row.ensureWidgetVisible(self.header, 0, 0)

    def _seen(self, visible: bool) -> None:
        if visible and self.has_news:
            self.has_news = False
            self._refresh()

    def _refresh(self) -> None:
        tab = self.tab
        self.has_news |= self._was_busy and not tab.busy and not tab.isVisible()
        self._was_busy = tab.busy
        title = " ".join(tab.title.split())
        metrics = self.header.fontMetrics()
        self.setWindowTitle(metrics.elidedText(title, Qt.TextElideMode.ElideRight, _TITLE_WIDTH))
        if tab.busy:
            title = self.tr("{title} (replying)").format(title=title)
        elif self.has_news:
            title = self.tr("{title} (new reply)").format(title=title)
        self.header.setAccessibleName(title)
        self.header.setIcon(self._mark())

    def _mark(self) -> QIcon:
        pixmap = QPixmap(48, 48)
        pixmap.fill(Qt.GlobalColor.transparent)
        color = self._theme.tab_color(self.tab.color_index)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.tab.busy:
                painter.setPen(QPen(color, 9, c=Qt.PenCapStyle.RoundCap))
                painter.drawArc(5, 5, 38, 38, 90 * 16, 270 * 16)
            else:
                painter.setPen(QPen(color, 4))
                if self.has_news:
                    painter.drawEllipse(2, 2, 44, 44)
                painter.setBrush(color)
                painter.drawEllipse(12, 12, 24, 24)
        return QIcon(pixmap)
