"""Finding the chats in what the user chose, whichever app wrote them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from antiphon.core.chat import ChatRecord
from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Stage, Watch
from antiphon.storage import own_format
from antiphon.storage.imports import chatgpt, jan, json_stream, lm_studio, own
from antiphon.storage.imports.merging import merge
from antiphon.storage.imports.refusals import BAD_LINES, NOT_A_CHAT, LeftOut, problem_of
from antiphon.storage.imports.report import ImportReport
from antiphon.storage.imports.sources import READ_ERRORS, File, Source, open_source
from antiphon.storage.store import ChatStore

_KNOWN_NAME = re.compile(r"conversations[-\d ()]*\.json|.*\.conversation\.json|messages\.jsonl")
# In any of Unicode's encodings.
_STARTS_AS_JSON = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*(?:[\[{]|\Z)")
_OWN_FORMATS = (own_format.CHAT, own_format.ARCHIVED_CHAT, own_format.PRESETS)


def import_chats(store: ChatStore, path: Path, watch: Watch) -> ImportReport:
    """A bad conversation or file is reported, and the rest go on. Raises if none is found."""
    with open_source(path, watch) as source:
        run = _Import(store, source, watch)
        run.read_all()
    if not run.found_any and not run.report.problems:
        raise AntiphonError(
            "No chats were found in {name}.",
            "Choose an export from Antiphon or ChatGPT, or the chat folder of LM Studio or Jan.",
            name=path.name,
        )
    return run.report


class _Import:
    def __init__(self, store: ChatStore, source: Source, watch: Watch) -> None:
        self.report = ImportReport()
        self.found_any = False
        self._store = store
        self._source = source
        self._watch = watch
        self._bytes_done = 0
        self._bytes_total = 1

    def read_all(self) -> None:
        files = self._chat_files()
        self._bytes_total += sum(file.size for file in files)
        for file in files:
            self._advance(0)
            with self._reporting(file.path.name):
                if file.path.suffix.lower() == ".jsonl":
                    self._read_jan(file)
                else:
                    self._read_json(file)
            self._bytes_done += file.size

    def _chat_files(self) -> list[File]:
        if chosen := self._source.chosen:
            if chosen.path.name != "thread.json":
                return [chosen] if _STARTS_AS_JSON.match(chosen.head()) else []
            with self._reporting(chosen.path.name):
                return [self._source.require(chosen.path.with_name("messages.jsonl"))]
            return []
        files = []
        for path, file in sorted(self._source.files.items()):
            self._watch.check()
            # macOS puts a hidden twin beside each file that it packs or copies.
            if path.suffix.lower() in (".json", ".jsonl") and not path.name.startswith("._"):
                with self._reporting(path.name):
                    if _KNOWN_NAME.fullmatch(path.name.lower()) or b'"antiphon-' in file.head():
                        files.append(file)
        return files

    def _read_json(self, file: File) -> None:
        strangers = []
        has_chats = False
        with file.open_text() as stream:
            for place, item in enumerate(json_stream.items(stream), 1):
                self._advance(stream.buffer.tell())
                name = f"{file.path.name} #{place}"
                if not isinstance(item, dict) or not _is_known(item):
                    strangers.append(name)
                    continue
                has_chats = True
                with self._reporting(str(item.get("title") or item.get("name") or name)):
                    self._read_item(item, file.path)
        for name in strangers if has_chats else ():
            self._left_out(name, LeftOut(NOT_A_CHAT))

    def _read_item(self, item: dict[str, Any], path: PurePosixPath) -> None:
        if item.get("format") == own_format.PRESETS:
            taken = {preset.name for preset in self._store.presets()}
            for preset in own.read_presets(item):
                if preset.name not in taken:
                    self._store.save_preset(preset)
            self.found_any = True
        elif item.get("format") in _OWN_FORMATS:
            self._read_own(item, path.parent.parent / own_format.DOCUMENTS)
        elif "mapping" in item:
            self._add_foreign(chatgpt.read_conversation(item))
        else:
            self._add_foreign(lm_studio.read_conversation(item, path))

    def _read_own(self, item: dict[str, Any], documents: PurePosixPath) -> None:
        @lru_cache
        def read_document(file_name: str) -> bytes:
            return self._source.require(documents / file_name).read()

        record, group = own.read_chat(item, read_document)
        if group and not self._store.group(group.id):
            self._store.save_group(group)
        merge(self._store, record, self.report, is_foreign=False)
        self.found_any = True

    def _read_jan(self, file: File) -> None:
        name = f"{file.path.parent.name}/{file.path.name}"
        description = {}
        if partner := self._source.files.get(file.path.with_name("thread.json")):
            with self._reporting(f"{file.path.parent.name}/{partner.path.name}"):
                description = json.loads(partner.read())
        with self._reporting(name):
            content = file.read()
            text = content.decode(json.detect_encoding(content), "surrogateescape")
            record, bad_lines = jan.read_thread(description, re.split("\r\n?|\n", text))
            self._add_foreign(record)
            if bad_lines:
                lines = ", ".join(map(str, bad_lines[:10]))
                self._left_out(name, LeftOut(BAD_LINES, lines=lines))

    def _add_foreign(self, record: ChatRecord) -> None:
        if record.messages:
            self.found_any = True
            merge(self._store, record, self.report, is_foreign=True)

    def _advance(self, bytes_into_file: int) -> None:
        fraction = (self._bytes_done + bytes_into_file) / self._bytes_total
        self._watch.report(Stage.READING, round(min(1.0, fraction), 2))

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except READ_ERRORS as error:
            self._left_out(name, error)

    def _left_out(self, name: str, error: Exception) -> None:
        self.report.problems.append(problem_of(error, name))


def _is_known(item: dict[str, Any]) -> bool:
    is_lm_studio = "messages" in item and ("createdAt" in item or "tokenCount" in item)
    return item.get("format") in _OWN_FORMATS or "mapping" in item or is_lm_studio
