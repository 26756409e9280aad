"""What each `antiphon models` command does."""

import sys
from argparse import Namespace
from pathlib import Path

from antiphon.cli import model_reports as reports
from antiphon.cli.terminal import one_line
from antiphon.core.errors import AntiphonError
from antiphon.core.folders import Folders
from antiphon.core.progress import Watch
from antiphon.library.hub.offers import offers_in
from antiphon.library.hub.reference import parse_reference
from antiphon.library.listing import find_model, list_folder, list_models
from antiphon.library.orders import Order, Task, discard, unfinished
from antiphon.library.removal import files_to_trash, remove_model
from antiphon.library.room import memory_to_judge, memory_with_gpus


def run_command(arguments: Namespace) -> int:
    command = {
        "list": _list,
        "pull": _pull,
        "info": _info,
        "import": _import,
        "quantize": _quantize,
        "remove": _remove,
    }[arguments.command]
    return command(arguments, Folders.for_user())


def _list(arguments: Namespace, folders: Folders) -> int:
    models = list_folder(arguments.folder, folders) if arguments.folder else list_models(folders)
    memory = memory_to_judge(max((model.loaded_bytes for model in models), default=0))
    facts = [reports.facts(model, memory) for model in models]
    if arguments.json:
        reports.print_json(facts)
    elif facts:
        reports.print_models(facts)
    else:
        print("No models were found. “antiphon models pull” downloads one.", file=sys.stderr)
    return 0


def _info(arguments: Namespace, folders: Folders) -> int:
    model = find_model(arguments.model, folders)
    facts = reports.facts(model, memory_to_judge(model.loaded_bytes))
    metadata = dict(model.header.metadata) if model.header else {}
    if arguments.json:
        reports.print_json({**facts, "metadata": metadata})
    else:
        reports.print_details(facts, metadata)
    if model.problem:
        print(f"antiphon: {model.problem}", file=sys.stderr)
    return 1 if model.problem else 0


def _pull(arguments: Namespace, folders: Folders) -> int:
    reference = parse_reference(arguments.source)
    if arguments.list:
        from antiphon.library.hub.lookup import look_up

        reports.print_offers(offers_in(look_up(reference, Watch())), memory_with_gpus())
    elif arguments.discard:
        for order, _held, _queued in unfinished(folders.models):
            if order.source == reference.repository:
                discard(order, folders.models)
    else:
        choice = arguments.quant or reference.choice
        _make(Order(Task.PULL, reference.repository, choice, reference.revision), folders)
    return 0


def _import(arguments: Namespace, folders: Folders) -> int:
    _make(Order(Task.IMPORT, arguments.source, arguments.quant), folders)
    return 0


def _quantize(arguments: Namespace, folders: Folders) -> int:
    model = find_model(arguments.model, folders)
    _make(Order(Task.QUANTIZE, str(model.path), arguments.quant), folders)
    return 0


def _make(order: Order, folders: Folders) -> None:
    from antiphon.cli.progress_bar import watching
    from antiphon.library.fulfilment import fulfil

    folders.create()
    with watching() as watch:
        path = fulfil(order, folders.models, watch)
    print(path)


def _remove(arguments: Namespace, folders: Folders) -> int:
    model = find_model(arguments.model, folders.create())
    files = files_to_trash(model, folders)
    if files and not arguments.yes and not _confirmed(files):
        return 1
    remove_model(model, folders)
    if files:
        print(f"Moved {one_line(model.name)} to the trash.")
    else:
        print(f"Forgot {one_line(model.name)}. Its file is not Antiphon's, and is kept.")
    return 0


def _confirmed(files: list[Path]) -> bool:
    print(*(one_line(str(file)) for file in files), sep="\n", file=sys.stderr)
    print("Move to the trash? [y/N] ", end="", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):
        print(file=sys.stderr)
        raise AntiphonError("Nothing was removed, since no answer came.", "Add --yes to agree.")
    return answer.strip().lower() in ("y", "yes")
