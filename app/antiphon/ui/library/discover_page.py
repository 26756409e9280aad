"""Starters and searches at the left, and the chosen repository at the right."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from antiphon.core.errors import AntiphonError
from antiphon.library.hub.records import Listing
from antiphon.library.hub.reference import Reference, parse_reference
from antiphon.library.starters import best_starter, starters
from antiphon.services.library.library import Library
from antiphon.ui.dialogs import present
from antiphon.ui.library.repository_panel import RepositoryPanel
from antiphon.ui.library.token_dialog import TokenDialog
from antiphon.ui.library.words import button, room_cell, starter_facts
from antiphon.ui.notice import Notice
from antiphon.ui.plain_text import plain_label
from antiphon.ui.rows import Row, RowList
from antiphon.ui.search_field import SearchField
from antiphon.ui.theme import Theme

_LIST_WIDTH = 400


class DiscoverPage(QWidget):
    def __init__(self, theme: Theme, library: Library) -> None:
        super().__init__()
        self._theme, self._library = theme, library
        self._asking: asyncio.Task[None] | None = None
        self.search = SearchField(theme, self.tr("Search Hugging Face, or paste a name or address"))
        self.heading = plain_label(role="section")
        self.results = RowList(theme, self.tr("Repositories"), lines=2)
        self.notice = Notice(theme)
        self.panel = RepositoryPanel(theme, library)
        self.token_button = button(
            self.tr("Access token…"), lambda: library.workers.spawn(self._edit_token()), "ghost"
        )
        self._lay_out()
        self.setFocusProxy(self.search)
        self.search.returnPressed.connect(self._submit)
        self.search.textChanged.connect(self._follow_text)
        self.results.chosen.connect(lambda row: self._ask(self._open(row.key)))
        library.local.changed.connect(self._show_starters)
        self._show_starters()

    def _lay_out(self) -> None:
        asking = QHBoxLayout()
        asking.addWidget(self.search, 1)
        asking.addWidget(button(self.tr("Search"), self._submit))
        asking.addWidget(self.token_button)
        self.results.setFixedWidth(_LIST_WIDTH)
        left = QVBoxLayout()
        left.addWidget(self.heading)
        left.addWidget(self.results, 1)
        body = QHBoxLayout()
        body.setSpacing(14)
        body.addLayout(left)
        body.addWidget(self.panel, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(10)
        column.addLayout(asking)
        column.addWidget(self.notice)
        column.addLayout(body, 1)

    def _follow_text(self, text: str) -> None:
        if not text:
            self._stop_asking()
            self._show_starters()

    def _show_starters(self) -> None:
        if self.search.text():
            return
        local = self._library.local
        best, rows = best_starter(local.memory_bytes), []
        for starter in starters():
            verdict = room_cell(local.room_for(starter.download_bytes)).text
            rows.append(
                Row(
                    Reference(starter.repository, choice=starter.quant),
                    starter.name,
                    starter_facts(starter),
                    self.tr("Best for this computer") if starter == best else verdict,
                    "star" if starter == best else "cube",
                )
            )
        self.heading.setText(self.tr("Starters"))
        self.results.show_rows(rows)

    def _submit(self) -> None:
        if text := self.search.text().strip():
            self._ask(self._find(text))

    def _ask(self, question: Coroutine[Any, Any, None]) -> None:
        async def reporting() -> None:
            try:
                await question
            except AntiphonError as error:
                self.panel.show_hint()
                self.notice.show_problem(error.problem)

        self._stop_asking()
        self._asking = self._library.workers.spawn(reporting())
        self._asking.add_done_callback(lambda _task: question.close())

    def _stop_asking(self) -> None:
        self.notice.hide()
        if self._asking and self._asking.cancel():
            self.panel.show_hint()

    async def _find(self, text: str) -> None:
        if "/" in text.rstrip("/"):
            await self._open(parse_reference(text))
            return
        self.panel.show_message(self.tr("Searching…"))
        found = await self._library.hub.search(text)
        self.heading.setText(self.tr("Most downloaded first") if found else self.tr("No matches"))
        self.results.show_rows([self._row(listing) for listing in found])
        if found:
            self.results.select(Reference(found[0].id))
            await self._open(Reference(found[0].id))
        else:
            advice = self.tr("Try fewer words, or paste a repository's OWNER/NAME or address.")
            self.panel.show_message(advice)

    async def _open(self, reference: Reference) -> None:
        self.panel.show_message(self.tr("Looking up {name}…").format(name=reference.repository))
        self.panel.show_repository(await self._library.hub.look_up(reference), reference)

    def _row(self, listing: Listing) -> Row:
        owner, _, name = listing.id.partition("/")
        detail = self.tr("{owner} · {downloads:,} downloads · {likes:,} likes")
        detail = detail.format(owner=owner, downloads=listing.downloads, likes=listing.likes)
        return Row(Reference(listing.id), name, detail, icon="cube")

    async def _edit_token(self) -> None:
        has_token = await self._library.hub.has_token()
        present(TokenDialog(self, self._theme, self._library, has_token))
