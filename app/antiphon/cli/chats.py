"""`antiphon chats`: importing, exporting and searching without the window."""

import argparse
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from antiphon.cli.terminal import one_line
from antiphon.core.errors import AntiphonError

if TYPE_CHECKING:
    from antiphon.core.chat import ChatSummary
    from antiphon.storage.store import ChatStore


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    chats = subparsers.add_parser("chats", help="import, export or search saved chats")
    actions = chats.add_subparsers(metavar="ACTION", required=True)

    importing = actions.add_parser("import", help="from Antiphon, ChatGPT, LM Studio or Jan")
    importing.add_argument("sources", metavar="FILE", type=Path, nargs="+", help="or a folder")
    importing.set_defaults(run=_import)

    exporting = actions.add_parser("export", help="everything as one archive, or one chat")
    exporting.add_argument(
        "target",
        metavar="FILE",
        type=Path,
        nargs="?",
        help=".zip for everything; .md, .html or .json for one chat (default: a new file here)",
    )
    exporting.add_argument("--chat", metavar="TITLE", help="its title, a part of that, or its ID")
    exporting.set_defaults(run=_export)

    searching = actions.add_parser("search", help="print the titles of the chats that match")
    searching.add_argument("words", metavar="TEXT", nargs="+")
    searching.add_argument("--ids", action="store_true", help="put each chat's ID before its title")
    searching.set_defaults(run=_search)


def _import(arguments: argparse.Namespace) -> int:
    from antiphon.cli.progress_bar import watching
    from antiphon.storage.imports.importer import import_chats

    status = 0
    with _open_store() as store:
        for source in arguments.sources:
            with watching(delay_s=1) as watch:
                report = import_chats(store, source, watch)
            for problem in report.problems:
                print(f"antiphon: {one_line(str(problem))}", file=sys.stderr)
            print(
                f"{source}: {report.added} added, {report.updated} updated, "
                f"{report.unchanged} already here, {len(report.problems)} left out"
            )
            if report.problems and not (report.added or report.updated or report.unchanged):
                status = 1
    return status


def _export(arguments: argparse.Namespace) -> int:
    from antiphon.cli.progress_bar import watching
    from antiphon.markup.html import to_html
    from antiphon.storage.exports.chat import export_chat
    from antiphon.storage.exports.everything import export_everything
    from antiphon.storage.exports.parts import file_stem

    with _open_store() as store:
        if arguments.chat is None:
            target = arguments.target or _unused(time.strftime("antiphon-chats-%Y-%m-%d"), ".zip")
            with watching(delay_s=1) as watch:
                export_everything(store, target, watch)
        else:
            chat = _chosen(store.summaries(), arguments.chat)
            target = arguments.target or _unused(file_stem(chat.title), ".md")
            export_chat(store, chat.id, target, to_html)
    print(target.resolve())
    return 0


def _search(arguments: argparse.Namespace) -> int:
    with _open_store() as store:
        hits = store.search(" ".join(arguments.words), limit=None)
    for chat_id, title in {hit.chat_id: hit.title for hit in hits}.items():
        line = one_line(title) or "Untitled chat"
        print(f"{chat_id}\t{line}" if arguments.ids else line)
    return 0


def _open_store() -> "ChatStore":
    from antiphon.core.folders import Folders
    from antiphon.storage.store import ChatStore

    return ChatStore(Folders.for_user().create())


def _chosen(chats: "list[ChatSummary]", name: str) -> "ChatSummary":
    exact = [chat for chat in chats if name in (chat.id, chat.title)]
    found = exact or [chat for chat in chats if name.casefold() in chat.title.casefold()]
    if not found:
        raise AntiphonError(
            "No chat is called “{name}”.", "Look for it with `antiphon chats search`.", name=name
        )
    if len(found) > 1:
        raise AntiphonError(
            "{count} chats are called “{name}”.",
            "Find the one that you want with `antiphon chats search --ids`, and give its ID.",
            count=len(found),
            name=name,
        )
    return found[0]


def _unused(stem: str, suffix: str) -> Path:
    path, copies = Path(stem + suffix), 1
    while path.exists():
        copies += 1
        path = Path(f"{stem}-{copies}{suffix}")
    return path
