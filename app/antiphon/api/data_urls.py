"""Pictures in requests. They come as data, so that a request can make nothing be opened."""

import binascii
from base64 import b64decode

from antiphon.api.refusals import bad_parameter
from antiphon.core.picture import Picture
from antiphon.core.picture_files import read_picture

MOST_PICTURES = 64


def picture_in(url: str) -> Picture:
    """Blocking. The format is told from the content, since clients often name the wrong one."""
    header, _, data = url.partition(",")
    try:
        content = b64decode("".join(data.split()), validate=True)
    except (binascii.Error, ValueError):
        content = b""
    if not (content and header.lower().endswith(";base64")):
        raise bad_parameter("messages", "a picture's data URL must hold base64")
    return read_picture(content, "image_url")
