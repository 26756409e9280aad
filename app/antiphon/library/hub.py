"""Listing and downloading a Hugging Face repository. These calls block on the network."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from antiphon.core.errors import AntiphonError

_LISTING_TIMEOUT_S = 30


@dataclass(frozen=True, slots=True)
class Repository:
    name: str
    # Pinned, so that a push during the download cannot mix two versions.
    commit: str | None
    files: frozenset[str]


def find(name: str) -> Repository:
    from huggingface_hub import model_info

    with _explained(name):
        info = model_info(name, timeout=_LISTING_TIMEOUT_S)
    return Repository(name, info.sha, frozenset(file.rfilename for file in info.siblings or ()))


def size_of(repository: Repository, files: Sequence[str]) -> int:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    with _explained(repository.name):
        urls = (hf_hub_url(repository.name, file, revision=repository.commit) for file in files)
        return sum(get_hf_file_metadata(url).size or 0 for url in urls)


def download(repository: Repository, files: Sequence[str], folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    with _explained(repository.name):
        for file in files:
            hf_hub_download(repository.name, file, revision=repository.commit, local_dir=folder)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    from httpx2 import HTTPError
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError:
        raise AntiphonError(
            "{name} is gated: its publisher has to let you in.",
            "Accept its terms on Hugging Face, and put your access token in HF_TOKEN.",
            name=name,
        ) from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise AntiphonError(
            "{name} is neither a folder nor a repository on Hugging Face.",
            "Give the model's folder, or OWNER/NAME. A private repository needs HF_TOKEN.",
            name=name,
        ) from None
    except errors.HfHubHTTPError as error:
        raise AntiphonError(
            "Hugging Face refused the request for {name} with HTTP status {status}.",
            "Check the name, or try again in a few minutes.",
            name=name,
            status=error.response.status_code,
        ) from None
    except (HTTPError, errors.LocalEntryNotFoundError, ConnectionError) as error:
        raise AntiphonError(
            "{name} could not be fetched from Hugging Face: {reason}",
            "Check the network connection and proxy settings, then try again.",
            name=name,
            reason=str(error.__cause__ or error),
        ) from None
