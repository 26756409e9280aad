"""`antiphon models`: the options. The work is in model_commands, which is slower to import."""

import argparse
from pathlib import Path

from antiphon.llama.quantize import BITS_PER_WEIGHT

_MODEL_HELP = "a name from “antiphon models list”, or a file"
_QUANT_HELP = "one of %(choices)s (default: %(default)s)"


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    models = subparsers.add_parser("models", help="list, download, convert and remove models")
    commands = models.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str, description: str) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=summary, description=description)
        parser.set_defaults(run=_run, command=name)
        return parser

    listing = command(
        "list", "list the models on this computer", "Lists Antiphon's models and other apps'."
    )
    listing.add_argument("--folder", type=Path, metavar="DIR", help="list only this folder")
    listing.add_argument("--json", action="store_true", help="print an array of objects")

    pull = command(
        "pull",
        "download a model from Hugging Face",
        "Downloads a model and prints its path. Run it again to go on after an interruption.",
    )
    pull.add_argument("source", metavar="SOURCE", help="OWNER/NAME, OWNER/NAME:QUANT or a URL")
    pull.add_argument(
        "--quant", metavar="TYPE", help="a quantization or file (default: the recommended one)"
    )
    instead = pull.add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help="only show what can be downloaded")
    instead.add_argument("--discard", action="store_true", help="delete an unfinished download")

    info = command("info", "show a model's details", "Shows a model's details and metadata.")
    info.add_argument("model", metavar="MODEL", help=_MODEL_HELP)
    info.add_argument("--json", action="store_true", help="print one object")

    importing = command(
        "import",
        "convert a safetensors model to GGUF",
        "Converts a Llama-architecture model to GGUF and prints the new file's path.",
    )
    importing.add_argument(
        "source", metavar="SOURCE", help="a Hugging Face repository (OWNER/NAME) or a folder"
    )
    _add_quant(importing, ("F16", *BITS_PER_WEIGHT), "Q8_0")

    quantize = command(
        "quantize",
        "make a smaller copy of a model",
        "Writes a smaller copy to the models folder and prints its path.",
    )
    quantize.add_argument("model", metavar="MODEL", help=_MODEL_HELP)
    _add_quant(quantize, tuple(BITS_PER_WEIGHT), "Q4_K_M")

    remove = command(
        "remove",
        "move a model to the trash, or forget another app's",
        "Moves one of Antiphon's own models to the trash. Any other is only left off the list.",
    )
    remove.add_argument("model", metavar="MODEL", help=_MODEL_HELP)
    remove.add_argument("-y", "--yes", action="store_true", help="do not ask first")


def _add_quant(parser: argparse.ArgumentParser, choices: tuple[str, ...], usual: str) -> None:
    parser.add_argument(
        "--quant", type=str.upper, choices=choices, default=usual, metavar="TYPE", help=_QUANT_HELP
    )


def _run(arguments: argparse.Namespace) -> int:
    from antiphon.cli.model_commands import run_command

    return run_command(arguments)
