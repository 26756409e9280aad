import ctypes
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from llama_cpp import mtmd_cpp

from antiphon.core.batch import Run
from antiphon.core.picture_files import rgb_of, size_of
from antiphon.core.progress import Watch
from antiphon.llama.context import Context
from antiphon.llama.model import Model
from antiphon.llama.projector import Projector
from tests.support.conversations import conversation
from tests.support.recorder import Recorder
from tests.support.rig import GREEDY
from tests.support.vision import PROJECTORS


class Viewing:
    """Chats with a tiny vision model. Each reply's logits are checked against a fresh context,
    into which llama.cpp's own helper decodes the pictures and works out their positions.
    """

    def __init__(self, paths, real_rig, closing, monkeypatch):
        self.encoded = 0
        self._paths, self._real_rig = paths, real_rig
        model = closing.enter_context(Model(paths[0], 0, Watch()))
        self._projector = closing.enter_context(Projector(paths[1], model, 1))
        self._fresh = closing.enter_context(Context(model, 2048, 1, 1))
        encode = Projector.encode

        def counted(*arguments):
            self.encoded += 1
            return encode(*arguments)

        monkeypatch.setattr(Projector, "encode", counted)

    def start(self, **options):
        model, projector = self._paths
        self.rig = self._real_rig(model, Recorder, projector=projector, threads=1, **options)
        return self

    def prompt(self, *messages):
        return self.rig.opened.prepare(conversation(*messages))

    def send(self, owner, *messages, max_tokens=4, **sampling):
        sent = self.rig.send(owner, self.prompt(*messages), max_tokens, replace(GREEDY, **sampling))
        sent.pictures = [file.picture for message in messages for file in message.attachments]
        return sent

    def ask(self, *arguments, **options):
        sent = self.send(*arguments, **options)
        self.rig.settle()
        self.check(sent)
        return sent

    def logits(self, sent):
        return self.rig.backend.latest[id(sent.request.prompt)]

    def check(self, sent):
        assert sent.last.problem is None
        self._fresh.remove(0)
        tiles, position = self._tiles(sent.pictures), 0
        for is_text, run in groupby(sent.all_tokens[:-1], lambda token: token >= 0):
            if is_text:
                self._fresh.decode([Run(0, position, tokens := list(run), 1)])
                position += len(tokens)
            else:
                position = self._decode(next(tiles), position)
        assert next(tiles, None) is None
        assert np.abs(self.logits(sent) - self._fresh.logits(0)).max() < 0.02, "wrong logits"

    def _tiles(self, pictures):
        for picture in pictures:
            with self._projector.cut(size_of(picture), rgb_of(picture)) as chunks:
                for index in range(mtmd_cpp.mtmd_input_chunks_size(chunks.pointer)):
                    chunk = mtmd_cpp.mtmd_input_chunks_get(chunks.pointer, index)
                    if mtmd_cpp.mtmd_input_chunk_get_type(chunk):
                        yield chunk

    def _decode(self, chunk, position):
        pointers, after = (
            (self._projector._handle.pointer, self._fresh._handle.pointer),
            ctypes.c_int32(),
        )
        assert not mtmd_cpp.mtmd_helper_eval_chunk_single(
            *pointers, chunk, position, 0, 512, False, ctypes.byref(after)
        )
        return after.value


@pytest.fixture
def viewing_with(tiny_vision, real_rig, closing, monkeypatch):
    return lambda kind: Viewing(tiny_vision(kind), real_rig, closing, monkeypatch)


@pytest.fixture(params=PROJECTORS)
def viewing(request, viewing_with):
    return viewing_with(request.param)
