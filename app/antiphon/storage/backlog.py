"""Writes that the disk refused, kept in order until it takes them."""

from collections.abc import Callable
from typing import NamedTuple

from antiphon.storage.database_errors import may_pass


class Subject(NamedTuple):
    """What a write sets. A later write of the same subject makes an earlier one needless."""

    chat_id: str | None
    part: object


class Backlog:
    """For one thread, though any may ask whether it is empty."""

    def __init__(self, on_lost: Callable[[Exception], object]) -> None:
        self._on_lost = on_lost
        self._waiting: dict[Subject, Callable[[], None]] = {}

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def write(self, subject: Subject, write: Callable[[], None]) -> None:
        """Raises if it cannot be done now, and keeps it if it may be possible later."""
        try:
            self.flush(but=subject)
            write()
        except Exception as error:
            if may_pass(error):
                # Built aside, so that the backlog never looks empty from another thread.
                others = {key: kept for key, kept in self._waiting.items() if key != subject}
                self._waiting = others | {subject: write}
            raise
        self._waiting.pop(subject, None)

    def flush(self, but: Subject | None = None) -> None:
        for subject in [subject for subject in self._waiting if subject != but]:
            try:
                self._waiting[subject]()
            except Exception as error:
                if may_pass(error):
                    raise
                self._on_lost(error)
            del self._waiting[subject]

    def flush_for(self, chat_id: str) -> None:
        """A chat that was read without its latest writes would then be saved over them."""
        if any(subject.chat_id == chat_id for subject in self._waiting):
            self.flush()
