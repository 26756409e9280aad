"""The requests that other programs made, and why any was refused."""

from PySide6.QtCore import QDateTime, Qt, QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy, QVBoxLayout

from antiphon.services.api_history import HUNG_UP, ApiRecord
from antiphon.services.api_switch import ApiSwitch
from antiphon.ui.notice import problem_text
from antiphon.ui.plain_text import plain_label
from antiphon.ui.rows import Row, RowList
from antiphon.ui.theme import Theme, set_role

_REFRESH_MS = 250


class RecentRequests(QFrame):
    def __init__(self, theme: Theme, api: ApiSwitch) -> None:
        super().__init__()
        self._api = api
        set_role(self, "card")
        self.setMinimumSize(600, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.list = RowList(theme, self.tr("Recent requests"), lines=2)
        self._nothing = plain_label(self.tr("No program has asked for anything yet."), "muted")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 4, 4)
        column.addWidget(self.list)
        column.addWidget(self._nothing)
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        api.recorded.connect(self._refresh_soon)
        self._refresh()

    def _refresh_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        rows = [self._row(record) for record in self._api.records]
        self.list.show_rows(rows)
        self.list.setVisible(bool(rows))
        self._nothing.setVisible(not rows)

    def _row(self, record: ApiRecord) -> Row:
        title = f"{record.method} {record.path}"
        if record.problem:
            icon, detail = "warning-circle", f"{record.status} · {problem_text(record.problem)}"
        elif record.status == HUNG_UP:
            icon, detail = "x", self.tr("The connection was closed before the end.")
        else:
            icon, detail = "check", self._figures(record)
        time = QDateTime.fromSecsSinceEpoch(int(record.at)).toString("HH:mm:ss")
        return Row(id(record), title, detail, time, icon)

    def _figures(self, record: ApiRecord) -> str:
        pattern = self.tr(
            "{model} · {prompt:,} tokens in, {cached:,} of them cached · {reply:,} out · {s:.1f} s"
        )
        return pattern.format(
            model=record.model,
            prompt=record.prompt_tokens,
            cached=record.cached_tokens,
            reply=record.generated_tokens,
            s=record.duration_s,
        )
