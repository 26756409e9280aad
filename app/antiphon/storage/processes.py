"""Naming a process so that another can tell, later, whether it still runs."""

from functools import cache

import psutil

# Linux works a start time out from the time of booting, which moves as the clock is corrected.
_CLOCK_SLACK_S = 2.0


@cache
def this_process() -> str:
    """The start time is part of it, since process IDs are reused."""
    process = psutil.Process()
    return f"{process.pid}@{process.create_time()}"


def is_running(name: str) -> bool:
    if name == this_process():
        return True
    pid, started_at = name.split("@")
    try:
        process = psutil.Process(int(pid))
        is_same = abs(process.create_time() - float(started_at)) < _CLOCK_SLACK_S
        return is_same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        # Access is denied only to another user's process, and that cannot be ours.
        return False
