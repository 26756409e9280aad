"""In files/, LibreOffice wrote report.*; Ghostscript scan.pdf and locked.pdf; msoffcrypto-tool
locked.docx.
"""

from pathlib import Path

from antiphon.core.progress import Watch
from antiphon.storage.attachments.reader import read_document

FILES = Path(__file__).parent / "files"
REPORT_TABLE = """| Fruit | First half | Second half |
| --- | --- | --- |
| Red apples | 12 | 30 |
| Pears |  | 7 |"""


def read(path):
    return read_document(path, Watch())
