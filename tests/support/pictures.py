"""Pictures that tests draw."""

import io
from base64 import b64encode

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from antiphon.core.picture_files import read_picture


def file_of(image, format_name="PNG", **options):
    file = io.BytesIO()
    image.save(file, format_name, **options)
    return file.getvalue()


def image_of(picture):
    return Image.open(io.BytesIO(picture.data))


def noise(seed, size=(96, 64)):
    pixels = np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), np.uint8)
    return read_picture(file_of(Image.fromarray(pixels)), "noise")


def sign(word, color):
    """A disc and a word. It is wide, so that a model cuts it into few tiles."""
    image = Image.new("RGB", (640, 160), "white")
    drawing = ImageDraw.Draw(image)
    drawing.ellipse((20, 20, 140, 140), fill=color)
    drawing.text((200, 30), word, fill="black", font=ImageFont.load_default(90))
    return read_picture(file_of(image), "sign")


def image_part(content):
    url = f"data:image/png;base64,{b64encode(content).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
