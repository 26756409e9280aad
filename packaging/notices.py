"""Gathers the licences of everything in the bundle into one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution
from pathlib import Path

from dependencies import needed_distributions

# Texts for what comes without one.
_KEPT = Path(__file__).parent / "licences"
_LICENCE_FILE = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice)", re.IGNORECASE)

Section = tuple[str, str]


def third_party_notices(binaries: Iterable[str]) -> str:
    """`binaries` are the paths that the bundle's libraries were copied from."""
    sections = [
        *((path.stem, _read(path)) for path in sorted(_KEPT.iterdir())),
        _python(),
        *(
            _package(one)
            for name, one in sorted(needed_distributions().items())
            if name != "antiphon"
        ),
        *_system_libraries(binaries),
    ]
    return "\n".join(f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text}\n" for title, text in sections)


def _python() -> Section:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return f"Python {sys.version.split()[0]}", _read(Path(folder, "LICENSE.txt"))


def _package(package: Distribution) -> Section:
    about = package.metadata
    stated = about.get("License-Expression") or about.get("License") or ""
    files = [file for file in package.files or () if _LICENCE_FILE.search(file.as_posix())]
    texts = dict.fromkeys([stated, *(_read(Path(file.locate())) for file in files)])
    if not any(texts):
        raise LookupError(f"{package.name} states no licence")
    return f"{package.name} {package.version}", "\n\n".join(filter(None, texts))


def _system_libraries(binaries: Iterable[str]) -> Iterator[Section]:
    """Only Linux bundles hold any."""
    if not shutil.which("dpkg-query"):
        return
    patterns = [
        f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))
    ]
    owners = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True).stdout
    packages = sorted(set(re.findall(r"^([a-z0-9.+-]+):", owners, re.MULTILINE)))
    texts = {package: _read(Path("/usr/share/doc", package, "copyright")) for package in packages}
    yield from texts.items()
    for name in sorted(set(re.findall(r"common-licenses/([\w.-]*\w)", "".join(texts.values())))):
        if (path := Path("/usr/share/common-licenses", name)).exists():
            yield name, _read(path)


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace").strip()
