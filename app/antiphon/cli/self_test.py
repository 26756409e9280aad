"""`antiphon self-test`: the whole path, from a model file to four tabs streaming at once."""

import argparse
from pathlib import Path


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "open the window on a temporary data folder, and check that four tabs share a batch"
    parser = subparsers.add_parser("self-test", help=summary, description=summary)
    parser.add_argument("--model", type=Path, required=True, metavar="FILE", help="a GGUF model")
    parser.add_argument("--screenshot", type=Path, metavar="OUT.png", help="save a picture")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from functools import partial
    from tempfile import TemporaryDirectory

    from antiphon.cli.four_tabs import check_four_tabs
    from antiphon.cli.launch import run_application
    from antiphon.core.folders import Folders

    check = partial(check_four_tabs, model=arguments.model, screenshot=arguments.screenshot)
    with TemporaryDirectory(prefix="antiphon-", ignore_cleanup_errors=True) as home:
        run_application(Folders.under(Path(home)), check)
        _check_the_rest(Path(home))
    return 0


def _check_the_rest(scratch: Path) -> None:
    from antiphon.cli.late_parts import check_late_parts
    from antiphon.llama.binding import BACKENDS

    print(f"Passed: {check_late_parts(scratch)}.")
    print(f"Back ends: {', '.join(BACKENDS.names)} ({' '.join(BACKENDS.cpu_features)}).")
    if BACKENDS.why_no_gpu:
        print(BACKENDS.why_no_gpu)
