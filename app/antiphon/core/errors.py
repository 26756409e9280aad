"""Failures that users are told about."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto


class Fix(StrEnum):
    """A remedy that the window can offer as a button."""

    CHOOSE_MODEL = auto()
    CHOOSE_TEMPLATE = auto()
    LOAD_OPTIONS = auto()
    LARGER_POOL = auto()
    EDIT_SAMPLING = auto()


@dataclass(frozen=True, slots=True)
class Problem:
    """What went wrong and what to do about it.

    Cause and remedy are literal `str.format` patterns, kept apart from their values so that
    they can be translated.
    """

    cause: str
    remedy: str = ""
    fix: Fix | None = None
    values: Mapping[str, str | int | float] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip().format_map(self.values)

    def as_error(self) -> "AntiphonError":
        return AntiphonError(self.cause, self.remedy, self.fix, **self.values)


class AntiphonError(Exception):
    def __init__(
        self, cause: str, remedy: str = "", fix: Fix | None = None, /, **values: str | int | float
    ) -> None:
        super().__init__(cause, remedy, fix)
        self.problem = Problem(cause, remedy, fix, values)

    def __str__(self) -> str:
        return str(self.problem)


class WorkCancelled(Exception):
    """Long work stopped because the user asked it to."""
