"""What other apps on this computer already hold."""

import configparser
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_data_path

from antiphon.library.places.app_files import as_paths, json_object, small_file
from antiphon.library.places.found import Found, Source, from_environment, ggufs_in
from antiphon.library.places.jan import jan_models
from antiphon.library.places.ollama import ollama_models


def other_apps_models() -> Iterator[Found]:
    for source, folders in {
        Source.LM_STUDIO: _lm_studio(),
        Source.GPT4ALL: _gpt4all(),
        Source.HUGGING_FACE: _hugging_face(),
        Source.LLAMA_CPP: _llama_cpp(),
    }.items():
        for folder in folders:
            yield from ggufs_in(folder, source)
    yield from ollama_models()
    yield from jan_models()


def lm_studio_homes() -> list[Path]:
    user = Path.home()
    pointed_at = as_paths(_text(user / ".lmstudio-home-pointer"))
    usual = (user / ".cache/lm-studio", user / ".lmstudio")
    return [*from_environment("LMSTUDIO_HOME"), *pointed_at, *usual]


def _lm_studio() -> Iterator[Path]:
    homes = lm_studio_homes()
    for folder in (*homes, user_config_path("LM Studio", appauthor=False, roaming=True)):
        yield from as_paths(json_object(folder / "settings.json").get("downloadsFolder"))
    yield from (home / "models" for home in homes)


def _gpt4all() -> Iterator[Path]:
    # Qt keeps INI settings under ~/.config on macOS too.
    for folder in {user_config_path(roaming=True), Path.home() / ".config"}:
        settings = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            settings.read_string(_text(folder / "nomic.ai" / "GPT4All.ini"))
        except configparser.Error:
            continue
        yield from as_paths(settings.get("General", "modelPath", fallback="").strip('"'))
    yield user_data_path() / "nomic.ai" / "GPT4All"
    yield Path.home() / ".cache" / "gpt4all"


def _hugging_face() -> list[Path]:
    return [
        *from_environment("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"),
        *(home / "hub" for home in from_environment("HF_HOME")),
        *(cache / "huggingface" / "hub" for cache in from_environment("XDG_CACHE_HOME")),
        Path.home() / ".cache" / "huggingface" / "hub",
    ]


def _llama_cpp() -> list[Path]:
    usual = user_cache_path("llama.cpp", appauthor=False, opinion=False)
    return [*from_environment("LLAMA_CACHE"), usual]


def _text(path: Path) -> str:
    return small_file(path).decode("utf-8-sig", "replace")
