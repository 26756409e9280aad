"""The ways in which people write down a repository, or one model in it."""

import os
import re
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote

from antiphon.core.errors import AntiphonError

_REPOSITORY = r"(?P<repository>\w[\w.-]{0,95}/\w[\w.-]{0,95})"
_PLACE = re.compile(
    _REPOSITORY + r"(?::(?P<quant>[\w.-]+)"
    r"|/(?:blob|resolve|raw|tree)/(?P<revision>[^/?#]+)(?:/(?P<file>[^?#]*))?"
    r"|/(?P<direct>[^?#]*))?(?:\?(?P<query>[^#]*))?(?:#.*)?",
    re.ASCII,
)
_HOSTS = re.compile(r"^(https?://)?(www\.)?(huggingface\.co|hf\.co)/|^hf://", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reference:
    repository: str
    revision: str = "main"
    # A quantization or a file's path; empty for the recommended one.
    choice: str = ""


def endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def is_repository_name(name: str) -> bool:
    return bool(re.fullmatch(_REPOSITORY, name, re.ASCII))


def parse_reference(text: str) -> Reference:
    place = _PLACE.fullmatch(_HOSTS.sub("", text.strip().removeprefix(f"{endpoint()}/")))
    if place is None:
        raise AntiphonError(
            "{name} is not the name or address of a repository on Hugging Face.",
            "Give OWNER/NAME, OWNER/NAME:QUANT, or the address of its page or of a file in it.",
            name=text,
        )
    shown = parse_qs(place["query"] or "").get("show_file_info", [""])[0]
    file = unquote(place["file"] or place["direct"] or "") or shown
    return Reference(
        place["repository"],
        unquote(place["revision"] or "main"),
        place["quant"] or (file if file.lower().endswith(".gguf") else ""),
    )
