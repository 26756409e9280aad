"""Telling a reply's reasoning from its answer."""

import re
from dataclasses import dataclass

_THINK = ("<think>", "</think>")
_GEMMA = ("<|channel>thought", "<channel|>")
TAG_PAIRS = (_THINK, _GEMMA)

HARMONY_CHANNEL = "<|channel|>"
HARMONY_END = "<|end|>"
HARMONY_ANSWER = "<|channel|>final<|message|>"
_HARMONY_MESSAGE = re.compile(
    r"<\|channel\|>\s*(\w+)[^<]*(?:<\|constrain\|>[^<]*)?<\|message\|>(.*?)(?:<\|end\|>|\Z)", re.S
)


@dataclass(frozen=True, slots=True)
class ReplyParts:
    reasoning: str
    answer: str
    still_reasoning: bool = False


def split_reply(raw: str, starts_in_reasoning: bool = False, streaming: bool = False) -> ReplyParts:
    """Only a tag that opens the reply counts, so an answer may talk about `<think>`.

    While `streaming`, a half-written tag is held back, so both parts only ever grow.
    """
    text = raw.lstrip()
    if text.startswith(HARMONY_CHANNEL):
        return _split_harmony(text, streaming)
    for opening, closing in TAG_PAIRS:
        if text.startswith(opening):
            return _split_at((closing,), text.removeprefix(opening), streaming)
    openings = (HARMONY_CHANNEL, *(opening for opening, _ in TAG_PAIRS))
    if streaming and any(opening.startswith(text) for opening in openings):
        return ReplyParts("", "", starts_in_reasoning)
    if starts_in_reasoning:
        return _split_at(tuple(closing for _, closing in TAG_PAIRS), text, streaming)
    return ReplyParts("", raw)


def unclosed_reasoning(prompt_text: str) -> str | None:
    """The tag that would close the reasoning, if the prompt ends by opening it."""
    ending = prompt_text[-64:].rstrip()
    return next((closing for opening, closing in TAG_PAIRS if ending.endswith(opening)), None)


def answer_opening(prompt_text: str) -> str:
    """What must follow the prompt for the next token to be the answer's first."""
    if closing := unclosed_reasoning(prompt_text):
        return f"{closing}\n\n"
    return HARMONY_ANSWER if prompt_text.endswith("<|start|>assistant") else ""


def partial_match_length(text: str, markers: tuple[str, ...]) -> int:
    """How many characters at the end of `text` could still grow into one of `markers`."""
    return max(
        (
            length
            for marker in markers
            for length in range(1, min(len(marker) - 1, len(text)) + 1)
            if text.endswith(marker[:length])
        ),
        default=0,
    )


def _split_at(closings: tuple[str, ...], text: str, streaming: bool) -> ReplyParts:
    reasoning, *answer = re.split("|".join(map(re.escape, closings)), text, maxsplit=1)
    if answer:
        return ReplyParts(reasoning.strip(), answer[0].lstrip("\r\n "))
    if streaming:
        reasoning = _without_partial(reasoning, closings)
    return ReplyParts(reasoning.strip(), "", still_reasoning=True)


def _split_harmony(text: str, streaming: bool) -> ReplyParts:
    if streaming:
        text = _without_partial(text, (HARMONY_END,))
    messages = _HARMONY_MESSAGE.findall(text)
    reasoning = [body.strip() for channel, body in messages if channel != "final"]
    answer = [body for channel, body in messages if channel == "final"]
    return ReplyParts("\n\n".join(filter(None, reasoning)), "".join(answer), not answer)


def _without_partial(text: str, markers: tuple[str, ...]) -> str:
    return text[: len(text) - partial_match_length(text, markers)]
