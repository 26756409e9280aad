"""Saying which back end a model computes on, and why."""

from PySide6.QtCore import QCoreApplication

from antiphon.core.memory import Placement
from antiphon.ui.notice import problem_text


def placement_name(placement: Placement) -> str:
    is_split = 0 < placement.gpu_layers < placement.layers
    return f"{placement.backend} + CPU" if is_split else placement.backend


def placement_reason(placement: Placement) -> str:
    if placement.reason:
        return problem_text(placement.reason)
    return QCoreApplication.translate("Placement", "All {layers} layers are on the GPU.").format(
        layers=placement.layers
    )
