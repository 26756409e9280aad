"""Swapping TeX for its picture, once there is one."""

from concurrent.futures import Future

from antiphon.markup.blocks import Span, Spans, Style
from antiphon.markup.formula import Drawing
from antiphon.ui.transcript.rows import Picture, Pieces
from antiphon.ui.transcript.typesetter import Typesetter

# The math font runs small beside a sans-serif.
_SCALE = 1.15
_SMALLEST = 0.5
_TALLEST_EMS = 40


class FormulaPieces:
    def __init__(self, typesetter: Typesetter) -> None:
        self._typesetter = typesetter
        self._orders: dict[tuple[str, bool], Future[Drawing | None]] = {}
        # Collects what `pieces` is still waiting for; the caller empties it.
        self.awaited: list[Future[Drawing | None]] = []

    def pieces(self, spans: Spans, em: int, width: float, display: bool = False) -> Pieces:
        """A formula stays TeX until it is drawn, and for good if it cannot be or cannot fit."""
        return tuple(
            self._piece(span, em, width, display) if Style.MATH in span.style else span
            for span in spans
        )

    def _piece(self, span: Span, em: int, width: float, display: bool) -> Span | Picture:
        key = (span.text, display)
        if key not in self._orders:
            self._orders[key] = self._typesetter.formula(*key)
        order = self._orders[key]
        if not order.done():
            self.awaited.append(order)
            return span
        drawing = order.result()
        if not drawing or drawing.width <= 0 or drawing.ascent + drawing.descent > _TALLEST_EMS:
            return span
        size = int(min(em * _SCALE, width / drawing.width))
        sign = "$$" if display else "$"
        return Picture(sign + span.text + sign, drawing, size) if size >= em * _SMALLEST else span
