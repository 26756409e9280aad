import pytest

from antiphon.core.chat import Attachment
from antiphon.storage.attachments.document import Document

BOOK = Document("a.pdf", ("One", " \n", "Three"))


def test_pages_are_numbered_and_blank_ones_named():
    assert BOOK.blank_pages == (2,)
    text = "[Page 1]\nOne\n\n[Page 2]\n[No text on this page]\n\n[Page 3]\nThree"
    assert BOOK.attachment() == Attachment("a.pdf", text)


def test_a_range_keeps_its_page_numbers_and_says_that_it_is_a_part():
    assert BOOK.attachment(3, 3) == Attachment("a.pdf (p. 3/3)", "[Page 3]\nThree")
    assert BOOK.attachment(2).name == "a.pdf (p. 2-3/3)"


def test_a_text_is_attached_exactly():
    assert Document("a.py", ("  x\n",)).attachment() == Attachment("a.py", "  x\n")


@pytest.mark.parametrize("pages", [(0, 1), (3, 2), (1, 4)])
def test_a_range_outside_the_document_is_an_error(pages):
    with pytest.raises(ValueError, match="of 3"):
        BOOK.attachment(*pages)
