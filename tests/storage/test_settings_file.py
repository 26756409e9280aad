from pathlib import Path

import pytest

from antiphon.core.errors import AntiphonError
from antiphon.core.folders import Folders
from antiphon.core.model import LoadOptions
from antiphon.core.settings import Appearance, Language, Settings
from antiphon.storage.settings_file import load_settings, save_settings


def test_settings_come_back(folders):
    assert load_settings(folders) == (Settings(), None)
    model = Path("/模型/a b.gguf")
    settings = Settings(
        Appearance.DARK,
        Language.SIMPLIFIED_CHINESE,
        text_zoom=1.25,
        run_timeout_s=30,
        recent_models=(model,),
        load_options={model: LoadOptions(pool_cells=512, chat_template="{{ x }}")},
    )
    save_settings(folders, settings)
    assert load_settings(folders) == (settings, None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_an_editor_or_a_newer_version_is_read(folders, encoding):
    (folders.data / "settings.json").write_text(
        '{"text_zoom": "2",\r\n"disk_cache_mb": 4096.0, "later": 1}', encoding
    )
    assert load_settings(folders) == (Settings(text_zoom=2.0), None)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "line 1"),
        (b'{"appearance": "da', "Unterminated"),
        (b"\xff\x00\x80", "decode"),
        (b"[]", "Expected `object`"),
        (b'{"appearance": "pink"}', "appearance"),
        (b'{"recent_models": [3]}', "recent_models"),
        (b'{"text_zoom": NaN}', "text_zoom"),
        (b'{"api": {"timeout_s": 0}}', "api.timeout_s"),
        (b'{"unload_idle_minutes": -1}', "unload_idle_minutes"),
        (b'{"disk_cache_mb": -1}', "disk_cache_mb"),
    ],
)
def test_a_damaged_file_is_reported_and_never_overwritten(folders, content, reason):
    (folders.data / "settings.json").write_bytes(content)
    settings, problem = load_settings(folders)
    assert settings == Settings()
    assert reason in str(problem)
    save_settings(folders, settings)
    assert Path(problem.values["path"]).read_bytes() == content
    assert load_settings(folders) == (settings, None)


def test_a_failed_save_is_explained(tmp_path):
    with pytest.raises(AntiphonError, match="cannot be written"):
        save_settings(Folders.under(tmp_path / "missing"), Settings())
