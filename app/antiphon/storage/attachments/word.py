"""DOCX files, read from their XML so that notes, text boxes and tracked insertions are kept."""

import re
import zlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError
from zipfile import BadZipFile, ZipFile

from antiphon.storage.attachments import refusals
from antiphon.storage.attachments.tables import table_text
from antiphon.storage.attachments.word_lists import Labels
from antiphon.storage.attachments.word_package import Package, value

# XML cannot hold these characters, so they are free to mark a page that the author ended, and
# one that was full when Word last laid the text out.
_BREAK, _OVERFLOW = "\f", "\v"
_MARKS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, deleted text, and the second copy of a drawing that is kept for older readers.
_SKIPPED = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}
_NOTE_PREFIXES = {"footnote": "", "endnote": "end", "comment": "comment"}
_MOST_COLUMNS = 63
# RuntimeError is for endless nesting, and for ways of packing that zipfile lacks.
_DAMAGE = (
    BadZipFile,
    ParseError,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    LookupError,
    RuntimeError,
)


def read_word(path: Path) -> list[str]:
    name = path.name
    try:
        with ZipFile(path) as archive:
            package = Package(archive, name)
            for main in package.related("", "officeDocument"):
                if (document := package.parse(main)).tag == "document":
                    pages = _Text(package, main, document).pages()
                    if not any(pages) and package.related(main, "image"):
                        raise refusals.scanned(name)
                    return pages
    except _DAMAGE as error:
        raise refusals.damaged(name) from error
    raise refusals.binary(name)


class _Text:
    def __init__(self, package: Package, main: str, document: Element) -> None:
        def parts(kind: str) -> list[Element]:
            return [package.parse(part) for part in package.related(main, kind)]

        self._document = document
        self._labels = Labels(*((parts(k) or [Element("")])[0] for k in ("styles", "numbering")))
        self._notes = {
            (kind, note.get("id")): note
            for kind in _NOTE_PREFIXES
            for part in parts(f"{kind}s")
            for note in part
        }
        self._note_labels: dict[str, Element] = {}
        self._note_counts = dict.fromkeys(_NOTE_PREFIXES, 0)
        self._margins = {"Header": parts("header"), "Footer": parts("footer")}
        # A section says how it begins, and is stored where it ends.
        sections = [*document.iterfind(".//pPr/sectPr"), *document.iterfind("body/sectPr")]
        self._page_ends = {
            section
            for section, following in pairwise(sections)
            if value(following, "type") not in ("continuous", "nextColumn")
        }

    def pages(self) -> list[str]:
        # Word also notes an overflow at the top of a page that a break began.
        text = re.sub(f"{_BREAK}\n*{_OVERFLOW}", _BREAK, self._inside(self._document))
        pages = [self._with_notes(page) for page in re.split(f"[{_BREAK}{_OVERFLOW}]", text)]
        if len(pages) > 1 and not pages[-1]:
            pages.pop()
        margins = (
            f"[{kind}: {line}]"
            for kind, parts in self._margins.items()
            for line in dict.fromkeys(map(self._line, parts))
            if any(map(str.isalpha, line))
        )
        pages[0] = "\n".join([*margins, pages[0]]).strip("\n")
        return pages

    def _with_notes(self, page: str) -> str:
        notes = [
            f"{label}: {self._line(self._note_labels.pop(label))}"
            for label in re.findall(r"\[\^\w+\]", page)
            if label in self._note_labels
        ]
        return re.sub(r"\n{3,}", "\n\n", "\n".join([page, "", *notes])).strip("\n")

    def _line(self, element: Element) -> str:
        return " ".join(self._inside(element).split())

    def _inside(self, element: Element) -> str:
        return "".join(self._text(child) for child in element if child.tag not in _SKIPPED)

    def _text(self, element: Element) -> str:
        match element.tag:
            case "t":
                return element.text or ""
            case "r" if value(element, "rPr/vertAlign") == "superscript":
                # Without a caret, ten to the sixth reads as 106.
                return re.sub(r"^(?=[-−]?\d)", "^", self._inside(element))
            case "p":
                return self._paragraph(element)
            case "tbl":
                return self._table(element)
            case "br":
                return _BREAK if element.get("type") == "page" else "\n"
            case "lastRenderedPageBreak":
                return _OVERFLOW
            case "txbxContent":
                return f"\n{self._inside(element)}"
            case "footnoteReference" | "endnoteReference" | "commentReference":
                return self._reference(element.tag.removesuffix("Reference"), element.get("id"))
            case "num" | "sup" | "sub" | "den":  # Parts of a formula.
                sign = {"sup": "^", "sub": "_", "den": "/"}.get(element.tag, "")
                return f"{sign}({inner})" if (inner := self._inside(element)) else ""
        return _MARKS.get(element.tag) or self._inside(element)

    def _paragraph(self, paragraph: Element) -> str:
        label = self._labels.next(paragraph)
        whole = self._inside(paragraph)
        text = whole.lstrip(_BREAK + _OVERFLOW)
        before = whole.removesuffix(text)
        forced = paragraph.find("pPr/pageBreakBefore")
        if not before and forced is not None and forced.get("val") not in ("0", "false", "off"):
            before = _OVERFLOW
        after = _BREAK if paragraph.find("pPr/sectPr") in self._page_ends else ""
        return f"{before}{label if text.strip() else ''}{text}\n{after}"

    def _table(self, table: Element) -> str:
        pages: list[list[list[str]]] = [[]]
        for row in _children(table, "tr"):
            cells = [""] * _columns(row, "trPr/gridBefore", 0)
            for cell in _children(row, "tc"):
                cells += [self._inside(cell), *[""] * (_columns(cell, "tcPr/gridSpan", 1) - 1)]
            # Each cell of a row may note the same break.
            breaks = (cell.count(_BREAK) + cell.count(_OVERFLOW) for cell in cells)
            pages += [[] for _ in range(max(breaks, default=0))]
            pages[-1].append(cells)
        return _OVERFLOW.join(f"\n{table_text(rows)}\n\n" if rows else "" for rows in pages)

    def _reference(self, kind: str, note_id: str | None) -> str:
        if (note := self._notes.pop((kind, note_id), None)) is None:
            return ""
        self._note_counts[kind] += 1
        label = f"[^{_NOTE_PREFIXES[kind]}{self._note_counts[kind]}]"
        self._note_labels[label] = note
        return label


def _children(element: Element, tag: str) -> Iterator[Element]:
    """Also those that are wrapped in a content control."""
    for child in element:
        if child.tag == tag:
            yield child
        else:
            yield from _children(child, tag)


def _columns(element: Element, path: str, default: int) -> int:
    return min(int(value(element, path) or default), _MOST_COLUMNS)
