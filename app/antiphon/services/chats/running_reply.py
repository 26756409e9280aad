"""Writing the engine's updates into a chat."""

from dataclasses import replace

from antiphon.core.chat import Message, Reply, Role, StopReason
from antiphon.core.model import ModelInfo
from antiphon.core.report import RequestUpdate
from antiphon.core.request import Prompt
from antiphon.services.chats.open_chat import Activity
from antiphon.services.chats.turns import Turn


class RunningReply:
    def __init__(self, turn: Turn, model: ModelInfo, prompt: Prompt) -> None:
        self.chat = turn.chat
        self.prompt = prompt
        self.sampling = turn.conversation.settings.sampling
        self.request_id: str | None = None
        last = turn.last
        is_continued = last.role is Role.ASSISTANT
        self._message = last if is_continued else self.chat.compose(last.id, Role.ASSISTANT, "")
        self._reply = Reply(
            model_name=model.name,
            tokens=prompt.reply_tokens,
            tokenizer_id=prompt.tokenizer_id,
            starts_in_reasoning=prompt.starts_in_reasoning,
            dropped_messages=prompt.dropped_messages,
        )
        if is_continued and last.reply:
            self._reply = replace(
                self._reply,
                starts_in_reasoning=last.reply.starts_in_reasoning,
                stats=last.reply.stats,
            )
        self.new_messages = [new for new in (last, self.message) if new.id not in self.chat.tree]

    @property
    def message(self) -> Message:
        return replace(self._message, reply=self._reply)

    def apply(self, update: RequestUpdate) -> None:
        generated = len(self.prompt.reply_tokens) + update.stats.generated_tokens
        stats = replace(update.stats, generated_tokens=generated)
        if self.prompt.reply_tokens and not update.stats.generated_tokens:
            # A continuation that adds nothing has no speed of its own.
            stats = replace(self._reply.stats, generated_tokens=generated)
        self._message = replace(self._message, text=self._message.text + update.text)
        self._reply = replace(
            self._reply,
            tokens=self._reply.tokens + update.tokens,
            seed=update.seed,
            stats=stats,
            problem=update.problem,
        )
        if update.stop_reason:
            self.end(update.stop_reason)
            return
        if update.text or update.tokens:
            self.chat.stream(self.message)
        self.chat.set_activity(Activity(self.prompt.model, update))

    def end(self, reason: StopReason) -> None:
        self._reply = replace(self._reply, stop_reason=reason)
        self.chat.stream(self.message)
        self.chat.save()
        self.chat.set_activity(None)
