"""Jan describes each model in a model.yml, and often calls the weights just model.gguf."""

from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_config_path, user_data_path

from antiphon.library.places.app_files import as_object, as_paths, json_object, small_file
from antiphon.library.places.found import Found, Source, files_in


def jan_data_folders() -> list[Path]:
    home = user_data_path("Jan", appauthor=False, roaming=True)
    settings = (home, home.with_name("jan.ai.app"), user_config_path("Jan", appauthor=False))
    chosen = (json_object(folder / "settings.json").get("data_folder") for folder in settings)
    return [*as_paths(*chosen), home / "data"]


def jan_models() -> Iterator[Found]:
    for data in jan_data_folders():
        for path in files_in(data / "llamacpp" / "models"):
            if path.name == "model.yml":
                yield from _described(path, data)


def _described(path: Path, data: Path) -> Iterator[Found]:
    import yaml

    try:
        # Every value stays text, so that a model may be called 1.5 or “no”.
        fields = as_object(yaml.load(small_file(path), yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        return
    name = fields.get("name")
    for model in as_paths(fields.get("model_path")):
        title = name if isinstance(name, str) and name else path.parent.name
        yield Found(data / model, title, Source.JAN)
