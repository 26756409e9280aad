import io
import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from PIL.ExifTags import Base

from antiphon.core.errors import AntiphonError
from antiphon.core.picture_files import read_picture, rgb_of, size_of
from tests.support.pictures import file_of, image_of, noise

FORMATS = ["PNG", "JPEG", "WEBP"]


def red_on_the_left():
    image = Image.new("RGB", (60, 20), "blue")
    image.paste("red", (0, 0, 30, 20))
    return image


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_photo_is_turned_upright_and_loses_its_metadata(format_name):
    exif = Image.Exif()
    exif.update({Base.Orientation: 6, Base.Artist: "private"})
    picture = read_picture(file_of(red_on_the_left(), format_name, exif=exif), "a")
    image = image_of(picture)
    assert image.size == size_of(picture) == picture.thumbnail_size == (20, 60)
    assert image.getpixel((10, 5)) == pytest.approx((255, 0, 0), abs=12)
    assert b"private" not in picture.data + picture.thumbnail
    assert read_picture(picture.data, "again") == picture


@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation_is_honoured(orientation):
    exif = Image.Exif()
    exif[Base.Orientation] = orientation
    content = file_of(image_of(noise(1, (5, 3))), exif=exif)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    assert rgb_of(read_picture(content, "a")) == upright.tobytes()


@pytest.mark.parametrize(
    ("mode", "color", "format_name", "options", "seen"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", {}, (255, 255, 255)),
        ("RGBA", (0, 0, 255, 128), "WEBP", {"lossless": True}, (127, 127, 255)),
        ("RGB", (1, 2, 3), "PNG", {"transparency": (1, 2, 3)}, (255, 255, 255)),
        ("P", 0, "PNG", {"transparency": 0}, (255, 255, 255)),
        ("LA", (0, 255), "PNG", {}, (0, 0, 0)),
        ("1", 1, "PNG", {}, (255, 255, 255)),
        ("I;16", 0x8080, "PNG", {}, (128, 128, 128)),
        ("L", 70, "JPEG", {"progressive": True}, (70, 70, 70)),
        ("CMYK", (0, 255, 255, 0), "JPEG", {}, (255, 0, 0)),
    ],
)
def test_every_kind_of_pixel_looks_as_it_would_on_paper(mode, color, format_name, options, seen):
    picture = read_picture(file_of(Image.new(mode, (9, 9), color), format_name, **options), "a")
    assert tuple(rgb_of(picture)[:3]) == pytest.approx(seen, abs=3)


@pytest.mark.parametrize(
    ("size", "kept"), [((4096, 1024), (2048, 512)), ((1, 640), (20, 640)), ((1, 1), (1, 1))]
)
def test_a_large_picture_is_scaled_down_and_a_thin_one_gets_a_margin(size, kept):
    picture = read_picture(file_of(Image.new("RGB", size)), "a")
    assert size_of(picture) == kept
    assert max(picture.thumbnail_size) <= 480


def test_too_many_pixels_are_refused_from_the_header_alone():
    small = file_of(Image.new("RGB", (1, 1)))
    header = b"IHDR" + struct.pack(">II", 8001, 8000) + small[24:29]
    content = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    with pytest.raises(AntiphonError, match=r"a.png is 8,001 by 8,000 pixels.* 64 million"):
        read_picture(content, "a.png")


@pytest.mark.parametrize("format_name", [*FORMATS, "GIF"])
def test_a_file_cut_short_or_of_another_format_is_refused(format_name):
    content = file_of(Image.effect_noise((64, 64), 50).convert("RGB"), format_name)
    with pytest.raises(AntiphonError, match=r"^a is damaged, or is not a PNG"):
        read_picture(content if format_name == "GIF" else content[: len(content) // 2], "a")


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@settings(max_examples=150)
@given(st.sampled_from(FORMATS), st.integers(0, 400), st.binary(min_size=1, max_size=3))
def test_changed_bytes_give_a_sound_picture_or_a_refusal(format_name, at, change):
    exif = Image.Exif()
    exif[Base.Orientation] = 3
    content = bytearray(file_of(red_on_the_left(), format_name, exif=exif))
    content[at : at + len(change)] = change
    try:
        picture = read_picture(bytes(content), "a")
    except AntiphonError as error:
        assert str(error).startswith("a is ")
    else:
        assert read_picture(picture.data, "a") == picture
