from contextlib import suppress
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.enum.section import WD_SECTION
from docx.oxml import OxmlElement
from PySide6.QtGui import QImage

from antiphon.core.errors import AntiphonError
from antiphon.storage.attachments.word import read_word
from tests.storage.attachments.reading import FILES, REPORT_TABLE, read

BODY = "word/document.xml"


@pytest.fixture
def pages_of(tmp_path):
    def run(document):
        document.save(tmp_path / "a.docx")
        return read(tmp_path / "a.docx").pages

    return run


def rewritten(path, change):
    with ZipFile(FILES / "report.docx") as source, ZipFile(path, "w", ZIP_DEFLATED) as copy:
        for name in source.namelist():
            copy.writestr(name, change(name, source.read(name)))
    return path


def overflow(paragraph):
    """Where Word notes that it began a new page."""
    paragraph.runs[0].element.insert(0, OxmlElement("w:lastRenderedPageBreak"))


def test_a_report_keeps_its_pages_table_notes_lists_and_changes():
    assert read(FILES / "report.docx").pages == (
        f"# Harvest report\nThe café sold 苹果 all year.[^1]\n\n{REPORT_TABLE}\n\n"
        "End of the figures.\n\n[^1]: Except in March.",
        "",
        "The price rises.[^2]\n1. Pick\n  (a) By hand\n2. Pack\nBox:\nKeep cool\n\n"
        "[^2]: By a tenth.",
    )


def test_pages_are_those_that_word_laid_out(pages_of):
    document = docx.Document()
    document.add_paragraph("One")
    document.add_page_break()
    overflow(document.add_paragraph("Two"))
    overflow(document.add_heading("Three", 2))
    for row, text in zip(document.add_table(2, 2).rows, "ab", strict=True):
        for cell in row.cells:
            cell.text = text
            if text == "b":
                overflow(cell.paragraphs[0])
    document.add_section(WD_SECTION.CONTINUOUS)
    document.add_paragraph("Still four")
    document.add_section(WD_SECTION.NEW_PAGE)
    document.add_paragraph("Five")
    assert pages_of(document) == (
        "One",
        "Two",
        "## Three\n\n| a | a |\n| --- | --- |",
        "| b | b |\n| --- | --- |\n\nStill four",
        "Five",
    )


def test_headers_comments_exponents_styled_lists_and_merged_cells(pages_of):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    paragraph = document.add_paragraph("10")
    paragraph.add_run("6").font.superscript = True
    document.add_comment(paragraph.runs, "Sure?")
    for style in ("List Number", "List Number", "List Bullet"):
        document.add_paragraph("item", style)
    table = document.add_table(1, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "a|b\nc"
    table.cell(0, 2).text = "last"
    assert pages_of(document) == (
        "[Header: Draft]\n10^6[^comment1]\n1. item\n2. item\n- item\n\n"
        "| a\\|b c |  | last |\n| --- | --- | --- |\n\n[^comment1]: Sure?",
    )


def test_no_text_means_empty_or_with_a_picture_scanned(pages_of, tmp_path):
    document = docx.Document()
    with pytest.raises(AntiphonError, match="is empty"):
        pages_of(document)
    picture = QImage(8, 8, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(tmp_path / "scan.png"))
    document.add_picture(str(tmp_path / "scan.png"))
    with pytest.raises(AntiphonError, match="scanned"):
        pages_of(document)


def test_the_strict_format_reads_the_same(tmp_path):
    usual = b"schemas.openxmlformats.org/wordprocessingml/2006/main"
    strict = b"purl.oclc.org/ooxml/wordprocessingml/main"
    path = rewritten(tmp_path / "report.docx", lambda _name, xml: xml.replace(usual, strict))
    assert read(path) == read(FILES / "report.docx")


@pytest.mark.parametrize(
    ("make_body", "cause"),
    [
        (lambda: b" " * (51 * 2**20), "would unpack to more than 50 MB"),
        (lambda: b'<!DOCTYPE d [<!ENTITY a "aaaa">]><document>&a;</document>', "is damaged"),
        (lambda: b"<document>" + b"<p>" * 5000 + b"</p>" * 5000 + b"</document>", "is damaged"),
        (lambda: b"<workbook/>", "is a binary file"),
    ],
)
def test_bombs_and_other_office_files_are_refused(tmp_path, make_body, cause):
    path = rewritten(tmp_path / "a.docx", lambda name, xml: make_body() if name == BODY else xml)
    with pytest.raises(AntiphonError, match=cause):
        read(path)


def test_a_flipped_byte_gives_the_whole_text_or_a_message(tmp_path):
    random, whole = Random(0), read_word(FILES / "report.docx")
    for _ in range(300):
        content = bytearray((FILES / "report.docx").read_bytes())
        content[random.randrange(len(content))] ^= 1 << random.randrange(8)
        (tmp_path / "report.docx").write_bytes(content)
        with suppress(AntiphonError):
            assert read_word(tmp_path / "report.docx") == whole
