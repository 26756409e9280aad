"""Keeps tests away from the real user's models, keyring and trash, and gives them small models."""

import os
import struct

import pytest

from tests.support.hub_server import serving_as_hub

_LOCATIONS = (
    "XDG_",
    "HF_HOME",
    "HF_HUB_CACHE",
    "HUGGINGFACE_",
    "LLAMA_CACHE",
    "OLLAMA_",
    "LMSTUDIO",
)


@pytest.fixture(autouse=True)
def _no_other_apps(request, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.delenv("HF_TOKEN", raising=False)
    if "user_home" not in request.fixturenames:
        monkeypatch.setattr("antiphon.library.listing.other_apps_models", tuple)


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    """An empty home, in which other apps' models are looked for."""
    home = tmp_path / "user"
    home.mkdir()
    for name in [name for name in os.environ if name.startswith(_LOCATIONS)]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("APPDATA", "LOCAL_APPDATA"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(home / name))
    monkeypatch.setattr("antiphon.library.places.ollama.SERVICE_STORE", home / "service")
    return home


@pytest.fixture
def trash(tmp_path, monkeypatch):
    """A folder that stands in for the system's."""
    folder = tmp_path / "trash"
    folder.mkdir()
    monkeypatch.setattr(
        "send2trash.send2trash", lambda paths: [path.rename(folder / path.name) for path in paths]
    )
    return folder


@pytest.fixture
def gguf_hub(tmp_path, monkeypatch):
    """Serves small-Q4_K_M.gguf and the larger small-Q8_0.gguf, and retries without waiting."""
    write_gguf(tmp_path / "hub" / "small-Q4_K_M.gguf", weights=50_000, file_type=15)
    write_gguf(tmp_path / "hub" / "small-Q8_0.gguf", weights=100_000)
    monkeypatch.setattr("antiphon.library.hub.transfer.RETRY_WAITS_S", (0.01, 0.01))
    with serving_as_hub(tmp_path / "hub", monkeypatch) as server:
        yield server


@pytest.fixture
def memory_keyring():
    import keyring

    class MemoryKeyring(keyring.backend.KeyringBackend):
        priority = -1

        def get_password(self, *entry):
            return kept.get(entry)

        def set_password(self, service, user, password):
            kept[service, user] = password

        def delete_password(self, *entry):
            del kept[entry]

    kept, before = {}, keyring.get_keyring()
    keyring.set_keyring(MemoryKeyring())
    yield kept
    keyring.set_keyring(before)


def write_gguf(path, metadata=None, *, weights=8, file_type=7):
    """A header and one tensor: enough to list and download, though not to load."""
    usual = {"general.architecture": "llama", "llama.context_length": 4096}
    pairs = usual | {"general.file_type": file_type} | (metadata or {})
    header = b"GGUF" + struct.pack("<IQQ", 3, 1, len(pairs))
    header += b"".join(_text(key) + _value(value) for key, value in pairs.items())
    header += _text("output.weight") + struct.pack("<IQIQ", 1, weights, 0, 0)
    path.parent.mkdir(parents=True, exist_ok=True)
    numbers = struct.pack(f"<{weights}f", *range(weights))
    path.write_bytes(header + bytes(-len(header) % 32) + numbers)
    return path


def write_projector(path, **options):
    return write_gguf(path, {"general.architecture": "clip"}, **options)


def write_split(folder, name, count):
    return [
        write_gguf(
            folder / f"{name}-{index + 1:05}-of-{count:05}.gguf",
            {"split.no": index, "split.count": count},
        )
        for index in range(count)
    ]


def _text(text):
    return struct.pack("<Q", len(text.encode())) + text.encode()


def _value(value):
    if isinstance(value, list):
        return struct.pack("<IIQ", 9, 8, len(value)) + b"".join(map(_text, value))
    if isinstance(value, float):
        return struct.pack("<If", 6, value)
    return (
        struct.pack("<I", 8) + _text(value)
        if isinstance(value, str)
        else struct.pack("<II", 4, value)
    )
