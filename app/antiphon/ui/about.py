"""Which Antiphon this is, and where it keeps its files."""

import platform
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from antiphon.core.folders import Folders
from antiphon.ui.dialogs import FormDialog
from antiphon.ui.plain_text import plain_label, plain_tooltip


def versions() -> str:
    from importlib.metadata import version

    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    python = platform.python_version()
    return f"Antiphon {version('antiphon')}, Python {python}, Qt {qVersion()}, {system}"


class AboutDialog(FormDialog):
    def __init__(self, parent: QWidget, folders: Folders) -> None:
        super().__init__(parent, self.tr("About Antiphon"))
        self.versions: QLabel = plain_label(versions(), "muted", wrap=True)
        self.versions.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.form.addRow(plain_label("Antiphon", "title"))
        self.form.addRow(self.versions)
        self.data_button = self._folder_button(self.tr("Open the data folder"), folders.data)
        self._folder_button(self.tr("Open the logs folder"), folders.logs)

    def _folder_button(self, caption: str, folder: Path) -> QPushButton:
        button = self.add_button(caption)
        button.setToolTip(plain_tooltip(str(folder)))
        button.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))
        return button
