import logging
import shutil
from contextlib import asynccontextmanager

import pytest

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.progress import Watch
from antiphon.library.fulfilment import fulfil
from antiphon.library.header import check_chat_model
from antiphon.library.hub.access_token import save_token
from antiphon.library.hub.connection import Connection
from antiphon.library.orders import Order, Task, claimed, unfinished
from antiphon.library.pairing import projector_for
from tests.support.hub_server import serving
from tests.support.library import write_gguf, write_projector, write_split

ORDER = Order(Task.PULL, "owner/small-GGUF", "Q8_0")
FILE = "small-Q8_0.gguf"


@pytest.fixture
def pull(folders):
    def run(choice="Q8_0", watch=None):
        order = Order(Task.PULL, ORDER.source, choice)
        return fulfil(order, folders.models, watch or Watch())

    return run


def is_whole(path, hub):
    return path.read_bytes() == (hub.folder / FILE).read_bytes()


def test_a_split_model_comes_whole_with_its_projector(gguf_hub, pull, folders):
    write_split(gguf_hub.folder / "BF16", "small-BF16", 3)
    for quant in ("F32", "F16"):
        write_projector(gguf_hub.folder / f"mmproj-{quant}.gguf")
    path = pull("bf16")
    assert path == folders.models / "owner/small-GGUF/BF16/small-BF16-00001-of-00003.gguf"
    assert check_chat_model(path).parameters == 3 * 8
    assert projector_for(path) == path.with_name("mmproj-F16.gguf")
    assert pull("bf16") == path
    assert len(gguf_hub.fetched) == 4
    assert not unfinished(folders.models)


@pytest.mark.parametrize("fault", ["drop", "stall"])
def test_an_interrupted_transfer_goes_on_by_itself(gguf_hub, pull, monkeypatch, fault):
    real_stream = Connection.stream

    @asynccontextmanager
    async def stream(*arguments):
        """Hurries only the body that is going to stall."""
        async with real_stream(*arguments) as response:
            if fault == "stall" and len(gguf_hub.fetched) == 1:
                response.request.extensions["timeout"]["read"] /= 100
            yield response

    monkeypatch.setattr(Connection, "stream", stream)
    # More drops than there are retries, which is fine while each gets further.
    gguf_hub.faults = [fault, "drop", "drop", "drop", "busy"]
    assert is_whole(pull(), gguf_hub)
    assert gguf_hub.offsets[-1] > (gguf_hub.folder / FILE).stat().st_size * 0.8


def test_a_server_that_ignores_range_is_read_from_the_start(gguf_hub, pull):
    gguf_hub.faults, gguf_hub.ignores_range = ["drop"], True
    assert is_whole(pull(), gguf_hub)
    assert len(gguf_hub.fetched) == 2


def test_a_transfer_that_gets_nowhere_gives_up_and_resumes_later(gguf_hub, pull, folders):
    gguf_hub.faults = ["drop", "busy", "busy"]
    with pytest.raises(AntiphonError, match="HTTP status 503"):
        pull()
    half = (gguf_hub.folder / FILE).stat().st_size // 2
    assert unfinished(folders.models) == [(ORDER, half, False)]
    assert not list(folders.models.rglob("*.gguf"))
    assert is_whole(pull(), gguf_hub)
    assert gguf_hub.offsets[-1] == half


@pytest.mark.parametrize("weights", [10, 90_000, 200_000])
def test_a_file_that_changes_on_the_way_is_fetched_anew(gguf_hub, pull, weights):
    def change():
        write_gguf(gguf_hub.folder / FILE, {"llama.context_length": 99}, weights=weights)

    gguf_hub.faults = ["drop", change]
    assert is_whole(path := pull(), gguf_hub)
    assert check_chat_model(path).trained_tokens == 99


def test_bytes_of_an_older_version_are_not_continued(gguf_hub, pull):
    gguf_hub.faults = ["drop", "busy", "busy"]
    with pytest.raises(AntiphonError):
        pull()
    write_gguf(gguf_hub.folder / FILE, {"llama.context_length": 99}, weights=100_000)
    gguf_hub.offsets.clear()
    assert is_whole(pull(), gguf_hub)
    assert gguf_hub.offsets == [0]


