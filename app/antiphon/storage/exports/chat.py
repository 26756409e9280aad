"""One chat as a file."""

from collections.abc import Callable
from pathlib import Path

from antiphon.storage import own_format
from antiphon.storage.codec import to_json
from antiphon.storage.exports.markdown import chat_as_markdown
from antiphon.storage.exports.page import chat_as_html
from antiphon.storage.exports.parts import format_of
from antiphon.storage.store import ChatStore
from antiphon.storage.user_files import writing


def export_chat(
    store: ChatStore, chat_id: str, target: Path, render_markdown: Callable[[str], str]
) -> None:
    """Markdown and HTML hold the branch on show. JSON holds all, and imports back."""
    suffix = format_of(target, (".md", ".html", ".json"))
    record = store.require(chat_id)
    if suffix == ".md":
        text = chat_as_markdown(record)
    elif suffix == ".html":
        text = chat_as_html(record, render_markdown)
    else:
        group = store.group(record.chat.group_id)
        file = own_format.ChatFile(
            own_format.CHAT, own_format.VERSION, record.chat, group, record.messages
        )
        text = to_json(file, indent=1) + "\n"
    with writing(target) as partial:
        partial.write_bytes(text.encode())
