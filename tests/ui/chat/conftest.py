from threading import Event

import pytest

from antiphon.core.model import LoadOptions
from antiphon.services.loaded_models import LoadedModels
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


@pytest.fixture
def loads(monkeypatch):
    """While this event is clear, a model's load waits until it is called off."""
    may_go_on, real = Event(), LoadedModels._open_model

    def open_model(models, path, options, watch, *more):
        while not may_go_on.wait(0.01):
            watch.check()
        return real(models, path, options, watch, *more)

    monkeypatch.setattr(LoadedModels, "_open_model", open_model)
    may_go_on.set()
    yield may_go_on
    may_go_on.set()
