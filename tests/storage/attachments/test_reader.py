import random

import pytest

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.progress import Watch
from antiphon.storage.attachments.reader import read_document
from tests.storage.attachments.reading import FILES, read

WESTERN = "The café’s menu costs €5 — naïve résumé.\nÇa coûte très cher à Noël.\n"
CHINESE = "# 计算总和\ndef total(a):\n\treturn sum(a)\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32")),
        *((CHINESE, name) for name in ("utf-8", "gbk", "utf-16", "utf-16-le")),
        ("今天天氣很好，我們一起去公園散步吧。", "big5"),
        ("今日はとても良い天気ですね。散歩に行きましょう。", "shift_jis"),
        ("오늘 날씨가 정말 좋습니다. 산책하러 갑시다.", "euc_kr"),
        ("Привет, мир! Это простой текст на русском языке.", "cp1251"),
        ("Zażółć gęślą jaźń, to jest przykładowy tekst po polsku.", "cp1250"),
        ("{}[]()<>;;;&&||=>→≤∀∃" * 30, "utf-8"),
        ("A PDF starts with %PDF-1.7", "ascii"),
        ("plain line\n" * 30_000 + "and at last a café für alle", "utf-8"),
    ],
    ids=lambda value: ascii(value)[:20],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding, line_end):
    (tmp_path / "文件 é").write_bytes(text.replace("\n", line_end).encode(encoding))
    document = read(tmp_path / "文件 é")
    assert (document.name, document.pages) == ("文件 é", (text,))


def test_a_coloured_log_is_text(tmp_path):
    (tmp_path / "build.log").write_bytes(b"\x1b[1;31mFAILED\x1b[0m test\n")
    assert read(tmp_path / "build.log").pages == ("FAILED test\n",)


@pytest.mark.parametrize("name", ["report.pdf", "report.docx"])
def test_the_content_decides_not_the_name(tmp_path, name):
    (tmp_path / "download.txt").write_bytes((FILES / name).read_bytes())
    assert len(read(tmp_path / "download.txt").pages) == 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.pdf", b"", "is empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.txt", random.Random(0).randbytes(5000), "is a binary file"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "is a binary file"),
        ("a.pdf", b"<html>Please sign in</html>", "not the kind of file"),
        ("a.pdf", (FILES / "report.pdf").read_bytes()[:900], "is damaged"),
        ("a.docx", (FILES / "report.docx").read_bytes()[:4000], "is damaged"),
        ("a.pdf", (FILES / "locked.pdf").read_bytes(), "is encrypted"),
        ("a.docx", (FILES / "locked.docx").read_bytes(), "is encrypted"),
        ("a.pdf", (FILES / "scan.pdf").read_bytes(), "scanned"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_attached_says_why(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AntiphonError, match=f"^{name} .*{cause}"):
        read(tmp_path / name)


def test_a_missing_file_a_folder_and_a_file_past_the_limit(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(50 * 2**20 + 1)
    for name, cause in (("gone", "cannot be read"), ("", "folder"), ("big", "51 MB.*at most 50")):
        with pytest.raises(AntiphonError, match=cause):
            read(tmp_path / name)


@pytest.mark.parametrize("name", ["report.pdf", "report.docx"])
def test_reading_can_be_cancelled_once_it_has_begun(name):
    watch = Watch(lambda _progress: watch.cancelled.set())
    with pytest.raises(WorkCancelled):
        read_document(FILES / name, watch)
