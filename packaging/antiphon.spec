"""Freezes the installed libraries and the app into one folder, dist/antiphon/."""

from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.utils.hooks import copy_metadata

HERE = Path(SPECPATH)  # noqa: F821  PyInstaller defines it.
ROOT = HERE.parent

# Libraries import these only for features that the app never uses, and only if installed.
UNUSED = [
    "PIL",
    "PySide6.QtOpenGL",
    "PySide6.QtOpenGLWidgets",
    "PySide6.QtTest",
    "PySide6.QtUiTools",
    "_pytest",
    "hypothesis",
    "mypy",
    "pytest",
    "rich",
    "setuptools",
    "tkinter",
    "tokenizers",
]

analysis = Analysis(
    [str(ROOT / "app" / "antiphon" / "__main__.py")],
    pathex=[str(ROOT / "app")],
    datas=[(str(ROOT / "resources"), "antiphon/resources"), *copy_metadata("antiphon")],
    hookspath=[str(HERE / "hooks")],
    excludes=UNUSED,
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    name="antiphon",
    exclude_binaries=True,
    upx=False,
)
COLLECT(program, analysis.binaries, analysis.datas, name="antiphon", upx=False)
