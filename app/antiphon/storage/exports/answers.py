"""A group's questions and their answers as one list."""

from pathlib import Path

from antiphon.core.chat import ChatRecord, Role
from antiphon.storage.exports import markdown
from antiphon.storage.exports.parts import format_of, parts_of
from antiphon.storage.exports.spreadsheet import csv_bytes
from antiphon.storage.store import ChatStore
from antiphon.storage.user_files import writing


def export_answers(store: ChatStore, group_id: str, target: Path) -> None:
    suffix = format_of(target, (".md", ".csv"))
    rows = [_first_exchange(record) for record in store.group_chats(group_id) if record.messages]
    if suffix == ".csv":
        content = csv_bytes([("Question", "Answer"), *rows])
    else:
        group = store.group(group_id)
        blocks = [markdown.heading(1, group.title)] if group and group.title else []
        for question, answer in rows:
            blocks += [markdown.heading(2, question), markdown.body(answer)]
        content = markdown.document(blocks).encode()
    with writing(target) as partial:
        partial.write_bytes(content)


def _first_exchange(record: ChatRecord) -> tuple[str, str]:
    firsts = {message.role: parts_of(message).answer for message in reversed(record.branch())}
    return firsts.get(Role.USER, ""), firsts.get(Role.ASSISTANT, "")
