"""Recent replies as they were generated, so that the next turn can carry on from their KV.

A client sends back a parsed call, which the template may write with other spacing or order, and
even plain text can come out as other tokens. So the next prompt is the earlier prompt's tokens,
the reply's tokens, and only then what the template writes.
"""

import json
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import xxhash

from antiphon.engine.encoding import Encoder
from antiphon.engine.marks import Marks
from antiphon.engine.protocol.layout import Layout
from antiphon.engine.protocol.messages import ChatMessage, ChatRequest, Speaker, Tool, ToolCall
from antiphon.engine.protocol.parser import Written
from antiphon.engine.protocol.variables import arguments_of
from antiphon.engine.tokens import packed, unpacked

_MOST_REPLIES = 512
_MOST_BYTES = 16 << 20
_STAND_IN = "stand-in-value"


@dataclass(frozen=True, slots=True)
class Asked:
    """A prompt, in little space."""

    key: bytes
    tokens: bytes
    text_length: int
    text_digest: bytes
    # It holds reasoning, which templates leave out once the user has spoken again.
    has_reasoning: bool

    @classmethod
    def of(
        cls, request: ChatRequest, tools: Sequence[Tool], text: str, carried: "Carried"
    ) -> "Asked":
        key = _request_key(request.messages, tools, request.thinking)
        return cls(key, packed(carried.tokens), len(text), _digest(text), carried.has_reasoning)

    def opens(self, text: str) -> bool:
        return _digest(text[: self.text_length]) == self.text_digest


@dataclass(frozen=True, slots=True)
class Carried:
    tokens: list[int]
    has_reasoning: bool = False


class Recall:
    def __init__(self, encoder: Encoder, layout: Layout) -> None:
        self._encoder = encoder
        self._layout = layout
        self._lock = threading.Lock()
        self._replies: OrderedDict[bytes, tuple[Asked, Written]] = OrderedDict()

    def remember(self, asked: Asked, written: Written) -> None:
        reply = written.reply
        if len(reply.calls) != len(written.call_ids):
            return
        key = _reply_key(asked.key, reply.content, reply.calls)
        with self._lock:
            self._replies[key] = asked, written
            self._replies.move_to_end(key)
            size = sum(_size(*each) for each in self._replies.values())
            while size > _MOST_BYTES or len(self._replies) > _MOST_REPLIES:
                size -= _size(*self._replies.popitem(last=False)[1])

    def carry_on(
        self,
        request: ChatRequest,
        tools: Sequence[Tool],
        thinking: bool | None,
        rendered: str,
        marks: Marks,
    ) -> Carried | None:
        """None unless the last reply came from here, and nothing before it has changed."""
        messages = request.messages
        at = max((i for i, m in enumerate(messages) if m.role is Speaker.ASSISTANT), default=0)
        message, later = messages[at], messages[at + 1 :]
        if not (at and later):
            return None
        asked_key = _request_key(messages[:at], tools, request.thinking)
        with self._lock:
            found = self._replies.get(_reply_key(asked_key, message.text, message.tool_calls))
        if found is None:
            return None
        asked, written = found
        has_reasoning = asked.has_reasoning or bool(written.reply.reasoning)
        same_turn = message.tool_calls and all(m.role is Speaker.TOOL for m in later)
        if not same_turn and (has_reasoning or not asked.opens(rendered)):
            return None
        if message.tool_calls:
            rest = self._after_calls(message, written, later, thinking, marks)
        else:
            reply, rest = marks.text(written.text), rendered[asked.text_length :]
            rest = rest.removeprefix(reply) if rest.startswith(reply) else ""
        # They differ if a stop string cut the reply short.
        if not rest or self._encoder.vocabulary.text(written.tokens) != written.text:
            return None
        tokens = [*unpacked(asked.tokens), *written.tokens, *marks.tokens(rest)]
        return Carried(tokens, has_reasoning)

    def _after_calls(
        self,
        message: ChatMessage,
        written: Written,
        later: Sequence[ChatMessage],
        thinking: bool | None,
        marks: Marks,
    ) -> str:
        """Found by rendering stand-ins, whose end cannot be mistaken as a real call's might."""
        form = self._layout.tool_format()
        is_whole = written.text.rstrip().endswith(form.closing)
        if not is_whole or (form.one_call_per_turn and len(message.tool_calls) > 1):
            return ""
        pairs = zip(message.tool_calls, written.call_ids, strict=True)
        ids = {call.id: own or call.id for call, own in pairs}
        calls = [ToolCall(ids[call.id], call.name, "{}") for call in message.tool_calls]
        calls[-1] = replace(calls[-1], arguments=json.dumps({"key": _STAND_IN}))
        chat = [
            ChatMessage(Speaker.USER, ("Hello",)),
            ChatMessage(Speaker.ASSISTANT, tool_calls=tuple(calls)),
            *(replace(m, tool_call_id=ids.get(m.tool_call_id, m.tool_call_id)) for m in later),
        ]
        rest = self._layout.render(chat, (), thinking, marks).partition(_STAND_IN)[2]
        return rest.partition(form.closing)[2].removeprefix(form.closing)


def _size(asked: Asked, written: Written) -> int:
    return len(asked.tokens) + 64 * len(written.tokens)


def _request_key(
    messages: Sequence[ChatMessage], tools: Sequence[Tool], thinking: bool | None
) -> bytes:
    """Clients differ in whether they send reasoning back, some from one turn to the next."""
    chat = [(m.role.value, m.parts, m.tool_call_id, *_as_sent(m.tool_calls)) for m in messages]
    return _digest(repr((chat, tuple(tools), thinking)))


def _reply_key(request_key: bytes, content: str, calls: Sequence[ToolCall]) -> bytes:
    return _digest(repr((request_key, content.strip(), _as_sent(calls))))


def _as_sent(calls: Sequence[ToolCall]) -> list[tuple[str, str, str]]:
    """Clients may parse the arguments and write them anew."""
    return [(call.id, call.name, json.dumps(arguments_of(call), sort_keys=True)) for call in calls]


def _digest(text: str) -> bytes:
    return xxhash.xxh3_128_digest(text.encode(errors="surrogatepass"))
