import pytest

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Watch
from antiphon.library.hub.download import download
from antiphon.library.hub.lookup import look_up, search
from antiphon.library.hub.offers import chosen, offers_in, recommended
from antiphon.library.hub.records import Listing, RemoteFile, Repository
from antiphon.library.hub.reference import Reference, parse_reference
from tests.support.models import REPOSITORY

GB = 10**9
PAGE = "https://huggingface.co/owner/name"


def offers(sizes):
    files = tuple(RemoteFile(name, int(size * GB), "") for name, size in sizes.items())
    return offers_in(Repository("owner/name", "", files))


@pytest.mark.parametrize(
    ("text", "revision", "choice"),
    [
        (" owner/name\n", "main", ""),
        ("owner/name:Q4_K_M", "main", "Q4_K_M"),
        ("hf.co/owner/name:q8_0", "main", "q8_0"),
        (f"{PAGE}/", "main", ""),
        (f"{PAGE}?library=llama-cpp#usage", "main", ""),
        (f"{PAGE}/discussions/3", "main", ""),
        (f"{PAGE}/tree/v2", "v2", ""),
        (f"{PAGE}/blob/main/README.md", "main", ""),
        (f"{PAGE}/resolve/refs%2Fpr%2F1/Q8/a%20b.gguf?download=true", "refs/pr/1", "Q8/a b.gguf"),
        (f"{PAGE}?show_file_info=a.gguf", "main", "a.gguf"),
    ],
)
def test_names_and_addresses(text, revision, choice):
    assert parse_reference(text) == Reference("owner/name", revision, choice)


@pytest.mark.parametrize("text", ["", "name", "../name", "owner/..", "https://example.com/a/b"])
def test_anything_else_is_refused(text):
    with pytest.raises(AntiphonError, match="not the name or address"):
        parse_reference(text)


def test_search_asks_for_gguf_and_drops_impossible_names(gguf_hub):
    gguf_hub.repositories.append("../small")
    assert search("small", Watch()) == [Listing("owner/small-GGUF", 12345, 6)]
    assert "filter=gguf" in gguf_hub.requests[0][0]


@pytest.mark.parametrize(("memory_gb", "quant"), [(64, "Q4_K_M"), (7, "Q3_K_M"), (2, "IQ2_M")])
def test_the_recommendation_follows_the_memory(memory_gb, quant):
    sizes = {"F16": 16, "Q8_0": 8.5, "Q4_K_M": 4.9, "Q3_K_M": 3.7, "IQ2_M": 2.9}
    listed = offers({f"a-{name}.gguf": size for name, size in sizes.items()})
    assert recommended(listed, memory_gb * GB).quant == quant


def test_only_whole_models_are_offered():
    names = ["a-Q8_0", "a-F16-00001-of-00002", "mmproj-F16", "imatrix_a", "a.imatrix"]
    [offer] = offers({f"{name}.gguf": 1 for name in names})
    assert (offer.name, offer.size_bytes) == ("a-Q8_0", 2 * GB)
    with pytest.raises(AntiphonError, match="holds neither"):
        offers({"README.md": 1})


def test_an_ambiguous_choice_lists_the_files():
    listed = offers({"a-Q4_0.gguf": 1, "b-Q4_0.gguf": 2})
    with pytest.raises(AntiphonError, match=r"a-Q4_0\.gguf, b-Q4_0\.gguf"):
        chosen(listed, "Q4_0")
    assert chosen(listed, "b-Q4_0.gguf") == listed[1]


def test_a_file_from_the_real_hub_is_verified(tmp_path):
    repository = look_up(Reference(REPOSITORY), Watch())
    assert recommended(offers_in(repository), 8 * GB).quant == "Q8_0"
    [file] = [file for file in repository.files if file.path == "tokenizer.json"]
    download(repository, {file: tmp_path / file.name}, tmp_path, Watch())
    assert "<|im_start|>" in (tmp_path / file.name).read_text("utf-8")
