"""PNG, JPEG and WebP files to pictures, and pictures to pixels. Blocking."""

import io
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from antiphon.core.errors import AntiphonError
from antiphon.core.picture import PNG_START, Picture

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_MEGAPIXELS = 64
# Larger pictures are scaled down: models gain little from more, and pay for it in cells.
LONGEST_SIDE = 2048
# A thinner picture gets a margin, since projectors would scale its short side to nothing.
_MOST_ASPECT = 32
_THUMBNAIL_SIDE = 480
_PAPER = "white"
_TURNS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}
# All that the files written here hold besides pixels.
_PLAIN_INFO = {"jfif", "jfif_version", "jfif_unit", "jfif_density"}


def is_picture(content: bytes) -> bool:
    return _format_of(content) is not None


def read_picture(content: bytes, name: str) -> Picture:
    """Reading a picture's own data gives the same picture again."""
    try:
        image = _opened(content)
        check_size(*image.size, name)
        if not _is_tidy(image):
            content = _saved(_tidied(image), "JPEG" if image.format == "JPEG" else "PNG")
            image = _opened(content)
        image.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
        return Picture(content, _saved(image, "PNG"))
    except (OSError, SyntaxError, ValueError, EOFError, struct.error) as error:
        raise AntiphonError(
            "{name} is damaged, or is not a PNG, JPEG or WebP picture.",
            "Save it again in one of those formats.",
            name=name,
        ) from error


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MOST_MEGAPIXELS * 1_000_000:
        raise AntiphonError(
            "{name} is {width:,} by {height:,} pixels, and a picture may have {limit} million.",
            "Scale it down, or crop it.",
            name=name,
            width=width,
            height=height,
            limit=MOST_MEGAPIXELS,
        )


def size_of(picture: Picture) -> tuple[int, int]:
    return _opened(picture.data).size


def rgb_of(picture: Picture) -> bytes:
    return _opened(picture.data).convert("RGB").tobytes()


def _format_of(content: bytes) -> str | None:
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        return "WEBP"
    starts = {PNG_START: "PNG", b"\xff\xd8\xff": "JPEG"}
    return next((name for start, name in starts.items() if content.startswith(start)), None)


def _opened(content: bytes) -> "Image":
    """Reads only the header. `Image.open` would apply its own pixel limit, which names no size."""
    from PIL.JpegImagePlugin import JpegImageFile
    from PIL.PngImagePlugin import PngImageFile
    from PIL.WebPImagePlugin import WebPImageFile

    readers: dict[str, Callable[[io.BytesIO], Image]] = {
        "PNG": PngImageFile,
        "JPEG": JpegImageFile,
        "WEBP": WebPImageFile,
    }
    if (name := _format_of(content)) is None:
        raise ValueError("the format is unknown")
    return readers[name](io.BytesIO(content))


def _is_tidy(image: "Image") -> bool:
    longest = max(image.size)
    if image.format == "WEBP" or image.mode != "RGB" or longest > LONGEST_SIDE:
        return False
    image.load()  # A PNG may keep its metadata after its pixels.
    return image.info.keys() <= _PLAIN_INFO and longest <= _MOST_ASPECT * min(image.size)


def _tidied(image: "Image") -> "Image":
    from PIL import Image

    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    image = _upright(image)
    if image.mode == "I;16":  # Converting would clip these values, and not scale them.
        image = image.point(lambda value: value / 257)
    image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    least = -(-max(image.size) // _MOST_ASPECT)
    paper = Image.new("RGB", (max(image.width, least), max(image.height, least)), _PAPER)
    paper.paste(image, mask=image)
    return paper


def _upright(image: "Image") -> "Image":
    """Pillow's own function also rewrites the EXIF data, and fails on that of some cameras."""
    from PIL.ExifTags import Base
    from PIL.Image import Transpose

    image.load()
    with suppress(SyntaxError, KeyError, struct.error):
        return image.transpose(Transpose[_TURNS[image.getexif()[Base.Orientation]]])
    return image


def _saved(image: "Image", format_name: str) -> bytes:
    file = io.BytesIO()
    image.save(file, format_name, quality=92, subsampling=0, compress_level=3)
    return file.getvalue()
