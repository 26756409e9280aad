import json
import os
import runpy
import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"
# PyInstaller runs its own hooks between these two files.
START_AS_FROZEN = """
import atexit, json, os, runpy, sys
startup = sys.argv.pop()
sys.argv.append("--version")
atexit.register(lambda: print(json.dumps(dict(os.environ))))
runpy.run_path(f"{startup}/remember_environment.py")
os.environ.update(QT_PLUGIN_PATH="/bundle/plugins", QML2_IMPORT_PATH="/bundle/qml")
runpy.run_path(f"{startup}/entry.py")
"""
PATHS = ("LD_LIBRARY_PATH", "LD_LIBRARY_PATH_ORIG", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It is for Linux desktops")


@on_linux
@pytest.mark.parametrize("own", [{}, {"LD_LIBRARY_PATH": "/mine", "QT_PLUGIN_PATH": "/kde"}])
def test_other_programs_get_the_users_own_paths(own):
    launched = {name: value for name, value in os.environ.items() if name not in PATHS} | own
    if own:
        launched["LD_LIBRARY_PATH_ORIG"] = own["LD_LIBRARY_PATH"]
    launched["LD_LIBRARY_PATH"] = "/bundle"
    command = [sys.executable, "-c", START_AS_FROZEN, PACKAGING / "startup"]
    left = json.loads(subprocess.check_output(command, env=launched).splitlines()[-1])
    assert {name: left[name] for name in PATHS if name in left} == own


@on_linux
def test_the_desktop_entry_names_the_bundle_wherever_it_is(tmp_path):
    bundle = shutil.copytree(PACKAGING / "linux", tmp_path / '模型 é "$x" 100%')
    (bundle / "desktop" / "antiphon.svg").touch()
    share = tmp_path / "share"
    environment = os.environ | {"XDG_DATA_HOME": str(share)}
    subprocess.run([bundle / "add-to-desktop"], env=environment, check=True)
    entry = ConfigParser(interpolation=None)
    entry.read(share / "applications" / "antiphon.desktop", "utf-8")
    assert entry["Desktop Entry"]["Exec"] == rf'"{tmp_path}/模型 é \\"\\$x\\" 100%%/antiphon" %f'
    declared = (share / "mime" / "packages" / "antiphon-gguf.xml").read_text("utf-8")
    assert entry["Desktop Entry"]["MimeType"].removesuffix(";") in declared


def test_only_development_tools_are_kept_out_of_the_bundle():
    left_out = set(runpy.run_path(PACKAGING / "dependencies.py")["development_modules"]())
    assert {"pytest", "mypy", "PyInstaller"} <= left_out
    assert not left_out & {"antiphon", "PySide6", "llama_cpp", "keyring", "markupsafe"}
