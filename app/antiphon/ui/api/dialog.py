"""Everything about the local API in one place. Each change holds at once."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QPushButton, QSpinBox, QWidget

from antiphon.services.api_key import KEY_VARIABLE, key_from_environment
from antiphon.services.api_port import base_address
from antiphon.services.api_switch import ApiSwitch
from antiphon.ui.api.copying import CopyButton, CopyField
from antiphon.ui.api.example import curl_command
from antiphon.ui.api.recent import RecentRequests
from antiphon.ui.dialogs import FormDialog
from antiphon.ui.notice import Notice, problem_text
from antiphon.ui.plain_text import plain_label
from antiphon.ui.theme import Theme

_PORT_RANGE = (1, 65_535)
_TIMEOUT_RANGE_S = (1, 86_400)


class ApiDialog(FormDialog):
    def __init__(self, parent: QWidget, theme: Theme, api: ApiSwitch) -> None:
        super().__init__(parent, self.tr("Local API"))
        self._api, self._theme = api, theme
        settings = api.settings
        self.switch = QCheckBox(self.tr("Let programs on this computer use my models"))
        self.switch.setChecked(settings.enabled)
        self.switch.toggled.connect(lambda on: api.update(enabled=on))
        self.notice = Notice(theme)
        self.address = CopyField(theme, self.tr("Address"), self.tr("Copy the address"))
        self.key = CopyField(theme, self.tr("Key"), self.tr("Copy the key"))
        self.renew_button = QPushButton(self.tr("New key"))
        self.renew_button.setToolTip(self.tr("The old key stops working at once."))
        self.renew_button.clicked.connect(api.renew_key)
        self._dress_key()
        self.port = self._number("port", settings.port, _PORT_RANGE)
        self.timeout = self._number("timeout_s", settings.timeout_s, _TIMEOUT_RANGE_S)
        self.timeout.setSuffix(self.tr(" s"))
        self.timeout.setSingleStep(60)
        self.disk_cache = QCheckBox(self.tr("Let their prompts be written to disk"))
        self.disk_cache.setChecked(settings.disk_cache)
        self.disk_cache.toggled.connect(lambda on: api.update(disk_cache=on))
        self.example_button = CopyButton(theme, self.tr("Copy a curl command"), self._example)
        self.example_button.setToolTip(self.tr("It holds the key, and asks the current model."))
        self.recent = RecentRequests(theme, api)
        self._lay_out()
        api.changed.connect(self._refresh)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Return applies a port, and the dialog stays to show whether that worked."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _dress_key(self) -> None:
        line, echo = self.key.line, QLineEdit.EchoMode
        line.setEchoMode(echo.Password)
        show = line.addAction(self._theme.icon("eye"), QLineEdit.ActionPosition.TrailingPosition)
        show.setText(self.tr("Show the key"))
        show.setCheckable(True)
        show.toggled.connect(lambda on: line.setEchoMode(echo.Normal if on else echo.Password))
        self.key.row.insertWidget(1, self.renew_button)
        self.renew_button.setVisible(not key_from_environment())

    def _number(self, name: str, value: float, limits: tuple[int, int]) -> QSpinBox:
        box = QSpinBox()
        box.setKeyboardTracking(False)  # Or typing one port would open several.
        box.setRange(*limits)
        box.setValue(round(min(max(value, limits[0]), limits[1])))
        box.valueChanged.connect(lambda number: self._api.update(**{name: number}))
        return box

    def _lay_out(self) -> None:
        self.resize(700, 620)
        self.accept_button.setText(self.tr("Close"))
        self.form.addRow(self.switch)
        self.form.addRow(self.notice)
        self.add_field(
            self.tr("Address"),
            self.address,
            self.tr("For any editor or script that works with OpenAI."),
        )
        source = self.tr("Set by {variable}.").format(variable=KEY_VARIABLE)
        self.add_field(self.tr("Key"), self.key, source if key_from_environment() else "")
        self.add_field(self.tr("Port"), self.port)
        self.add_field(self.tr("Longest time for a request"), self.timeout)
        self.add_field(self.tr("Disk cache"), self.disk_cache)
        heading = QHBoxLayout()
        heading.addWidget(plain_label(self.tr("Recent requests"), "section"), 1)
        heading.addWidget(self.example_button)
        self.form.addRow(heading)
        self.form.addRow(self.recent)

    def _example(self) -> str:
        return curl_command(self.address.line.text(), self._api.key, self.tr("Say hello."))

    def _refresh(self) -> None:
        api = self._api
        self.address.show_text("" if api.port is None else base_address(api.port))
        self.address.line.setPlaceholderText(self.tr("Not running"))
        self.key.show_text(api.key)
        self.key.line.setPlaceholderText(self.tr("Shown once the API is on"))
        self.renew_button.setEnabled(bool(api.key))
        self.example_button.setEnabled(api.port is not None)
        if api.problem:
            self.notice.show_error(problem_text(api.problem), self.tr("Try again"), api.start)
        else:
            self.notice.hide()
