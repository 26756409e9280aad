"""What is said under a message."""

from collections.abc import Iterator

from PySide6.QtCore import QCoreApplication, QLocale

from antiphon.core.chat import Message, Reply, StopReason
from antiphon.ui.notice import problem_text
from antiphon.ui.transcript.rows import Frame, Kind, Row


def footer_rows(message: Message, frame: Frame, above: list[Row]) -> Iterator[Row]:
    below_panel = bool(above) and above[-1].kind in (Kind.CODE, Kind.TYPED, Kind.SHOW_MORE)
    gap = 0.8 if below_panel else 0.0
    reply = message.reply
    if reply and reply.problem:
        yield frame.row(Kind.PROBLEM, problem_text(reply.problem), gap + 0.5)
        gap = 0
    if reply and reply.stop_reason:
        # A narrow pane breaks the line between facts, not inside one.
        facts = (fact.replace(" ", "\xa0") for fact in _facts(reply, reply.stop_reason))
        yield frame.row(Kind.STATS, "\xa0· ".join(filter(None, facts)), gap + 0.6)
        gap = 0
    yield frame.row(Kind.ACTIONS, gap_ems=gap)


def unseen_row(count: int, frame: Frame) -> Row:
    text = QCoreApplication.translate(
        "Transcript",
        "The model no longer sees the messages above ({count}). "
        "It still sees the system prompt and attached documents.",
    )
    return frame.row(Kind.UNSEEN, text.format(count=count), 1.4)


def stop_text(reason: StopReason) -> str:
    return {
        StopReason.END_OF_TURN: QCoreApplication.translate("Transcript", "Finished"),
        StopReason.STOP_STRING: QCoreApplication.translate("Transcript", "Reached a stop string"),
        StopReason.TOKEN_LIMIT: QCoreApplication.translate("Transcript", "Reached the token limit"),
        StopReason.LENGTH: QCoreApplication.translate("Transcript", "Ran out of context"),
        StopReason.CANCELLED: QCoreApplication.translate("Transcript", "Stopped"),
        StopReason.TIMED_OUT: QCoreApplication.translate("Transcript", "Timed out"),
        StopReason.FAILED: QCoreApplication.translate("Transcript", "Failed"),
        StopReason.INTERRUPTED: QCoreApplication.translate("Transcript", "Interrupted"),
    }[reason]


def _facts(reply: Reply, reason: StopReason) -> Iterator[str]:
    stats, number = reply.stats, QLocale().toString
    yield " ".join(reply.model_name[:80].split())
    if stats.generated_tokens == 1:
        yield QCoreApplication.translate("Transcript", "1 token")
    elif stats.generated_tokens:
        text = QCoreApplication.translate("Transcript", "{count} tokens")
        yield text.format(count=number(stats.generated_tokens))
    if stats.tokens_per_s is not None:
        text = QCoreApplication.translate("Transcript", "{speed} tok/s")
        yield text.format(speed=number(float(stats.tokens_per_s), "f", 1))
    if stats.first_token_s is not None:
        text = QCoreApplication.translate("Transcript", "{seconds} s to first token")
        yield text.format(seconds=number(float(stats.first_token_s), "f", 2))
    if stats.prompt_tokens:
        text = QCoreApplication.translate("Transcript", "{reused} of {total} from cache")
        yield text.format(reused=number(stats.reused_tokens), total=number(stats.prompt_tokens))
    yield stop_text(reason)
