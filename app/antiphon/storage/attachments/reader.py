"""Choosing the reader for a file, by what is in it rather than by its name."""

import stat
from pathlib import Path

from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError
from antiphon.core.picture_files import is_picture, read_picture
from antiphon.core.progress import Stage, Watch
from antiphon.storage.attachments import refusals
from antiphon.storage.attachments.document import Document
from antiphon.storage.user_files import reading

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_ZIP = b"PK\x03\x04"
# Office's older container, which it still uses to wrap an encrypted file.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def read_document(path: Path, watch: Watch) -> Document:
    """Blocking, and safe on any thread. Raises AntiphonError."""
    watch.report(Stage.READING)
    content = _content(path)
    if is_picture(content) or path.suffix.lower() in _PICTURE_SUFFIXES:
        return picture_document(path.name, content)
    try:
        document = Document(path.name, tuple(_pages(path, content, watch)))
    except (ChildDied, TimeoutError) as error:
        raise refusals.damaged(path.name) from error
    if len(document.blank_pages) == len(document.pages):
        raise refusals.empty(path.name)
    return document


def picture_document(name: str, content: bytes) -> Document:
    return Document(name, ("",), read_picture(content, name))


def _content(path: Path) -> bytes:
    with reading(path):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise AntiphonError(
                "{name} is a folder or a device, not a file.",
                "Attach files one by one, or several at once.",
                name=path.name,
            )
        if status.st_size > refusals.LARGEST_MB * 2**20:
            raise AntiphonError(
                "{name} is {size} MB, and an attachment may be at most {limit} MB.",
                "Split it, or attach only the part that matters.",
                name=path.name,
                size=-(-status.st_size // 2**20),
                limit=refusals.LARGEST_MB,
            )
        return path.read_bytes()


def _pages(path: Path, content: bytes, watch: Watch) -> list[str]:
    suffix = path.suffix.lower()
    if not content:
        return []
    # A PDF may have some bytes before its header, but a text may also speak of that header.
    if content.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in content[:1024]):
        from antiphon.storage.attachments.pdf import read_pdf

        return read_pdf(path, watch)
    if content.startswith(_ZIP):
        from antiphon.storage.attachments.word import read_word

        # A long document is millions of objects, which the window's collector would have to walk.
        with ChildProcess() as child:
            return child.call(read_word, path, watch=watch)
    if content.startswith(_COMPOUND_FILE):
        is_encrypted = "EncryptedPackage".encode("utf-16-le") in content
        raise (refusals.encrypted if is_encrypted else refusals.binary)(path.name)
    if suffix in (".pdf", ".docx"):
        raise refusals.damaged(path.name)
    from antiphon.storage.attachments.text import read_text

    return [read_text(content, path.name)]
