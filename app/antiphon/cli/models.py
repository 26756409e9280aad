"""`antiphon models`: model files from the command line."""

import argparse

from antiphon.core.folders import Folders
from antiphon.library.importer import QUANTS, import_model


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    models = subparsers.add_parser("models", help="work with model files")
    commands = models.add_subparsers(required=True, metavar="COMMAND")
    importing = commands.add_parser(
        "import",
        help="convert a safetensors model to GGUF",
        description="Converts a Llama-architecture model to GGUF and prints the new file's path.",
    )
    importing.add_argument(
        "source", metavar="SOURCE", help="a Hugging Face repository (OWNER/NAME) or a folder"
    )
    importing.add_argument(
        "--quant",
        type=str.upper,
        choices=QUANTS,
        default="Q8_0",
        metavar="TYPE",
        help="one of %(choices)s; F16 skips quantizing (default: %(default)s)",
    )
    importing.set_defaults(run=_import)


def _import(args: argparse.Namespace) -> int:
    from antiphon.cli.progress_bar import watching

    with watching() as watch:
        path = import_model(args.source, args.quant, Folders.for_user().create().models, watch)
    print(path)
    return 0
