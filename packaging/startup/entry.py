"""Where the bundle starts, in child processes too."""

import os
import sys

from antiphon.cli.main import main


def restore_environment() -> None:
    """A browser or file manager that inherited the bundle's library paths would fail to start.

    This process needs them no longer: the loader has read its path, and Qt has a built-in one.
    """
    original = {
        name: sys.environment_at_launch.get(name) for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH")
    }
    if sys.platform == "linux":
        original["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", None)
    for name, value in original.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
    # Makes the app's own children set the paths up again for themselves.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def supply_streams() -> None:
    """A Windows program without a console has none."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115


restore_environment()
supply_streams()
sys.exit(main())
