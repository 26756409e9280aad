"""The rows of a user's message: chips for its attachments, and a bubble with its text as typed."""

import re
from collections.abc import Iterator
from itertools import islice
from math import ceil

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QFontMetricsF

from antiphon.core.chat import Message
from antiphon.markup.blocks import Span
from antiphon.ui.transcript.formats import CHIP_ICON_EMS, SMALL_EMS
from antiphon.ui.transcript.lines import cut, elided, is_right_to_left
from antiphon.ui.transcript.rows import Frame, Kind, Row
from antiphon.ui.transcript.thumbnails import thumbnail_row

# Characters and lines: at first, and with each "show more".
_OPENING = (1500, 16)
_STEP = (40_000, 1000)
_WIDEST = 0.88


class TypedRows:
    """Shows an excerpt, since a paste can run to megabytes."""

    def __init__(self) -> None:
        self._start = 0
        self._stop: int | None = None

    def show_more(self, text: str) -> None:
        stop = self._excerpt_end(text)
        self._stop = _end(text, stop + 1, *_STEP)

    def reveal(self, text: str, pattern: re.Pattern[str], nth: int) -> int:
        """Moves the excerpt to a match, and says which of the excerpt's matches that is."""
        match = next(islice(pattern.finditer(text), nth, None), None)
        if match and not self._start <= match.start() < match.end() <= self._excerpt_end(text):
            near_top = match.end() <= _end(text, 0, *_STEP)
            self._start = 0 if near_top else max(0, match.start() - 200)
            self._stop = _end(text, match.end(), *_OPENING)
        return len(pattern.findall(text, self._start, match.start())) if match else 0

    def rows(self, message: Message, frame: Frame) -> list[Row]:
        chips = [
            thumbnail_row(each.name, each.picture, frame)
            if each.picture
            else _chip(each.name, frame)
            for each in message.attachments
        ]
        return chips + list(self._bubble(message.text, frame)) if message.text else chips

    def _excerpt_end(self, text: str) -> int:
        return self._stop or _end(text, 0, *_OPENING)

    def _bubble(self, text: str, frame: Frame) -> Iterator[Row]:
        look, stop = frame.look, self._excerpt_end(text)
        lines = re.split(r"\r\n?|\n", ("…" if self._start else "") + text[self._start : stop])
        width = frame.width * _WIDEST
        if stop >= len(text) and len(lines) <= _OPENING[1] and "\t" not in text:
            metrics = QFontMetricsF(look.font())
            natural = max(metrics.horizontalAdvance(line[:400]) for line in lines)
            width = min(width, natural + 2 * look.padding + 2)
        row = frame.row(Kind.TYPED, gap_ems=1.1)._replace(inset=frame.width - ceil(width))
        for line in lines:
            row = row._replace(right_to_left=is_right_to_left(line, row.right_to_left))
            for number, piece in enumerate(cut(line)):
                yield row._replace(pieces=(Span(piece),), joined=bool(number))
                row = row._replace(gap=0)
        if stop < len(text):
            caption = QCoreApplication.translate("Transcript", "Show more ({count} characters)")
            caption = caption.format(count=f"{len(text) - stop:,}")
            yield frame.row(Kind.SHOW_MORE, caption, 0.4)._replace(inset=row.inset)


def _end(text: str, start: int, chars: int, lines: int) -> int:
    """A short remainder is not worth a click."""
    end = start + len("\n".join(text[start : start + chars].split("\n")[:lines]))
    return len(text) if len(text) - end < 200 and text.count("\n", end) < 5 else end


def _chip(name: str, frame: Frame) -> Row:
    look = frame.look
    metrics = QFontMetricsF(look.font(SMALL_EMS))
    trim = 2 * look.padding + look.px(CHIP_ICON_EMS) + 2
    name = elided(name, metrics, frame.width * _WIDEST - trim)
    inset = frame.width - ceil(metrics.horizontalAdvance(name)) - trim
    return frame.row(Kind.CHIP, name, 0.85)._replace(inset=inset)
