"""A streaming reply as reasoning, content and tool calls, the same however it is cut up."""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from antiphon.core.reasoning import HARMONY_CHANNEL, HARMONY_END, TAG_PAIRS
from antiphon.engine.protocol.calls import Tools, call_of
from antiphon.engine.protocol.formats import HARMONY, ToolFormat
from antiphon.engine.protocol.messages import Delta, ToolCall
from antiphon.engine.protocol.reader import Reader, Reading

_HARMONY_CALL = "to=functions."
_RECIPIENT = re.compile(re.escape(_HARMONY_CALL) + r"([^\s<]+)")


@dataclass(frozen=True, slots=True)
class Written:
    """A finished reply: as the model wrote it, and as the client got it."""

    text: str
    tokens: tuple[int, ...]
    # What the model called its calls, in formats where it does.
    call_ids: tuple[str, ...]
    reply: Delta


class _Channel:
    """Can hold back white space, which is dropped if a tag follows it."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._space: list[str] = []
        self._sent = 0

    def write(self, text: str) -> None:
        if body := text.rstrip():
            self.write_all(body)
        self._space.append(text[len(body) :])

    def write_all(self, text: str = "") -> None:
        self.parts += filter(None, (*self._space, text))
        self._space = []

    def separate(self, space: str) -> None:
        self._space = [space] if self.parts else []

    def take(self) -> str:
        new, self._sent = self.parts[self._sent :], len(self.parts)
        return "".join(new)


class ReplyParser:
    def __init__(
        self,
        form: ToolFormat | None,
        tools: Tools,
        *,
        starts_in_reasoning: bool = False,
        parallel_calls: bool = True,
        on_finish: Callable[[Written], None] = lambda _: None,
    ) -> None:
        self._form = form
        self._tools = tools
        self._parallel_calls = parallel_calls
        self._on_finish = on_finish
        self._reader = Reader()
        self._reasoning, self._content = _Channel(), _Channel()
        self._calls: list[ToolCall] = []
        self._call_ids: list[str] = []
        self._text: list[str] = []
        self._tokens: list[int] = []
        self._reading = self._read(starts_in_reasoning)

    @property
    def reply(self) -> Delta:
        """All deltas so far, as one."""
        reasoning, content = "".join(self._reasoning.parts), "".join(self._content.parts)
        return Delta(reasoning, content, tuple(self._calls))

    def feed(self, text: str, tokens: Sequence[int] = ()) -> Delta:
        self._text.append(text)
        self._tokens += tokens
        self._reader.add(text)
        known = len(self._calls)
        next(self._reading, None)
        return Delta(self._reasoning.take(), self._content.take(), tuple(self._calls[known:]))

    def finish(self) -> Delta:
        self._reader.ended = True
        last = self.feed("")
        text, tokens = "".join(self._text), tuple(self._tokens)
        self._on_finish(Written(text, tokens, tuple(self._call_ids), self.reply))
        return last

    def _read(self, starts_in_reasoning: bool) -> Reading[None]:
        """Only a tag that opens the reply starts reasoning, as in `split_reply`."""
        reader, closings = self._reader, dict(TAG_PAIRS)
        space = yield from reader.space()
        headers = [HARMONY_CHANNEL, *([_HARMONY_CALL] if self._form is HARMONY else [])]
        if (yield from reader.peek(*headers)):
            yield from self._read_harmony()
            return
        opening = yield from reader.accept(*closings)
        if opening or starts_in_reasoning:
            ends = (closings[opening],) if opening else tuple(closings.values())
            yield from reader.space()
            yield from reader.until(ends, self._reasoning.write)
            yield from reader.accept(*ends)
            space = (yield from reader.space()).lstrip("\r\n ")
        self._content.write(space)
        yield from self._read_answer()
        self._content.write_all()

    def _read_answer(self) -> Reading[None]:
        reader, form, content = self._reader, self._form, self._content
        while form and form.read:
            if form.may_follow_text:
                opening = yield from reader.until(form.openings, content.write)
            else:
                opening = yield from reader.peek(*form.openings)
            if not opening:
                break
            reader.taken()
            try:
                self._add((yield from form.read(reader, self._tools)))
            except (ValueError, RecursionError):
                content.write(reader.taken())
                if not form.may_follow_text:
                    break
            else:
                yield from reader.space()
                content.separate("" if reader.is_spent else "\n")
        yield from reader.until((), content.write_all)

    def _read_harmony(self) -> Reading[None]:
        reader = self._reader
        while not reader.is_spent:
            parts: list[str] = []
            yield from reader.until(("<|message|>",), parts.append)
            yield from reader.accept("<|message|>")
            header, parts = "".join(parts), []
            if recipient := self._form and _RECIPIENT.search(header):
                yield from reader.until((HARMONY_END, "<|call|>"), parts.append)
                try:
                    self._add([call_of(recipient[1], "".join(parts))])
                except (ValueError, RecursionError):
                    self._content.write_all("".join(parts))
            elif re.search(r"<\|channel\|>\s*final", header):
                yield from reader.until((HARMONY_END,), self._content.write_all)
            else:
                self._reasoning.separate("\n\n")
                yield from reader.space()
                yield from reader.until((HARMONY_END,), self._reasoning.write)
            yield from reader.accept(HARMONY_END, "<|call|>")

    def _add(self, calls: list[ToolCall]) -> None:
        for call in calls:
            self._call_ids.append(call.id)
            if self._parallel_calls or not self._calls:
                self._calls.append(replace(call, id=f"call_{secrets.token_hex(12)}"))
