"""What a model would take with the options as they stand, against the memory that is free."""

from dataclasses import asdict

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QVBoxLayout

from antiphon.core.errors import Problem
from antiphon.core.memory import Device
from antiphon.engine.sizing import Estimate
from antiphon.ui.figures import byte_size
from antiphon.ui.models.placement_words import placement_name, placement_reason
from antiphon.ui.notice import problem_text
from antiphon.ui.plain_text import plain_label
from antiphon.ui.theme import set_role

_WIDTH = 350


class FitCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        set_role(self, "card")
        self.setFixedWidth(_WIDTH)
        # None while it is being worked out, or cannot be.
        self.estimate: Estimate | None = None
        self.verdict = plain_label(wrap=True)
        self.backend = plain_label(role="muted", wrap=True)
        # The caption, RAM and VRAM.
        self.rows: dict[str, tuple[QLabel, QLabel, QLabel]] = {}
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(5)
        for number, (key, caption) in enumerate(self._captions().items()):
            role = {"heading": "section", "total": "section", "free": "muted"}.get(key, "")
            self.rows[key] = (
                plain_label(caption, role),
                plain_label("", role),
                plain_label("", role),
            )
            for place, label in enumerate(self.rows[key]):
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                grid.addWidget(label, number, place, side)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(10)
        column.addLayout(grid)
        column.addWidget(self.verdict)
        column.addWidget(self.backend)
        column.addStretch()
        self._show_sizes({}, {})
        self.show_working()

    def show_working(self) -> None:
        self.estimate = None
        self._judge(self.tr("Working it out…"), "muted")

    def show_problem(self, problem: Problem) -> None:
        self._show_sizes({}, {})
        self._judge(problem_text(problem), "danger")

    def show_estimate(self, estimate: Estimate) -> None:
        self.estimate = estimate
        machine, ram, vram = estimate.machine, estimate.allocation.ram, estimate.allocation.vram
        in_vram = asdict(vram) | {"total": vram.total, "free": machine.free_vram_bytes}
        self._show_sizes(
            asdict(ram) | {"total": ram.total, "free": machine.available_bytes},
            in_vram if machine.gpus else {},
        )
        if not estimate.fits_vram:
            self._judge(self.tr("Does not fit in VRAM. Choose fewer GPU layers."), "danger")
        elif not estimate.fits_ram:
            advice = self.tr("Does not fit in RAM. Choose a smaller pool, or a quantized KV cache.")
            self._judge(advice, "danger")
        else:
            fits = self.tr("Fits: {cells:,} cells, {sequences} sequence IDs.")
            self._judge(fits.format(cells=estimate.cells, sequences=estimate.sequences), "")
        runs_on = self.tr("Back end: {name}. Threads: {threads}.").format(
            name=placement_name(estimate.placement), threads=estimate.threads
        )
        lines = (runs_on, placement_reason(estimate.placement), *map(self._describe, machine.gpus))
        self.backend.setText("\n".join(filter(None, lines)))
        # Or the dialog would squeeze the wrapped lines, and not grow.
        self.setMinimumHeight(self.heightForWidth(_WIDTH))

    def _captions(self) -> dict[str, str]:
        return {
            "heading": self.tr("Memory"),
            "weights": self.tr("Weights"),
            "kv": self.tr("KV pool"),
            "window_kv": self.tr("Sliding windows"),
            "recurrent": self.tr("Recurrent state"),
            "compute": self.tr("Compute buffers"),
            "output": self.tr("Output buffer"),
            "projector": self.tr("Projector"),
            "total": self.tr("Total"),
            "free": self.tr("Free"),
        }

    def _show_sizes(self, ram: dict[str, int], vram: dict[str, int]) -> None:
        for key, (caption, in_ram, in_vram) in self.rows.items():
            is_usual = key not in ("window_kv", "recurrent", "projector")
            is_shown = is_usual or bool(ram.get(key) or vram.get(key))
            in_ram.setText(_size(ram.get(key)))
            in_vram.setText(_size(vram.get(key)))
            caption.setVisible(is_shown)
            in_ram.setVisible(is_shown)
            in_vram.setVisible(is_shown and bool(vram))
        self.rows["heading"][1].setText(self.tr("RAM"))
        self.rows["heading"][2].setText(self.tr("VRAM"))

    def _judge(self, words: str, role: str) -> None:
        self.verdict.setText(words)
        set_role(self.verdict, role)

    def _describe(self, gpu: Device) -> str:
        if gpu.free_bytes is None or gpu.total_bytes is None:
            return self.tr("{gpu}: memory unknown").format(gpu=gpu.description)
        return self.tr("{gpu}: {free} of {total} free").format(
            gpu=gpu.description, free=byte_size(gpu.free_bytes), total=byte_size(gpu.total_bytes)
        )


def _size(size: int | None) -> str:
    return byte_size(size) if size else "–"
