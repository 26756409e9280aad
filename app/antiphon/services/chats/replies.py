"""Starting, following and stopping replies."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from antiphon.core.chat import StopReason
from antiphon.core.errors import AntiphonError, Fix, Problem, WorkCancelled
from antiphon.core.report import RequestUpdate
from antiphon.services.archive import Archive
from antiphon.services.chats.chat_models import ChatModels
from antiphon.services.chats.draft import Draft
from antiphon.services.chats.open_chat import Activity, OpenChat
from antiphon.services.chats.running_reply import RunningReply
from antiphon.services.chats.turns import Turn, asking
from antiphon.services.inference import Inference
from antiphon.services.residency import WouldWait
from antiphon.services.workers import Workers

NO_MODEL = Problem("There is no model to answer yet.", "Choose one, then send.", Fix.CHOOSE_MODEL)


class Replies(QObject):
    """A reply passes from preparing, through being saved, to running in the engine."""

    def __init__(
        self, archive: Archive, inference: Inference, models: ChatModels, workers: Workers
    ) -> None:
        super().__init__()
        self._archive = archive
        self._inference = inference
        self._models = models
        self._workers = workers
        self._preparing: dict[str, asyncio.Task[None]] = {}
        self._running: dict[str, RunningReply] = {}
        inference.updated.connect(self._follow)

    def send(self, draft: Draft, chats: Sequence[OpenChat]) -> None:
        text, attachments = draft.text, draft.attachments
        turns = [asking(chat, text, attachments) for chat in chats]
        self.start(turns, lambda sent: draft.take(text, attachments) if sent else None)

    def start(
        self, turns: Sequence[Turn], on_settled: Callable[[bool], None] = lambda _sent: None
    ) -> None:
        """All of the turns start, in one go so that they share their prefix, or none does.

        Only a turn whose model cannot be loaded beside the others' starts later, by itself.
        Their chats must be idle. `on_settled` learns whether the messages were sent.
        """
        paths = []
        for turn in turns:
            if (path := self._models.path_for(turn.conversation.settings)) is None:
                turn.chat.refused.emit(NO_MODEL)
                on_settled(False)
                return
            paths.append(path)
        task = self._workers.spawn(self._start(turns, paths, on_settled))
        task.add_done_callback(partial(self._withdraw, turns, on_settled))
        for turn, path in zip(turns, paths, strict=True):
            self._preparing[turn.chat.id] = task
            turn.chat.set_activity(Activity(path))

    def stop(self, chat: OpenChat) -> None:
        """Before anything is saved, this also stops the turns that were started with it."""
        if task := self._preparing.get(chat.id):
            task.cancel()
        elif reply := self._running.get(chat.id):
            if reply.request_id:
                self._inference.cancel(reply.request_id)
            else:
                self._end(reply, StopReason.CANCELLED)

    def abandon(self, chat: OpenChat) -> None:
        """Stops, and saves the text so far without waiting for the engine's last word."""
        self.stop(chat)
        if reply := self._running.get(chat.id):
            self._end(reply, StopReason.CANCELLED)

    async def _start(
        self, turns: Sequence[Turn], paths: Sequence[Path], on_settled: Callable[[bool], None]
    ) -> None:
        replies: list[RunningReply] = []
        later: list[Turn] = []
        try:
            for turn, path in zip(turns, paths, strict=True):
                try:
                    model = await self._models.hold(turn.chat.id, path, is_patient=not replies)
                except WouldWait:
                    later.append(turn)
                    continue
                prompt = await self._inference.prepare(path, turn.conversation)
                replies.append(RunningReply(turn, model, prompt))
        except AntiphonError as error:
            turn.chat.refused.emit(error.problem)
        except WorkCancelled:
            pass
        else:
            for turn, path in zip(turns, paths, strict=True):
                turn.chat.remember_model(path)
            self._put_off(later)
            await self._commit(replies, on_settled)

    def _put_off(self, turns: Sequence[Turn]) -> None:
        """Their messages are saved now, since the composer is about to give them up."""
        for turn in turns:
            if turn.last.id not in turn.chat.tree:
                self._archive.save_message(turn.last)
                turn.chat.add(turn.last)
        if turns:
            self.start(turns)

    async def _commit(
        self, replies: Sequence[RunningReply], on_settled: Callable[[bool], None]
    ) -> None:
        """The composer gives up its text, and the engine starts, only once all is on disk."""
        writes: list[Awaitable[None]] = []
        for reply in replies:
            del self._preparing[reply.chat.id]
            self._running[reply.chat.id] = reply
            writes += map(self._archive.save_message, reply.new_messages)
            reply.chat.add(*reply.new_messages or (reply.message,))
        problem = None
        try:
            await asyncio.gather(*writes)
        except AntiphonError as error:
            problem = error.problem
        for reply in replies:
            if self._running.get(reply.chat.id) is not reply:
                continue
            if problem:
                self._take_back(reply, problem)
            else:
                reply.request_id = self._inference.submit(
                    reply.chat.id, reply.prompt, reply.sampling
                )
        on_settled(problem is None)

    def _take_back(self, reply: RunningReply, problem: Problem) -> None:
        self._let_go(reply)
        reply.chat.delete(reply.new_messages[0].id, can_undo=False)
        reply.chat.set_activity(None)
        reply.chat.refused.emit(problem)

    def _withdraw(
        self, turns: Sequence[Turn], on_settled: Callable[[bool], None], task: asyncio.Task[None]
    ) -> None:
        """A callback, since a task that is cancelled before its first step runs no `finally`."""
        unsent = [turn.chat for turn in turns if self._preparing.get(turn.chat.id) is task]
        for chat in unsent:
            del self._preparing[chat.id]
            self._models.release(chat.id)
            chat.set_activity(None)
        if unsent:
            on_settled(False)

    def _follow(self, update: RequestUpdate) -> None:
        reply = self._running.get(update.owner)
        if reply and reply.request_id == update.request_id:
            if update.stop_reason:
                self._let_go(reply)
            reply.apply(update)

    def _end(self, reply: RunningReply, reason: StopReason) -> None:
        self._let_go(reply)
        reply.end(reason)

    def _let_go(self, reply: RunningReply) -> None:
        del self._running[reply.chat.id]
        self._models.release(reply.chat.id)
