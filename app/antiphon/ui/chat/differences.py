"""Saying how the panes of a comparison differ."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from PySide6.QtCore import QCoreApplication

from antiphon.core.chat import ChatSettings
from antiphon.core.model_names import short_name
from antiphon.core.sampling import Sampling
from antiphon.core.titles import shortened
from antiphon.ui.chat.sampling_words import sampling_words
from antiphon.ui.chat.thinking import thinking_words


def differences(panes: Sequence[ChatSettings], current_model: Path | None) -> list[str]:
    """For each pane, its value of everything on which the panes do not all agree."""
    traits = [_traits(settings, current_model) for settings in panes]
    varying = [name for name in traits[0] if len({each[name][0] for each in traits}) > 1]
    return [
        " · ".join(filter(None, _words(settings, each, varying)))
        or _unremarkable(settings, varying)
        for settings, each in zip(panes, traits, strict=True)
    ]


def _words(
    settings: ChatSettings, traits: dict[str, tuple[object, str]], varying: Sequence[str]
) -> list[str]:
    # A preset's name stands for all that it sets.
    named = ("model", "preset") if settings.preset_name else varying
    return [traits[name][1] for name in varying if name in named]


def _unremarkable(settings: ChatSettings, varying: Sequence[str]) -> str:
    if varying:
        return QCoreApplication.translate("Comparison", "Model defaults")
    if settings.sampling.seed is None:
        return QCoreApplication.translate("Comparison", "Random seed")
    return QCoreApplication.translate("Comparison", "The same as the others")


def _traits(settings: ChatSettings, current_model: Path | None) -> dict[str, tuple[object, str]]:
    """Each setting's value, and the words for it. A default needs no words."""
    model = settings.model_path or current_model
    prompt = settings.system_prompt
    traits: dict[str, tuple[object, str]] = {
        "model": (model, short_name(model) if model else ""),
        "preset": (settings.preset_name, settings.preset_name),
        "thinking": (settings.thinking, thinking_words(settings.thinking)),
    }
    words = sampling_words()
    for field in fields(Sampling):
        value, caption = getattr(settings.sampling, field.name), words[field.name].caption
        is_number = isinstance(value, int | float)
        traits[field.name] = (
            value,
            f"{caption} {value:.10g}" if is_number else caption * bool(value),
        )
    traits["prompt"] = prompt, f"“{shortened(prompt)}”" if prompt else ""
    return traits
