"""Saying what a reply is waiting for."""

import math
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication

from antiphon.core.model_names import short_name
from antiphon.core.report import RequestUpdate
from antiphon.core.request import RequestState, WaitReason
from antiphon.services.chats.chat_models import ChatModels
from antiphon.services.chats.open_chat import Activity


class Status(NamedTuple):
    words: str
    fraction: float | None = None


def status_of(activity: Activity | None, models: ChatModels) -> Status | None:
    """None when there is nothing to wait for: the chat is idle, or its reply is streaming."""
    if activity is None:
        return None
    update = activity.update
    if update is None:
        if progress := models.load_progress(activity.model):
            pattern = QCoreApplication.translate("Activity", "Loading {model}…")
            return Status(pattern.format(model=short_name(activity.model)), progress.fraction)
        if others := models.in_the_way_of(activity.model):
            return Status(_turn_words(activity.model, others))
        return Status(QCoreApplication.translate("Activity", "Preparing…"))
    if update.state is RequestState.PAUSED:
        return Status(
            QCoreApplication.translate(
                "Activity", "Paused to leave room for other tabs. It resumes by itself."
            )
        )
    if update.waiting_for:
        return Status(_wait_words(update.waiting_for))
    if update.state is RequestState.PENDING:
        return Status(QCoreApplication.translate("Activity", "Waiting for its turn…"))
    return _prefill_status(update) if update.state is RequestState.PREFILLING else None


def _turn_words(model: Path, in_the_way: tuple[Path, ...]) -> str:
    if model in in_the_way:
        pattern = QCoreApplication.translate(
            "Activity", "Waiting its turn: {model} must first make way for a load."
        )
    else:
        pattern = QCoreApplication.translate(
            "Activity", "Waiting for {others} to finish: {model} does not fit in memory beside it."
        )
    return pattern.format(model=short_name(model), others=", ".join(map(short_name, in_the_way)))


def _wait_words(reason: WaitReason) -> str:
    return {
        WaitReason.NO_SEQUENCE: QCoreApplication.translate(
            "Activity", "Waiting for another reply to end: every sequence ID is in use."
        ),
        WaitReason.NO_ROOM: QCoreApplication.translate(
            "Activity", "Waiting for another reply to end: the pool is full."
        ),
        WaitReason.SHARED_PREFIX: QCoreApplication.translate(
            "Activity", "Another tab is reading the same text, and this one will share it."
        ),
        WaitReason.RESTORING: QCoreApplication.translate(
            "Activity", "Restoring this chat from the disk cache…"
        ),
        WaitReason.ENCODING_PICTURE: QCoreApplication.translate(
            "Activity", "Looking at the picture…"
        ),
    }[reason]


def _prefill_status(update: RequestUpdate) -> Status:
    total = max(update.stats.prompt_tokens, update.prefilled_tokens, 1)
    words = QCoreApplication.translate("Activity", "Reading {done} of {total} tokens").format(
        done=f"{update.prefilled_tokens:,}", total=f"{total:,}"
    )
    if (seconds := update.prefill_left_s) is not None:
        pattern = (
            QCoreApplication.translate("Activity", "{seconds} s left")
            if seconds < 120
            else QCoreApplication.translate("Activity", "{minutes} min left")
        )
        left = pattern.format(seconds=math.ceil(seconds), minutes=round(seconds / 60))
        words += " · " + left.replace(" ", "\xa0")
    return Status(words, update.prefilled_tokens / total)
