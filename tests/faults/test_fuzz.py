"""Seeded damage to bytes. Odd JSON values and Markdown chunking are fuzzed beside their code."""

import random
from contextlib import suppress

import pytest

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Watch
from antiphon.core.reasoning import split_reply
from antiphon.engine import cache_file
from antiphon.engine.cache_file import DamagedFile, SavedSequence
from antiphon.storage.exports.everything import export_everything
from antiphon.storage.store import ChatStore
from tests.storage.imports import samples
from tests.storage.records import elaborate, saved

SPLINTERS = [
    b"",
    b"\0",
    b"\xff" * 8,
    b"[" * 2000,
    b'"',
    b"\\ud83d",
    b"9" * 400,
    b"-",
    b"null",
    b"}",
]


def mutants(whole, count):
    choose = random.Random(1)
    for _ in range(count):
        data = bytearray(whole)
        for _ in range(choose.randint(1, 3)):
            at, other = (choose.randrange(len(data) + 1) for _ in range(2))
            splinter = choose.choice([*SPLINTERS, *[choose.randbytes(1)] * 8, data[other:][:40]])
            data[at : at + choose.choice([len(splinter)] * 6 + [0, 1, 20, len(data)])] = splinter
        yield bytes(data)


@pytest.mark.parametrize("name", ["own.zip", "gpt.zip", "gpt.json", "studio.json", "jan.jsonl"])
def test_a_damaged_export_gives_chats_that_load_or_a_clear_error(folders, tmp_path, name):
    path, chats = tmp_path / name, [samples.conversation("A"), samples.conversation("B")]
    plain = {
        "gpt.json": chats,
        "studio.json": samples.lm_studio_chat([samples.typed("Q")], [samples.generated("A")]),
        "jan.jsonl": samples.jan_message("1", "user", "Q"),
    }
    with ChatStore(folders) as store:
        if name == "own.zip":
            saved(store, elaborate())
            export_everything(store, path, Watch())
        elif name == "gpt.zip":
            samples.write_zip(path, {"conversations.json": chats})
        else:
            samples.write_json(path, plain[name])
        imported = 0
        for data in mutants(path.read_bytes(), 400):
            path.write_bytes(data)
            store.db.run("DELETE FROM chats")
            with suppress(AntiphonError):
                assert all(map(str, samples.bring(store, path).problems))
            for record in map(store.require, store.chat_ids()):
                assert bool(record.branch()) == bool(record.messages)
                imported += 1
    assert imported


def test_a_damaged_cache_file_is_never_taken_for_whole(tmp_path):
    sequence = SavedSequence([5, 6, 7], bytearray(b"state" * 4), {2: bytearray(b"point")})
    cache_file.write(path := tmp_path / "a.kv", sequence, "model")
    whole = path.read_bytes()
    assert cache_file.read(path, "model") == sequence
    for data in set(mutants(whole, 1500)) - {whole}:
        path.write_bytes(data)
        with suppress(DamagedFile):
            cache_file.read_outline(path)
        with pytest.raises(DamagedFile):
            cache_file.read(path, "model")


def test_the_splitter_invents_no_text_from_any_mix_of_tags():
    tags = ["<think>", "</think>", "<|channel>thought", "<channel|>", "<|channel|>", "<|message|>"]
    pieces = [*tags, "<|end|>", "<|start|>", "analysis", "final", "<", "|", "\n", " ", *"甲乙丙"]
    choose = random.Random(1)
    for _ in range(1000):
        raw, opened = "".join(choose.choices(pieces, k=8)), choose.random() < 0.3
        for end in range(len(raw) + 1):
            parts = split_reply(raw[:end], opened, streaming=end < len(raw))
            shown = parts.reasoning + parts.answer
            assert all(shown.count(letter) <= raw[:end].count(letter) for letter in "甲乙丙")
