"""PDF files. PDFium is not thread-safe, and can hang or crash, so it runs in a child process."""

from contextlib import closing
from pathlib import Path

from antiphon.core.child import ChildProcess
from antiphon.core.progress import Stage, Watch
from antiphon.storage.attachments import refusals

_PAGES_PER_CALL = 25
_CALL_TIMEOUT_S = 120


def read_pdf(path: Path, watch: Watch) -> list[str]:
    pages: list[str] = []
    count, size, has_drawings = 1, 0, False
    with ChildProcess() as child:
        while len(pages) < count:
            texts, count, drawn = child.call(
                _read_pages, path, len(pages), watch=watch, timeout_s=_CALL_TIMEOUT_S
            )
            pages += texts
            has_drawings |= drawn
            size += sum(map(len, texts))
            if size > refusals.LARGEST_MB * 2**20:
                raise refusals.unpacks_too_large(path.name)
            watch.report(Stage.READING, len(pages) / max(count, 1))
    if has_drawings and not any(pages):
        raise refusals.scanned(path.name)
    return pages


def _read_pages(path: Path, start: int) -> tuple[list[str], int, bool]:
    """Some pages' text, the number of pages, and whether anything is drawn on these."""
    import pypdfium2
    from pypdfium2 import raw

    from antiphon.storage.attachments.pdf_layout import page_text

    texts, drawn = [], False
    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            for index in range(start, min(start + _PAGES_PER_CALL, len(pdf))):
                with closing(pdf[index]) as page:
                    texts.append(page_text(page.get_textpage()))
                    drawn |= raw.FPDFPage_CountObjects(page) > 0
            return texts, len(pdf), drawn
    except (pypdfium2.PdfiumError, OSError) as error:
        is_locked = getattr(error, "err_code", 0) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (refusals.encrypted if is_locked else refusals.damaged)(path.name) from error
