"""The choice of a chat template: the model's own, a built-in one, or one from a file."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox

from antiphon.core.errors import AntiphonError
from antiphon.services.templates import builtin_templates, read_template
from antiphon.ui.dialogs import ask_for_path
from antiphon.ui.notice import Notice

_FROM_FILE = -1


class TemplateBox(QComboBox):
    def __init__(self, chosen: str | None, notice: Notice) -> None:
        super().__init__()
        self._notice = notice
        self._list(chosen)
        self.activated.connect(self._chosen)

    def _list(self, chosen: str | None) -> None:
        self.clear()
        self.addItem(self.tr("The model's own"), None)
        for name, source in builtin_templates().items():
            self.addItem(name, source)
        if chosen is not None and self.findData(chosen) < 0:
            self.addItem(self.tr("The one from your file"), chosen)
        self.addItem(self.tr("Choose a file…"), _FROM_FILE)
        self._last = 0 if chosen is None else self.findData(chosen)
        self.setCurrentIndex(self._last)

    def _chosen(self, index: int) -> None:
        if self.itemData(index) != _FROM_FILE:
            self._last = index
            return
        self.setCurrentIndex(self._last)
        filters = self.tr("Jinja templates (*.jinja *.j2 *.txt);;All files (*)")
        ask_for_path(self.window(), self.tr("Choose a chat template"), filters, self._use_file)

    def _use_file(self, path: Path) -> None:
        try:
            self._list(read_template(path))
        except AntiphonError as error:
            self._notice.show_problem(error.problem)
        else:
            self._notice.hide()
