"""The app's settings, each declared once, here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from antiphon.core.model import LoadOptions


class Appearance(StrEnum):
    SYSTEM = auto()
    LIGHT = auto()
    DARK = auto()


class Language(StrEnum):
    SYSTEM = auto()
    ENGLISH = "en"
    SIMPLIFIED_CHINESE = "zh_CN"


@dataclass(frozen=True, slots=True)
class ApiSettings:
    enabled: bool = False
    port: int = 8737
    # Whether other programs' prompts may be written to the disk cache.
    disk_cache: bool = False
    # For a whole request, from its first byte to its last.
    timeout_s: float = 1800.0


@dataclass(frozen=True, slots=True)
class Settings:
    appearance: Appearance = Appearance.SYSTEM
    language: Language = Language.SYSTEM
    text_zoom: float = 1.0
    prefill_ahead: bool = True
    # 0 switches the disk cache off.
    disk_cache_mb: int = 4096
    # Off by default, since slow machines are normal.
    wait_timeout_s: float | None = None
    run_timeout_s: float | None = None
    # None keeps an idle model until its memory is needed.
    unload_idle_minutes: float | None = 30.0
    api: ApiSettings = field(default_factory=ApiSettings)
    # The current model first.
    recent_models: tuple[Path, ...] = ()
    load_options: Mapping[Path, LoadOptions] = field(default_factory=dict)
