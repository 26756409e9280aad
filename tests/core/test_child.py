import multiprocessing
import os
import time

import psutil
import pytest

from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import WorkCancelled
from antiphon.core.progress import Watch


def test_a_child_is_reused_and_replaced_after_a_death_a_timeout_or_a_cancel():
    cancelled = Watch()
    cancelled.cancelled.set()
    with ChildProcess() as child:
        for error, call, options in (
            (ChildDied, (os._exit, 3), {}),
            (TimeoutError, (time.sleep, 60), {"timeout_s": 0.01}),
            (WorkCancelled, (time.sleep, 60), {"watch": cancelled}),
        ):
            pid = child.call(os.getpid)
            with pytest.raises(ValueError, match="invalid literal"):
                child.call(int, "x")
            assert child.call(os.getpid) == pid != os.getpid()
            with pytest.raises(error):
                child.call(*call, **options)
            assert not psutil.pid_exists(pid)


def test_a_child_that_died_between_calls_fails_no_call():
    with ChildProcess() as child:
        first = child.call(os.getpid)
        (process,) = (each for each in multiprocessing.active_children() if each.pid == first)
        process.kill()
        process.join()
        assert child.call(os.getpid) != first
