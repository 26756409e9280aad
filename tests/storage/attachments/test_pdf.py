from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtGui import QFont, QPdfWriter, QTextDocument

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Watch
from antiphon.storage.attachments import refusals
from antiphon.storage.attachments.pdf import read_pdf
from antiphon.storage.attachments.reader import read_document
from tests.storage.attachments.reading import FILES, REPORT_TABLE, read


@pytest.fixture
def printed(qapp, tmp_path):
    def run(html):
        document = QTextDocument()
        # Not the window's font: Qt writes its alternate glyphs with no text behind them.
        document.setDefaultFont(QFont("DejaVu Sans", 10))
        document.setHtml(html)
        document.print_(QPdfWriter(str(tmp_path / "a.pdf")))
        return tmp_path / "a.pdf"

    return run


def test_a_report_keeps_its_pages_table_and_footnotes():
    document = read(FILES / "report.pdf")
    first, _, last = document.pages
    assert document.blank_pages == (2,)
    assert f"The café sold 苹果 all year.^1\n\n{REPORT_TABLE}\n\nEnd of the figures." in first
    assert first.endswith("1\tExcept in March.")
    assert "1.\tPick\n(a)\tBy hand\n2.\tPack" in last


def test_right_aligned_columns_and_exponents(printed):
    rows = (("Item", "Total cost"), ("Tea", "5"), ("Big house", "10<sup>6</sup>"))
    cells = "".join(f"<tr><td>{a}</td><td align=right>{b}</td></tr>" for a, b in rows)
    (page,) = read(printed(f"<table width=80%>{cells}</table>")).pages
    assert "| Item | Total cost |\n| --- | --- |\n| Tea | 5 |\n| Big house | 10^6 |" in page


def test_a_superscript_does_not_break_its_sentence(printed):
    (page,) = read(
        printed("In 2027, 10<sup>-12</sup> m and 30<sup>1</sup>, on the 3<sup>rd</sup>")
    ).pages
    assert page.splitlines()[0] == "In 2027, 10^-12 m and 30^1, on the 3rd"


def test_every_page_of_a_long_file_comes_in_order_with_progress(printed):
    path = printed("".join(f"<p style='page-break-after:always'>Leaf{n}x</p>" for n in range(60)))
    fractions = []
    document = read_document(path, Watch(lambda progress: fractions.append(progress.fraction)))
    assert [page.split()[0] for page in document.pages[:60]] == [f"Leaf{n}x" for n in range(60)]
    assert 0 < fractions[1] < fractions[-1] == 1


def test_several_threads_may_read_at_once():
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(read, [FILES / "report.pdf"] * 3)) == {read(FILES / "report.pdf")}


def test_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(refusals, "LARGEST_MB", 0)
    with pytest.raises(AntiphonError, match="would unpack"):
        read_pdf(FILES / "report.pdf", Watch())
