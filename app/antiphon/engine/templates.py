"""A model's chat template, run within limits on time, memory and output."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError, Fix
from antiphon.engine import jinja_sandbox

RENDER_TIMEOUT_S = 5.0
# On top of a multiple of the chat's own length.
_SPARE_CHARACTERS = 200_000

Turn = tuple[str, str]  # Role and content.


class ChatTemplate:
    def __init__(self, source: str, bos_text: str, eos_text: str) -> None:
        self.source = source
        self._special_texts = {"bos_token": bos_text, "eos_token": eos_text}
        self._child = ChildProcess()
        self._shown: dict[tuple[str, ...], bool] = {}

    def close(self) -> None:
        self._child.close()

    @cached_property
    def can_switch_thinking(self) -> bool:
        hello = [("user", "Hello")]
        try:
            return self._run(hello, thinking=True) != self._run(hello, thinking=False)
        except AntiphonError:  # The first message will say what is wrong, and offer another.
            return False

    def render(self, system_prompt: str, turns: Sequence[Turn], thinking: bool | None) -> str:
        """The turns start and end with the user's. The text ends where the reply begins."""
        self.check()
        if system_prompt and self.shows("system", "user"):
            turns = [("system", system_prompt), *turns]
        elif system_prompt:
            turns = [("user", f"{system_prompt}\n\n{turns[0][1]}"), *turns[1:]]
        return self._run(turns, thinking)

    def check(self) -> None:
        if not self._shows_messages:
            raise _broken("it leaves out the user's message")

    def shows(self, *roles: str) -> bool:
        """Templates refuse roles and orders that they do not know, or drop or move them."""
        if roles not in self._shown:
            turns = [(role, f"probe-{number}") for number, role in enumerate(roles)]
            try:
                text = self._run(turns, None)
            except AntiphonError:
                text = ""
            places = [text.find(content) for _, content in turns]
            self._shown[roles] = min(places) >= 0 and places == sorted(places)
        return self._shown[roles]

    @cached_property
    def _shows_messages(self) -> bool:
        return "probe-text" in self._run([("user", "probe-text")], None)

    def _run(self, turns: Sequence[Turn], thinking: bool | None) -> str:
        messages = [{"role": role, "content": content} for role, content in turns]
        return self.render_messages(messages, (), thinking)

    def render_messages(
        self,
        messages: Sequence[Mapping[str, object]],
        tools: Sequence[Mapping[str, object]],
        thinking: bool | None,
    ) -> str:
        """Takes them as the template does."""
        if not self.source.strip():
            raise AntiphonError(
                "This model has no chat template, so it is not known how to lay out a chat for it.",
                "Choose a template, or an instruct version of the model.",
                Fix.CHOOSE_TEMPLATE,
            )
        variables = {
            "messages": messages,
            # Undefined without any, since some templates take even an empty list for tools.
            **({"tools": tools} if tools else {}),
            "add_generation_prompt": True,
            **self._special_texts,
            **({} if thinking is None else {"enable_thinking": thinking, "thinking": thinking}),
        }
        most = _SPARE_CHARACTERS + sum(4 * len(repr(each)) + 500 for each in (*messages, *tools))
        try:
            return self._child.call(
                jinja_sandbox.render, self.source, variables, most, timeout_s=RENDER_TIMEOUT_S
            )
        except jinja_sandbox.TemplateFailed as error:
            raise _broken(str(error)) from None
        except (TimeoutError, ChildDied):
            raise AntiphonError(
                "The chat template did not finish within {seconds:g} seconds.",
                "Choose another template.",
                Fix.CHOOSE_TEMPLATE,
                seconds=RENDER_TIMEOUT_S,
            ) from None


def _broken(reason: str) -> AntiphonError:
    return AntiphonError(
        "The chat template is broken: {reason}.",
        "Choose another template.",
        Fix.CHOOSE_TEMPLATE,
        reason=reason.rstrip("."),
    )
