"""What is said under a message."""

from collections.abc import Iterator

from PySide6.QtCore import QCoreApplication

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
        facts = (
            fact.replace(" ", "\xa0") for fact in facts_of(reply, frame.look.is_narrow(frame.width))
        )
        yield frame.row(Kind.STATS, "\xa0· ".join(facts), gap + 0.6)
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


def facts_of(reply: Reply, briefly: bool = False) -> Iterator[str]:
    """In a small pane, all of them would leave no room for the reply."""
    stats = reply.stats
    if not briefly and (name := " ".join(reply.model_name[:80].split())):
        yield name
    if stats.generated_tokens == 1:
        yield QCoreApplication.translate("Transcript", "1 token")
    elif stats.generated_tokens:
        text = QCoreApplication.translate("Transcript", "{count} tokens")
        yield text.format(count=f"{stats.generated_tokens:,}")
    if stats.tokens_per_s is not None:
        text = QCoreApplication.translate("Transcript", "{speed} tok/s")
        yield text.format(speed=f"{stats.tokens_per_s:,.1f}")
    if stats.first_token_s is not None and not briefly:
        text = QCoreApplication.translate("Transcript", "{seconds} s to first token")
        yield text.format(seconds=f"{stats.first_token_s:,.2f}")
    if stats.prompt_tokens and not briefly:
        text = QCoreApplication.translate("Transcript", "{reused} of {total} from cache")
        yield text.format(reused=f"{stats.reused_tokens:,}", total=f"{stats.prompt_tokens:,}")
    if reply.stop_reason:
        yield stop_text(reply.stop_reason)
