"""Clients' requests to prompts for one loaded model. Blocking, and safe on any thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.model import MemoryFamily, ModelInfo
from antiphon.core.reasoning import answer_opening, unclosed_reasoning
from antiphon.core.request import Prompt
from antiphon.core.sampling import Sampling
from antiphon.engine.branching import branch_points
from antiphon.engine.encoding import Encoder
from antiphon.engine.grammar.settings import check_sampler, grammar_for
from antiphon.engine.marks import Marks
from antiphon.engine.protocol import choice
from antiphon.engine.protocol.formats import HARMONY
from antiphon.engine.protocol.layout import Layout
from antiphon.engine.protocol.messages import ChatMessage, ChatRequest, Speaker, Tool
from antiphon.engine.protocol.parser import ReplyParser
from antiphon.engine.protocol.recall import Asked, Carried, Recall
from antiphon.engine.protocol.variables import texts_in
from antiphon.engine.tokens import common_length
from antiphon.llama.model import Model

# More characters than this for each token of room, and a prompt is counted before it is written.
_SUSPECT_LENGTH = 8


@dataclass(frozen=True, slots=True)
class PreparedChat:
    prompt: Prompt
    # One for each reply to the prompt.
    new_parser: Callable[[], ReplyParser]


class ProtocolWriter:
    """Nothing is ever dropped to make a prompt fit: a program would not notice."""

    def __init__(self, model: Model, encoder: Encoder, info: ModelInfo) -> None:
        self._model = model
        self._encoder = encoder
        self._info = info
        self._room = info.shape.chat_tokens - 1
        self._layout = Layout(encoder.template)
        self._recall = Recall(encoder, self._layout)

    def chat(self, request: ChatRequest) -> PreparedChat:
        tools = choice.offered_tools(request)
        messages, begun = _split_begun(request)
        marks = self._marks(request.messages, tools)
        form = self._layout.tool_format() if tools else None
        grammar = choice.grammar_of(request, form)
        # A grammar binds from the first token, which leaves no place for reasoning.
        thinking = False if grammar or begun else request.thinking
        render = partial(self._layout.render, tools=tools, thinking=thinking, marks=marks)
        rendered = render(messages)
        marks.check_pictures(rendered)

        carried = self._recall.carry_on(request, tools, thinking, rendered, marks)
        if carried is None or len(carried.tokens) > self._room:
            carried = Carried(marks.prompt_tokens(rendered))
        # There, the grammar chooses between the channel for calls and the one for answers.
        is_direct = begun or (grammar and form is not HARMONY)
        opening = answer_opening(rendered) if is_direct else ""
        reply_tokens = marks.tokens(marks.text(begun))
        tokens = [*carried.tokens, *marks.tokens(opening), *reply_tokens]
        prompt = replace(
            self._prompt(tokens, grammar),
            branch_points=self._branch_points(tokens, messages, rendered, render, marks),
            starts_in_reasoning=not opening and unclosed_reasoning(rendered) is not None,
            reply_tokens=tuple(reply_tokens),
            tiles=marks.tiles,
        )
        check_sampler(self._model, request.sampling.over(self._info.sampling), prompt)
        asked = Asked.of(request, tools, rendered + opening, replace(carried, tokens=tokens))
        new_parser = partial(
            ReplyParser,
            form,
            {tool.name: tool for tool in tools},
            starts_in_reasoning=prompt.starts_in_reasoning,
            parallel_calls=request.parallel_calls,
            on_finish=partial(self._recall.remember, asked),
        )
        return PreparedChat(prompt, new_parser)

    def template_text(self, request: ChatRequest) -> str:
        tools = choice.offered_tools(request)
        messages, begun = _split_begun(request)
        marks = self._marks(request.messages, tools)
        if tools:
            self._layout.tool_format()
        rendered = self._layout.render(messages, tools, False if begun else request.thinking, marks)
        return marks.unmarked(rendered) + (answer_opening(rendered) + begun if begun else "")

    def completion(
        self, prompt: str | Sequence[int], sampling: Sampling, suffix: str | None = None
    ) -> Prompt:
        """A raw prompt is its own template, so special tokens in it count as such."""
        vocabulary = self._model.vocabulary
        if not isinstance(prompt, str):
            self._refuse_over(len(prompt))
            if suffix or not all(token in range(vocabulary.size) for token in prompt):
                raise AntiphonError(
                    "A prompt of token IDs takes IDs from 0 to {last}, and no suffix.",
                    "Send the prompt as text.",
                    last=vocabulary.size - 1,
                )
            tokens = list(prompt)
        else:
            marks = self._marks([ChatMessage(Speaker.USER, (prompt, suffix or ""))], ())
            tokens = self._around(prompt, suffix) if suffix else marks.prompt_tokens(prompt)
        if not tokens:
            raise AntiphonError("The prompt is empty.", "This model needs some text to continue.")
        result = self._prompt(tokens, grammar_for(sampling))
        if self._info.shape.family is not MemoryFamily.PLAIN:
            result = replace(result, branch_points=branch_points(len(tokens), 0, len(tokens)))
        check_sampler(self._model, sampling.over(self._info.sampling), result)
        return result

    def _around(self, prefix: str, suffix: str) -> list[int]:
        vocabulary, plain = self._model.vocabulary, self._encoder.plain_tokens
        if vocabulary.infill_tokens is None:
            raise AntiphonError(
                "This model has no fill-in-the-middle tokens, so it cannot take a suffix.",
                "Leave the suffix out, or use a code model that has them.",
                Fix.CHOOSE_MODEL,
            )
        before, after, middle = vocabulary.infill_tokens
        bos = [] if vocabulary.required_bos is None else [vocabulary.required_bos]
        return [*bos, before, *plain(prefix), after, *plain(suffix), middle]

    def _marks(self, messages: Sequence[ChatMessage], tools: Sequence[Tool]) -> Marks:
        """Refuses what is far too long, before time is spent on it."""
        text = "".join(texts_in(messages, tools))
        if max(len(text) // _SUSPECT_LENGTH, len(messages)) > self._room:
            counted = self._encoder.count_tokens(text) + len(messages) - 1
            if counted > 2 * self._room:
                self._refuse_over(counted)
        return self._encoder.marks([text])

    def _refuse_over(self, needed: int) -> None:
        if needed > self._room:
            raise AntiphonError(
                "The prompt has {needed:,} tokens, and the context has room for {available:,}.",
                "Shorten it, or use a larger context.",
                Fix.LARGER_POOL,
                needed=needed,
                available=self._room,
            )

    def _prompt(self, tokens: list[int], grammar: str) -> Prompt:
        self._refuse_over(len(tokens))
        return Prompt(self._info.path, self._info.tokenizer_id, tuple(tokens), grammar=grammar)

    def _branch_points(
        self,
        tokens: list[int],
        messages: Sequence[ChatMessage],
        rendered: str,
        render: Callable[[Sequence[ChatMessage]], str],
        marks: Marks,
    ) -> tuple[int, ...]:
        """Measured from the end, since carried tokens need not be the template's own."""
        if self._info.shape.family is MemoryFamily.PLAIN:
            return ()
        written = marks.prompt_tokens(rendered)
        shift = len(tokens) - len(written)
        answer, question = (ChatMessage(role, ("a",)) for role in (Speaker.ASSISTANT, Speaker.USER))
        edited = [*messages[:-1], replace(messages[-1], parts=("\N{SNOWMAN}",))]
        edit_at, follow_up_at = (
            shift + common_length(written, marks.prompt_tokens(render(chat)))
            for chat in (edited, [*messages, answer, question])
        )
        return branch_points(len(tokens), edit_at, follow_up_at)


def _split_begun(request: ChatRequest) -> tuple[Sequence[ChatMessage], str]:
    """The messages to answer, and the start of the answer if the client has written one."""
    messages, begun = request.messages, ""
    if messages and messages[-1].role is Speaker.ASSISTANT:
        if messages[-1].tool_calls or (messages[-1].text and choice.is_forced(request)):
            raise AntiphonError(
                "A last message from the assistant is continued, which a tool call cannot be.",
                "End with the results of its calls, or with a message from the user.",
            )
        messages, begun = messages[:-1], messages[-1].text
    if not messages:
        raise AntiphonError("There is no message to answer.", "Send at least one from the user.")
    return messages, begun
