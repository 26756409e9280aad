import json
import sqlite3
from contextlib import closing

import pytest
from platformdirs import user_cache_path, user_config_path, user_data_path

from antiphon.core.errors import AntiphonError
from antiphon.library import file_names, shelf
from antiphon.library.gguf_check import check_gguf
from antiphon.library.listing import find_model, list_folder, list_models, models_by_name
from antiphon.library.pairing import projector_for
from antiphon.library.removal import files_to_trash, remove_model
from tests.support.library import write_gguf, write_projector, write_split


def sources(folders):
    return {model.name: model.source for model in list_models(folders)}


def write_text(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding)


def add_to_ollama(store, name, **digests):
    layers = [
        {"mediaType": f"application/vnd.ollama.image.{kind}", "digest": f"sha256:{digest}"}
        for kind, digest in digests.items()
    ]
    write_text(store / "manifests/registry.ollama.ai" / name, json.dumps({"layers": layers}))
    return [store / "blobs" / f"sha256-{digest}" for digest in digests.values()]


def test_a_real_models_facts(model_q8, folders):
    model = find_model(str(model_q8), folders)
    assert (model.header.parameters, model.header.trained_tokens) == (134_515_008, 8192)
    assert (model.quant, model.size_bytes) == ("Q8_0", model_q8.stat().st_size)
    assert check_gguf(model_q8, skim=True) == check_gguf(model_q8)


@pytest.mark.parametrize("decoy", ["plain", "tokenizer.ggml.merges"])
@pytest.mark.parametrize("between", [{}, {"general.name": "Between"}])
def test_skimming_agrees_with_walking_wherever_it_lands(tmp_path, decoy, between):
    tokens = [f"token {number}" for number in range(2000)]
    metadata = {"tokenizer.ggml.tokens": [*tokens, decoy, "last"], **between}
    path = write_gguf(tmp_path / "a.gguf", metadata | {"tokenizer.ggml.bos_token_id": 1})
    assert check_gguf(path, skim=True) == check_gguf(path)


def test_each_apps_usual_folder_is_found(user_home, folders):
    write_gguf(folders.models / "own.gguf")
    write_gguf(user_home / ".lmstudio/models/publisher/repo/studio.gguf")
    write_gguf(user_data_path() / "nomic.ai/GPT4All/all.gguf")
    write_gguf(user_data_path() / "nomic.ai/GPT4All/incomplete-more.gguf")
    write_gguf(user_cache_path("llama.cpp", appauthor=False, opinion=False) / "cached.gguf")
    write_gguf(user_home / ".cache/huggingface/hub/models--a--b/snapshots/c/hub.gguf")
    write_gguf(*add_to_ollama(user_home / ".ollama/models", "library/llama3/8b", model="a" * 64))
    jan = user_data_path("Jan", appauthor=False, roaming=True) / "data/llamacpp/models/org/x"
    write_gguf(jan / "model.gguf")
    write_text(jan / "model.yml", "name: 1.50\nmodel_path: llamacpp/models/org/x/model.gguf\n")
    assert sources(folders) == {
        "1.50": "Jan",
        "all": "GPT4All",
        "cached": "llama.cpp",
        "hub": "Hugging Face",
        "llama3:8b": "Ollama",
        "own": "Antiphon",
        "studio": "LM Studio",
    }
    assert all(model.header for model in list_models(folders))


def test_folders_chosen_in_other_apps_are_found(user_home, folders, monkeypatch):
    moved = user_home / "Modèles 模型"
    write_text(user_home / ".lmstudio-home-pointer", f"{moved / 'home'}\r\n", "utf-8-sig")
    settings = json.dumps({"downloadsFolder": str(moved / "studio")})
    write_text(moved / "home/settings.json", settings, "utf-8-sig")
    ini = f"[General]\nmodelPath={(moved / 'all').as_posix()}\n"
    write_text(user_config_path(roaming=True) / "nomic.ai/GPT4All.ini", ini)
    monkeypatch.setenv("HF_HOME", str(moved))
    for name in ("studio", "all", "hub"):
        write_gguf(moved / name / f"{name}.gguf")
    app = user_data_path("Ollama", appauthor=False, ensure_exists=True)
    with closing(sqlite3.connect(app / "db.sqlite", isolation_level=None)) as database:
        database.execute("CREATE TABLE settings AS SELECT ? AS models", [str(moved / "o")])
    write_gguf(*add_to_ollama(moved / "o", "someone/tuned/latest", model="b" * 64))
    jan = user_data_path("Jan", appauthor=False, roaming=True)
    write_text(jan / "settings.json", json.dumps({"data_folder": str(moved / "j")}))
    imported = json.dumps({"model_path": str(write_gguf(moved / "kept.gguf"))})
    write_text(moved / "j/llamacpp/models/jan/model.yml", imported)
    assert list(sources(folders)) == ["all", "hub", "jan", "someone/tuned:latest", "studio"]


def test_other_apps_broken_settings_spoil_nothing(user_home, folders):
    store = user_home / ".ollama/models"
    add_to_ollama(store, "library/escape/latest", model="../../../own")
    write_text(store / "manifests/host/a/b/c", '{"layers": [1, {"digest": null}]}')
    write_text(store / "manifests/host/a/b/d", "[" * 100_000)
    write_text(user_home / ".lmstudio/settings.json", '{"downloadsFolder": 5}')
    write_text(user_config_path(roaming=True) / "nomic.ai/GPT4All.ini", "no section")
    jan = user_data_path("Jan", appauthor=False, roaming=True) / "data/llamacpp/models"
    write_text(jan / "a/model.yml", "model_path: [")
    write_text(folders.data / "library.json", '{"folders": 3')
    write_gguf(folders.models / "own.gguf")
    assert list(sources(folders)) == ["own"]


