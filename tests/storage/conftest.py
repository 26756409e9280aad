import pytest

from antiphon.core.folders import Folders
from antiphon.storage.store import ChatStore


@pytest.fixture
def store(folders):
    with ChatStore(folders) as opened:
        yield opened


@pytest.fixture
def other_store(tmp_path):
    """As on another computer."""
    with ChatStore(Folders.under(tmp_path / "other").create()) as opened:
        yield opened
