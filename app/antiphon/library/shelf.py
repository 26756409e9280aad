"""The folders that the user added and the files they hid, shared by the window and the commands."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.core.files import replacing
from antiphon.core.folders import Folders
from antiphon.library.places.app_files import as_paths, json_object


@dataclass(frozen=True, slots=True)
class Shelf:
    folders: frozenset[Path] = frozenset()
    forgotten: frozenset[Path] = frozenset()


def read_shelf(folders: Folders) -> Shelf:
    saved = json_object(_path(folders))
    lists = (saved.get(key) for key in asdict(Shelf()))
    return Shelf(*(frozenset(as_paths(*each) if isinstance(each, list) else ()) for each in lists))


def add_folder(folders: Folders, folder: Path) -> None:
    require_folder(folder)
    shelf = read_shelf(folders)
    _write(folders, Shelf(shelf.folders | {folder.absolute()}, shelf.forgotten))


def drop_folder(folders: Folders, folder: Path) -> None:
    shelf = read_shelf(folders)
    _write(folders, Shelf(shelf.folders - {folder}, shelf.forgotten))


def forget(folders: Folders, model: Path) -> None:
    shelf = read_shelf(folders)
    _write(folders, Shelf(shelf.folders, shelf.forgotten | {model}))


def recall_forgotten(folders: Folders) -> None:
    _write(folders, Shelf(read_shelf(folders).folders))


def require_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise AntiphonError(
            "There is no folder at {path}.",
            "Check the path, and connect its drive if it is on one.",
            path=str(folder),
        )


def _write(folders: Folders, shelf: Shelf) -> None:
    plain = {key: sorted(map(str, paths)) for key, paths in asdict(shelf).items()}
    try:
        with replacing(_path(folders)) as partial:
            partial.write_text(json.dumps(plain, indent=2) + "\n", "utf-8")
    except OSError as error:
        raise AntiphonError(
            "The list of model folders could not be saved: {reason}.",
            "Check the data folder's permissions and the free disk space.",
            reason=str(error),
        ) from None


def _path(folders: Folders) -> Path:
    return folders.data / "library.json"
