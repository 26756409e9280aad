"""The branch on show as Markdown."""

import re

from antiphon.core.chat import ChatRecord
from antiphon.storage.exports.parts import data_url, parts_of, speaker_of, title_of


def chat_as_markdown(record: ChatRecord) -> str:
    blocks = [heading(1, title_of(record.chat))]
    if system_prompt := record.chat.settings.system_prompt:
        blocks += [heading(2, "System prompt"), body(system_prompt)]
    for message in record.branch():
        blocks.append(heading(2, speaker_of(message)))
        for attachment in message.attachments:
            picture = attachment.picture
            shown = f"![]({data_url(picture)})" if picture else _fenced(attachment.text)
            blocks += [heading(3, f"Attached: {attachment.name}"), shown]
        parts = parts_of(message)
        if parts.reasoning:
            lines = ["**Reasoning**", "", *parts.reasoning.splitlines()]
            blocks.append("\n".join(f"> {line}".rstrip() for line in lines))
        blocks.append(body(parts.answer))
    return document(blocks)


def document(blocks: list[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def heading(level: int, text: str) -> str:
    plain = re.sub(r"[\\`*_\[\]<>#&~$]", r"\\\g<0>", " ".join(text.split()))
    return f"{'#' * level} {plain}"


def body(text: str) -> str:
    """A reply that was stopped inside a code block would take in the rest of the file."""
    opened = closing = ""
    for indent, fence, rest in re.findall(r"^( {0,3})(`{3,}|~{3,})(.*)", text, re.M):
        if not opened and "`" not in rest:
            opened, closing = fence, f"\n{indent}{fence}"
        elif fence.startswith(opened) and not rest.strip():
            opened = closing = ""
    return text.strip("\n") + closing


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text.rstrip()}\n{fence}"