def test_a_file_with_the_wrong_checksum_never_becomes_a_model(gguf_hub, pull, folders):
    gguf_hub.faults = ["corrupt", "corrupt"]
    with pytest.raises(AntiphonError, match="wrong size or checksum"):
        pull()
    assert not [*folders.models.rglob("*.gguf"), *folders.models.rglob("*.part")]


def test_cancelling_ends_a_stalled_transfer(gguf_hub, pull):
    gguf_hub.stall_weights = True
    with pytest.raises(WorkCancelled):
        pull(watch=Watch(cancelled=gguf_hub.stalled))
    assert gguf_hub.hung_up.wait(60)


def test_free_disk_is_checked_first(gguf_hub, pull, folders, monkeypatch):
    usage = shutil.disk_usage(folders.models)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    with pytest.raises(AntiphonError, match=r"0\.0 GB free"):
        pull()
    assert not gguf_hub.fetched


@pytest.mark.parametrize(
    "name",
    ["../x.gguf", "/x.gguf", "a/../../x.gguf", "..\\x.gguf", "C:x.gguf", "nul.gguf", ".x.gguf"],
)
def test_a_name_that_could_leave_the_folder_is_not_offered(gguf_hub, pull, name):
    gguf_hub.extra_files[name] = (gguf_hub.folder / FILE).read_bytes()
    with pytest.raises(AntiphonError, match="Choose one of Q4_K_M, Q8_0"):
        pull(name)


def test_one_order_is_worked_on_by_one_run(gguf_hub, pull, folders):
    with claimed(ORDER, folders.models), pytest.raises(AntiphonError, match="already working"):
        pull()


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((401, ""), "no repository called owner/small-GGUF"),
        ((403, "GatedRepo"), "is gated"),
        ((404, "RevisionNotFound"), "no such file or revision"),
        ((429, ""), "limiting how often"),
        ((400, ""), "HTTP status 400"),
        ((200, ""), "did not look like"),
    ],
)
def test_each_refusal_has_its_own_message(gguf_hub, pull, folders, refusal, message):
    gguf_hub.refusal = refusal
    with pytest.raises(AntiphonError, match=message):
        pull()
    assert not unfinished(folders.models)


def test_being_offline_is_explained(gguf_hub, pull):
    gguf_hub.shutdown()
    gguf_hub.server_close()
    with pytest.raises(AntiphonError, match="cannot be reached"):
        pull()


def test_a_proxy_is_used(gguf_hub, pull, monkeypatch):
    with serving(gguf_hub.folder) as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert is_whole(pull(), gguf_hub)
    assert (proxy.fetched, gguf_hub.requests) == ([FILE], [])


def test_the_token_goes_only_to_the_hub_and_into_no_log(gguf_hub, pull, memory_keyring, caplog):
    caplog.set_level(logging.DEBUG)
    save_token(" hf_secret\n")
    with serving(gguf_hub.folder) as mirror:
        gguf_hub.redirect_to = mirror.url
        assert is_whole(pull(), gguf_hub)
    assert {headers["Authorization"] for _, headers in gguf_hub.requests} == {"Bearer hf_secret"}
    assert [headers["Authorization"] for _, headers in mirror.requests] == [None]
    assert caplog.text and "hf_secret" not in caplog.text


def test_a_malformed_token_is_not_repeated(gguf_hub, pull, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret\nmore")
    with pytest.raises(AntiphonError, match="characters") as raised:
        pull()
    assert "hf_secret" not in str(raised.value)


def test_a_quantized_copy_of_anothers_model_keeps_its_projector(tiny_model, tmp_path, folders):
    (tmp_path / "jan").mkdir()
    source = shutil.copy(tiny_model("spm"), tmp_path / "jan/model.gguf")
    write_projector(tmp_path / "jan/mmproj.gguf")

    def quantize(path, quant):
        return fulfil(Order(Task.QUANTIZE, str(path), quant), folders.models, Watch())

    smaller = quantize(quantize(source, "Q8_0"), "Q4_0")
    assert smaller == folders.models / "Tiny-spm-Q4_0.gguf"
    assert projector_for(smaller) == folders.models / "mmproj-Tiny-spm.gguf"
    with pytest.raises(AntiphonError, match="would not make"):
        quantize(smaller, "Q8_0")
