"""Counts real creates and frees, with each native call in turn made to fail."""

import ctypes
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.model import LoadOptions
from antiphon.core.progress import Watch
from antiphon.core.request import RequestState
from antiphon.core.sampling import USUAL_SAMPLING
from antiphon.engine.loading import open_model
from antiphon.llama.binding import api
from antiphon.llama.model import Model
from tests.support.conversations import conversation
from tests.support.rig import Rig

CREATES = [
    "llama_model_load_from_file",
    "llama_init_from_model",
    "llama_batch_init",
    "llama_sampler_chain_init",
    *(
        f"llama_sampler_init_{n}"
        for n in ["penalties", "dry", "top_k", "top_p", "min_p", "temp", "dist", "grammar"]
    ),
]
FREES = ["llama_model_free", "llama_free", "llama_batch_free", "llama_sampler_free"]
USES = ["llama_model_get_vocab", "llama_decode", "llama_sampler_accept", "llama_n_ctx"]


def address(handle):
    pointer = handle.token if isinstance(handle, api.llama_batch) else handle
    return ctypes.cast(pointer, ctypes.c_void_p).value


class Tally:
    def __init__(self, monkeypatch, failing=None):
        self.live = {}
        self.calls = Counter()
        self.faults = []
        self._failing = failing
        for name in [*CREATES, *FREES, *USES, "llama_sampler_chain_add"]:
            monkeypatch.setattr(api, name, self._counted(name, getattr(api, name)))

    def _counted(self, name, real):
        def call(*arguments):
            self.calls[name] += 1
            if (name, self.calls[name]) == self._failing:
                if name in CREATES and name != "llama_batch_init":
                    return None
                raise MemoryError
            if name in FREES or name == "llama_sampler_chain_add":
                if self.live.pop(address(arguments[-1]), None) is None:
                    self.faults.append(f"{name} of something not owned")
                    return None
                if name == "llama_model_free" and self.live:
                    self.faults.append(f"the model went before {self.live}")
            result = real(*arguments)
            if name in CREATES and result:
                self.live[address(result)] = name
            return result

        return call


def use_a_model(path, folder):
    sampling = replace(
        USUAL_SAMPLING, repeat_penalty=1.1, dry_multiplier=1, grammar="root ::= [a-z]+"
    )
    opened = open_model(path, LoadOptions(pool_cells=256, chat_template="{{ messages }}"), Watch())
    rig = Rig(opened.handover.backend, folder, model=path)
    try:
        prompt = opened.prepare(conversation("Hi", sampling=sampling))
        finished = rig.ask("a", prompt, 2, sampling)
        rig.send("b", prompt, None, sampling)
        rig.step()
        return finished
    finally:
        opened.close()  # Before its context and samplers: it must outlast them all the same.
        rig.close()


def test_every_handle_is_freed_once_whatever_fails(tiny_model, folders, monkeypatch):
    monkeypatch.setattr("antiphon.core.child.ChildProcess.call", lambda _, f, *a, **k: str(a[1]))
    path = tiny_model("spm")
    with monkeypatch.context() as patch:
        clean = Tally(patch)
        assert use_a_model(path, folders.kv_cache).last.state is RequestState.COMPLETED
    assert (clean.live, clean.faults) == ({}, [])
    assert all(clean.calls[name] for name in CREATES + FREES)

    for name in CREATES + USES:
        for number in {1, 2, 3, clean.calls[name]} & set(range(1, clean.calls[name] + 1)):
            with monkeypatch.context() as patch:
                tally = Tally(patch, (name, number))
                with suppress(AntiphonError, MemoryError):
                    use_a_model(path, folders.kv_cache)
            assert (name, number, tally.live, tally.faults) == (name, number, {}, [])


@pytest.mark.parametrize("reports_before_cancel", [1, 5])
def test_a_cancelled_load_frees_what_it_made(tiny_model, monkeypatch, reports_before_cancel):
    tally, seen = Tally(monkeypatch), []

    def cancel_later(progress):
        seen.append(progress)
        if len(seen) >= reports_before_cancel:
            watch.cancelled.set()

    watch = Watch(cancel_later)
    with pytest.raises(WorkCancelled):
        open_model(tiny_model("spm"), LoadOptions(), watch)
    assert (tally.live, tally.faults) == ({}, [])


def test_a_model_is_freed_after_its_last_user_and_then_refuses(tiny_model, monkeypatch):
    tally = Tally(monkeypatch)
    model = Model(tiny_model("spm"), 0, Watch())
    with model.handle.borrowed():
        model.close()
        assert tally.live
    model.close()
    assert (tally.live, tally.faults) == ({}, [])
    with pytest.raises(AntiphonError, match="unloaded"):
        model.vocabulary.tokenize("Hi")
