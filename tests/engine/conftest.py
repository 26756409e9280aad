import logging
from contextlib import ExitStack

import pytest

from antiphon.core.model import LoadOptions
from antiphon.core.progress import Watch
from antiphon.engine.loading import open_model
from tests.support.fake_backend import FakeBackend
from tests.support.rig import Rig


@pytest.fixture(autouse=True)
def no_hidden_faults(request, caplog):
    """The engine survives its own faults, so they would otherwise pass unseen."""
    yield
    faults = [
        record
        for record in caplog.get_records("call")
        if record.levelno >= logging.ERROR and record.name.startswith("antiphon")
    ]
    assert not faults or request.node.get_closest_marker("injects_faults")


@pytest.fixture
def closing():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def fake_rig(folders, closing):
    def make(fingerprint="print", cap_bytes=1 << 30, drafts=False, gather_s=0, **shape):
        options = {"cap_bytes": cap_bytes, "drafts": drafts, "gather_s": gather_s}
        rig = Rig(FakeBackend(**shape), folders.kv_cache, fingerprint=fingerprint, **options)
        closing.callback(rig.close)
        return rig

    return make


@pytest.fixture
def real_rig(folders, closing):
    """The rig's `opened` is the loaded model. `wrap` can put something around its context."""

    def make(path, wrap=lambda context: context, pool_cells=2048, projector=None, **options):
        opened = open_model(path, LoadOptions(pool_cells=pool_cells, **options), Watch(), projector)
        closing.callback(opened.close)
        handover = opened.handover
        backend = wrap(handover.backend)
        rig = Rig(backend, folders.kv_cache, model=path, fingerprint=handover.fingerprint)
        closing.callback(rig.close)
        rig.opened = opened
        return rig

    return make
