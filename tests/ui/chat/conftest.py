import pytest

from antiphon.core.model import LoadOptions
from tests.ui.chat.driving import sample


@pytest.fixture
def ready(app, model_q8):
    """An empty chat that gives short replies, in a pool small enough to overflow."""
    app.load(model_q8, LoadOptions(pool_cells=1024, sequences=8))
    sample(app.tab.chat)
    return app


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "report.txt"
    path.write_text("The ferry leaves at nine. The captain is called Mara.\n" * 10)
    return path
