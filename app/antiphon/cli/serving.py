"""The life of `antiphon serve`, from opening the port to the last reply."""

import argparse
import asyncio
import gc
import sys
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module

from antiphon.cli.headless import Headless
from antiphon.core.folders import Folders
from antiphon.services.api_history import ApiRecord
from antiphon.services.api_key import KEY_VARIABLE, current_key, key_file, key_from_environment
from antiphon.services.api_models import ApiModels
from antiphon.services.api_parts import ApiParts
from antiphon.services.api_port import base_address, listen_on
from antiphon.services.telemetry import Telemetry


async def serve(arguments: argparse.Namespace, headless: Headless) -> None:
    usual, folders = headless.settings.api, headless.folders
    model, options = headless.chosen_model(arguments, sequences=arguments.sequences)
    telemetry = Telemetry()
    headless.engine.reported.connect(telemetry.record)
    headless.models.changed.connect(lambda: telemetry.follow_models(headless.models.loaded))
    parts = ApiParts(
        headless.requests,
        ApiModels(
            headless.models,
            folders,
            lambda path: options if path == model else headless.options_for(path),
            lambda: model,
        ),
        telemetry,
        replace(
            usual, disk_cache=arguments.disk_cache, timeout_s=arguments.timeout or usual.timeout_s
        ),
        current_key(folders),
    )
    port = usual.port if arguments.port is None else arguments.port
    with listen_on(port) as listener, ExitStack() as at_end:
        address = base_address(listener.getsockname()[1])
        loading = asyncio.create_task(headless.models.load(model, options))
        at_end.callback(loading.cancel)
        # The HTTP libraries load while the model does.
        module = await headless.workers.run(import_module, "antiphon.api.server")
        server = module.ApiServer(listener, parts, _report_refusal)
        try:
            await loading
            gc.freeze()  # What exists now lives to the end, and need not slow any collection.
            print(f"Serving {model.stem} at {address}", _key_line(parts.key, folders), sep="\n")
            sys.stdout.flush()
            await asyncio.Event().wait()
        finally:
            # First, so that each client is told why its reply ends.
            await headless.engine.close()
            await server.stop()


def _key_line(key: str, folders: Folders) -> str:
    """Only a terminal is shown the key itself, since anything else may be a log."""
    if key_from_environment():
        return f"The key is in {KEY_VARIABLE}"
    return f"The key is {key}" if sys.stdout.isatty() else f"The key is in {key_file(folders)}"


def _report_refusal(record: ApiRecord) -> None:
    """A pipe that nobody reads would fill up, and then stop the server."""
    if record.problem and sys.stderr.isatty():
        print(f"{record.method} {record.path}: {record.status} {record.problem}", file=sys.stderr)
