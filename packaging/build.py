"""Builds the portable bundle in dist/, and its archive. Run it as `uv run packaging/build.py`."""

import platform
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import portable_llama

HERE = Path(__file__).resolve().parent
DIST = HERE.parent / "dist"
BUNDLE = DIST / "antiphon"
_LARGEST_ARCHIVE_MB = 120


def main() -> None:
    libraries = portable_llama.build()
    freeze = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    options = ["--", "--llama-libraries", libraries]
    subprocess.run([*freeze, HERE / "antiphon.spec", *options], cwd=HERE.parent, check=True)
    system, pack = {
        "linux": ("linux", _tarball),
        "win32": ("windows", _zip),
        "darwin": ("macos", _disk_image),
    }[sys.platform]
    archive = pack(f"{DIST}/antiphon-{version('antiphon')}-{system}-{platform.machine().lower()}")
    megabytes = archive.stat().st_size / 1e6
    print(f"{archive}: {megabytes:.0f} MB")
    if megabytes > _LARGEST_ARCHIVE_MB:
        sys.exit(f"The archive is over {_LARGEST_ARCHIVE_MB} MB.")


def _tarball(stem: str) -> Path:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(path := Path(f"{stem}.tar.xz"), "w:xz", preset=2) as archive:
        archive.add(BUNDLE, BUNDLE.name, filter=without_owner)
    return path


def _zip(stem: str) -> Path:
    return Path(shutil.make_archive(stem, "zip", DIST, BUNDLE.name))


def _disk_image(stem: str) -> Path:
    path = Path(f"{stem}.dmg")
    with TemporaryDirectory() as volume:
        subprocess.run(["ditto", DIST / "Antiphon.app", Path(volume, "Antiphon.app")], check=True)
        Path(volume, "Applications").symlink_to("/Applications")
        create = ["hdiutil", "create", "-ov", "-volname", "Antiphon", "-format", "ULMO"]
        subprocess.run([*create, "-srcfolder", volume, path], check=True)
    return path


if __name__ == "__main__":
    main()
