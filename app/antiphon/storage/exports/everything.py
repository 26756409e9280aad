"""All chats and presets as one ZIP file, which imports back without loss."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from antiphon.core.chat import Attachment
from antiphon.core.progress import Stage, Watch
from antiphon.storage import own_format
from antiphon.storage.attachment_rows import digest_of
from antiphon.storage.codec import to_json
from antiphon.storage.exports.parts import format_of
from antiphon.storage.store import ChatStore
from antiphon.storage.user_files import writing


def export_everything(store: ChatStore, target: Path, watch: Watch) -> int:
    """Gives the number of chats."""
    format_of(target, (".zip",))
    with writing(target) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as archive:
        written: set[str] = set()

        def set_apart(attachment: Attachment) -> Attachment:
            picture = attachment.picture
            file_name = f"{digest_of(attachment)}.{picture.format if picture else 'txt'}"
            if file_name not in written:
                written.add(file_name)
                content = picture.data if picture else attachment.text
                archive.writestr(f"{own_format.DOCUMENTS}/{file_name}", content)
            return Attachment(attachment.name, file_name)

        presets = tuple(store.presets())
        archive.writestr(
            "presets.json",
            to_json(own_format.PresetsFile(own_format.PRESETS, own_format.VERSION, presets)),
        )
        chat_ids = store.chat_ids()
        count = 0
        for done, chat_id in enumerate(chat_ids):
            watch.report(Stage.WRITING, round(done / len(chat_ids), 2))
            if (record := store.load(chat_id)) is None:
                continue
            record = own_format.with_attachments(record, set_apart)
            group = store.group(record.chat.group_id)
            file = own_format.ChatFile(
                own_format.ARCHIVED_CHAT, own_format.VERSION, record.chat, group, record.messages
            )
            count += 1
            archive.writestr(f"chats/{count:07}.json", to_json(file))
    return count
