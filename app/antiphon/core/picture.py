"""A picture, as it is kept with a chat."""

import hashlib
import struct
from dataclasses import dataclass

from antiphon.core.errors import AntiphonError, Fix

PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_SIZE_AT = 16


@dataclass(frozen=True, slots=True, repr=False)
class Picture:
    # PNG or JPEG: upright, opaque, and without metadata.
    data: bytes
    # PNG, small enough to unpack while drawing.
    thumbnail: bytes

    def __repr__(self) -> str:
        return f"Picture({self.digest})"

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def thumbnail_size(self) -> tuple[int, int]:
        return struct.unpack_from(">II", self.thumbnail, _PNG_SIZE_AT)

    @property
    def format(self) -> str:
        return "png" if self.data.startswith(PNG_START) else "jpeg"


def cannot_see(model_name: str) -> AntiphonError:
    return AntiphonError(
        "{name} cannot see pictures.",
        "Choose a vision model that has its projector (mmproj) file, or remove the picture.",
        Fix.CHOOSE_MODEL,
        name=model_name,
    )
