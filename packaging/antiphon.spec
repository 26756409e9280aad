"""Freezes the app into dist/antiphon/, and on macOS into dist/Antiphon.app too.

It takes the installed llama.cpp, unless it is given `-- --llama-libraries FOLDER`.
"""

import argparse
import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

HERE = Path(SPECPATH)  # noqa: F821  PyInstaller defines it.
WORK = Path(workpath)  # noqa: F821  And this.
sys.path.insert(0, str(HERE))

import descriptions  # noqa: E402
from dependencies import development_modules  # noqa: E402
from icons import DRAWING, draw_icon  # noqa: E402
from native_libraries import for_any_machine, llama_libraries  # noqa: E402
from notices import third_party_notices  # noqa: E402

UNUSED = [
    *(f"PySide6.Qt{name}" for name in ("OpenGL", "OpenGLWidgets", "Test", "UiTools")),
    "PIL.AvifImagePlugin",
    "qtpy",
    "readline",
    "tkinter",
]

parser = argparse.ArgumentParser()
parser.add_argument("--llama-libraries", type=Path)

analysis = Analysis(
    [str(HERE / "startup" / "entry.py")],
    pathex=[str(HERE.parent / "app")],
    binaries=llama_libraries(parser.parse_args().llama_libraries),
    # Libraries find their plugins and optional parts through metadata.
    datas=[
        (str(HERE.parent / "resources"), "antiphon/resources"),
        *copy_metadata("antiphon", recursive=True),
    ],
    # The app takes a font from qtawesome without importing it.
    hiddenimports=[*collect_submodules("antiphon"), "qtawesome"],
    hookspath=[str(HERE / "hooks")],
    runtime_hooks=[str(HERE / "startup" / "remember_environment.py")],
    excludes=[*UNUSED, *development_modules()],
)
modules = PYZ(analysis.pure)
binaries = for_any_machine(analysis.binaries, WORK)
notices = WORK / "THIRD-PARTY-LICENCES.txt"
notices.write_text(third_party_notices(source for _, source, _ in binaries), "utf-8")


def program(name: str, **options: object) -> object:
    return EXE(modules, analysis.scripts, name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":
    look = {"icon": draw_icon(WORK / "antiphon.ico"), "version": descriptions.windows_version()}
    # A program without a console cannot print to the terminal that started it.
    programs = [program("antiphon", console=False, **look), program("antiphon-cli", **look)]
else:
    programs = [program("antiphon", console=sys.platform == "linux")]

collected = COLLECT(*programs, binaries, analysis.datas, name="antiphon", upx=False)
bundle = Path(collected.name)
shutil.copy(notices, bundle)

if sys.platform == "linux":
    shutil.copytree(HERE / "linux", bundle, dirs_exist_ok=True)
    shutil.copy(DRAWING, bundle / "desktop")
elif sys.platform == "darwin":
    BUNDLE(
        collected,
        [(notices.name, str(notices), "DATA")],
        name="Antiphon.app",
        icon=draw_icon(WORK / "antiphon.icns"),
        bundle_identifier=descriptions.MACOS_IDENTIFIER,
        version=descriptions.VERSION,
        info_plist=descriptions.MACOS_PROPERTIES,
    )