def test_a_file_reached_twice_is_listed_once_and_a_loop_ends(folders, tmp_path):
    model = write_gguf(tmp_path / "disk/real.gguf")
    (tmp_path / "disk/loop").symlink_to(tmp_path / "disk", target_is_directory=True)
    (tmp_path / "disk/same.gguf").symlink_to(model)
    write_gguf(tmp_path / "disk/other/real.gguf")
    shelf.add_folder(folders, tmp_path / "disk")
    assert models_by_name(folders) == {"real": model, "real (2)": tmp_path / "disk/other/real.gguf"}


def test_parts_accessories_and_broken_files(folders):
    home = folders.models / "with spaces"
    parts = write_split(home, "whole", 3)
    write_split(home, "gap", 3)[1].unlink()
    write_split(home, "headless", 2)[0].unlink()
    write_projector(home / "eyes.gguf")
    write_gguf(home / "lora.gguf", {"general.type": "adapter"})
    write_gguf(home / "Модель 模型.GGUF")
    (home / "page.gguf").write_text("<!DOCTYPE html>")
    (home / "._whole.gguf").write_text("macOS's notes")
    listed = {model.name: model for model in list_folder(home, folders)}
    assert list(listed) == ["gap", "headless", "page", "whole", "Модель 模型"]
    assert listed["whole"].size_bytes == sum(part.stat().st_size for part in parts)
    assert (listed["whole"].path, listed["Модель 模型"].problem) == (parts[0], None)
    assert "gap-00002-of-00003.gguf" in str(listed["gap"].problem)
    assert "headless-00001-of-00002.gguf" in str(listed["headless"].problem)
    assert "web page" in str(listed["page"].problem)
    assert find_model(str(parts[2]), folders) == listed["whole"] == find_model("WHOLE", folders)
    with pytest.raises(AntiphonError, match="no model called absent"):
        find_model("absent", folders)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("a-Q4_0 mmproj-F32 mmproj-F16 a-Q8_0", "mmproj-F16"),
        ("a-Q4_0 mmproj-model-f16", "mmproj-model-f16"),
        ("a-Q4_0 b-Q4_0 mmproj-b-F16 a.mmproj-Q8_0", "a.mmproj-Q8_0"),
        ("a-Q4_0 b-Q4_0 mmproj-F16", None),
        ("a-Q4_0 mmproj-b-F16", None),
        ("Q4_0/a-Q4_0 mmproj-F16", "mmproj-F16"),
        ("elsewhere/a-Q4_0 mmproj-F16", None),
    ],
)
def test_a_model_is_paired_only_with_its_own_projector(folders, files, expected):
    write = {False: write_gguf, True: write_projector}
    paths = [write["mmproj" in name](folders.models / f"{name}.gguf") for name in files.split()]
    expected = expected and folders.models / f"{expected}.gguf"
    assert projector_for(paths[0]) == find_model("a-Q4_0", folders).projector == expected


def test_a_projector_is_known_by_its_width_or_by_ollamas_manifest(tmp_path):
    model = write_gguf(tmp_path / "a.gguf", {"llama.embedding_length": 64})
    projector = write_gguf(tmp_path / "mmproj-b.gguf", {"clip.vision.projection_dim": 64})
    assert projector_for(model) == projector
    blobs = add_to_ollama(tmp_path, "library/llava/7b", model="a" * 64, projector="b" * 64)
    assert projector_for(blobs[0]) == blobs[1]


def test_a_projector_goes_to_the_trash_with_its_last_model(folders, trash):
    write_split(folders.models, "a-Q8_0", 2)
    write_gguf(folders.models / "a-Q4_0.gguf")
    write_projector(folders.models / "mmproj-F16.gguf")
    remove_model(find_model("a-Q8_0", folders), folders)
    assert {path.name for path in folders.models.iterdir()} == {"a-Q4_0.gguf", "mmproj-F16.gguf"}
    remove_model(find_model("a-Q4_0", folders), folders)
    assert len(list(trash.iterdir())) == 4


def test_files_behind_a_linked_folder_are_only_forgotten(folders, tmp_path):
    theirs = write_gguf(tmp_path / "theirs/a.gguf")
    (folders.models / "link").symlink_to(theirs.parent, target_is_directory=True)
    model = find_model("a", folders)
    assert files_to_trash(model, folders) == []
    remove_model(model, folders)
    assert theirs.exists() and not list_models(folders)


@pytest.mark.parametrize(
    ("name", "quant"),
    [
        ("Qwen3.5-4B-UD-Q4_K_XL.gguf", "UD-Q4_K_XL"),
        ("mistral-7b.i1-IQ2_XXS.gguf", "IQ2_XXS"),
        ("gpt-oss-20b-mxfp4.gguf", "MXFP4"),
        ("BF16/big-00001-of-00002.gguf", "BF16"),
        ("qwen2-q4_0.gguf", "Q4_0"),
        ("seq2seq.gguf", ""),
    ],
)
def test_quantizations_are_read_from_names(name, quant):
    assert file_names.quant_in(name) == quant
