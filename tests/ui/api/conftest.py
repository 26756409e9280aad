import socket
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture(autouse=True)
def _no_key_in_the_environment(monkeypatch):
    monkeypatch.delenv("ANTIPHON_API_KEY", raising=False)


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def threads():
    """Clients must not block the GUI thread, which loads models and reads the figures."""
    pool = ThreadPoolExecutor(64)
    yield pool
    pool.shutdown(wait=False)


@pytest.fixture
def aside(unstarted_app, threads):
    def call(function, *arguments):
        future = threads.submit(function, *arguments)
        unstarted_app.wait(future.done)
        return future.result()

    return call
