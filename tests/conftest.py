import os
import sys

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

from antiphon.core.folders import Folders

pytest_plugins = [
    "tests.support.app",
    "tests.support.gate",
    "tests.support.library",
    "tests.support.models",
    "tests.support.vision",
]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# Otherwise each of hundreds of child processes would compile all that it imports.
if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
    sys.pycache_prefix = os.environ["PYTHONPYCACHEPREFIX"] = str(
        platformdirs.user_cache_path("antiphon-tests", appauthor=False) / "bytecode"
    )
    sys.dont_write_bytecode = False

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    """No test ever sees the real user's data."""
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "home"))
    return Folders.for_user().create()
