import pytest

from antiphon.core.settings import Appearance, Settings
from antiphon.ui.theme import Theme
from antiphon.ui.transcript import typesetter
from tests.support.transcript import Reader


@pytest.fixture(autouse=True)
def patient_typesetter(monkeypatch):
    """A slow machine must not pass for stuck work."""
    monkeypatch.setattr(typesetter, "_TIMEOUT_S", 120)


@pytest.fixture
def theme(qapp):
    return Theme(Settings(appearance=Appearance.LIGHT))


@pytest.fixture
def reader(qtbot, theme):
    return Reader(qtbot, theme)


@pytest.fixture
def requests(reader):
    """What the transcript has asked of its owner."""
    made = []
    for name in ("edit", "regenerate", "continue", "delete", "fork", "version"):
        signal = getattr(reader.view, f"{name}_requested")
        signal.connect(lambda *arguments, name=name: made.append((name, *arguments)))
    return made
