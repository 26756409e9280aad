import json
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


@contextmanager
def driven(script, *arguments):
    command = [sys.executable, "-m", "tests.faults.driven", script, *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def events_in(lines):
    """By kind, each with its time first."""
    found = {}
    for at, kind, *values in map(json.loads, lines):
        found.setdefault(kind, []).append((at, *values))
    return found
