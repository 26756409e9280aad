"""Every model on this computer, with the chosen one's details beside the list."""

from collections.abc import Hashable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from antiphon.library.file_names import parameter_count
from antiphon.library.listing import LocalModel
from antiphon.library.room import Room
from antiphon.services.library.library import Library
from antiphon.ui.dialogs import present
from antiphon.ui.figures import byte_size
from antiphon.ui.library.details import Details
from antiphon.ui.library.folders_dialog import FoldersDialog
from antiphon.ui.library.table import Cell, Table, TableRow
from antiphon.ui.library.words import button, room_cell, size_cell, source_name, token_count
from antiphon.ui.models.loader import ModelLoader
from antiphon.ui.notice import Notice, problem_text
from antiphon.ui.plain_text import plain_label
from antiphon.ui.search_field import SearchField
from antiphon.ui.theme import Theme


class LocalPage(QWidget):
    def __init__(self, theme: Theme, library: Library, loader: ModelLoader) -> None:
        super().__init__()
        self._local, self._loaded = library.local, loader.choice.models
        self._preferences = loader.choice.preferences
        self._marked: set[Path] = set()
        self.search = SearchField(theme, self.tr("Filter by name, architecture, type or source"))
        self.kind = QComboBox()
        self.kind.setAccessibleName(self.tr("Show"))
        self.kind.addItems(
            [self.tr("All models"), self.tr("Fit here"), self.tr("See pictures"), self.tr("Broken")]
        )
        self.folders_button = button(
            self.tr("Folders…"), lambda: present(FoldersDialog(self, theme, library.local))
        )
        self.table = Table(theme, self.tr("Models"), self._titles(), wide_column=0)
        self.table.allow_sorting()
        self.empty = plain_label(role="muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.summary = plain_label(role="muted")
        self.notice = Notice(theme)
        self.details = Details(theme, library, loader)
        self._lay_out()
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self.table.setFocus)
        self.kind.currentIndexChanged.connect(self._refresh)
        self.table.current_changed.connect(self._show_details)
        self.table.chosen.connect(self.details.use_button.click)
        library.local.changed.connect(self._refresh)
        library.local.failed.connect(self.notice.show_problem)
        loader.choice.changed.connect(self._follow_loads)
        self._refresh()

    def _titles(self) -> list[str]:
        return [
            self.tr("Name"),
            self.tr("Architecture"),
            self.tr("Params"),
            self.tr("Quant"),
            self.tr("Context"),
            self.tr("Fits here"),
            self.tr("Size"),
            self.tr("Source"),
        ]

    def _lay_out(self) -> None:
        tools = QHBoxLayout()
        tools.addWidget(self.search, 1)
        tools.addWidget(self.kind)
        tools.addWidget(self.folders_button)
        tools.addWidget(button(self.tr("Refresh"), self._local.refresh))
        column = QVBoxLayout()
        column.addLayout(tools)
        column.addWidget(self.notice)
        column.addWidget(self.table, 1)
        column.addWidget(self.empty, 1)
        column.addWidget(self.summary)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(14)
        row.addLayout(column, 1)
        row.addWidget(self.details)

    def _follow_loads(self) -> None:
        if self._marked != self._loaded.loaded.keys():
            self._refresh()

    def _refresh(self) -> None:
        self._marked, chosen = set(self._loaded.loaded), self.table.current_key()
        models, words = self._local.models, self.search.text().casefold().split()
        rows = [self._row(model) for model in models if self._is_of_kind(model)]
        texts = (" ".join(cell.text for cell in row.cells).casefold() for row in rows)
        shown = [r for r, text in zip(rows, texts, strict=True) if all(w in text for w in words)]
        self.table.show_rows(shown)
        self._select(chosen)
        self.table.setVisible(bool(shown))
        self.empty.setVisible(not shown)
        if not self._local.is_read:
            self.empty.setText(self.tr("Looking for models…"))
        elif models:
            self.empty.setText(self.tr("No model matches."))
        else:
            self.empty.setText(
                self.tr("No models yet. Download one under Discover, or add a folder of them.")
            )
        summary = self.tr("Models: {count} · {size} on disk · {memory} of memory in this computer")
        self.summary.setText(
            summary.format(
                count=len(models),
                size=byte_size(sum(model.size_bytes for model in models)),
                memory=byte_size(self._local.memory_bytes),
            )
        )

    def _select(self, chosen: Hashable) -> None:
        """What was chosen, or else the current model, or else the first that can be used."""
        listed = [row.key for row in self.table.rows]
        if chosen not in listed:
            usable = {model.path for model in self._local.models if model.header}
            wanted = (self._preferences.current_model, *(key for key in listed if key in usable))
            self.table.select(next((path for path in wanted if path in listed), None))

    def _is_of_kind(self, model: LocalModel) -> bool:
        fits = model.header and self._local.room_for(model.loaded_bytes) != Room.TOO_LARGE
        return bool((True, fits, model.projector, model.problem)[self.kind.currentIndex()])

    def _row(self, model: LocalModel) -> TableRow:
        ending = [size_cell(model.size_bytes), Cell(source_name(model.source), color="muted")]
        if header := model.header:
            is_loaded = model.path in self._marked
            icon = "check-circle" if is_loaded else "eye" if model.projector else "cube"
            middle = [
                Cell(header.architecture, color="muted"),
                Cell(parameter_count(header.parameters), header.parameters),
                Cell(model.quant),
                Cell(token_count(header.trained_tokens), header.trained_tokens),
                room_cell(self._local.room_for(model.loaded_bytes)),
            ]
        else:
            assert model.problem
            icon, reason = "warning-circle", problem_text(model.problem)
            # The row already starts with the file's name.
            reason = reason.replace(model.path.name, self.tr("This file"), 1)
            middle = [Cell(reason, color="danger", columns=5), *[Cell()] * 4]
        return TableRow(model.path, [Cell(model.name, icon=icon), *middle, *ending])

    def _show_details(self) -> None:
        path = self.table.current_key()
        self.details.show_model(next((m for m in self._local.models if m.path == path), None))
