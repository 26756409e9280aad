"""Putting one row into the document. A row owns its text and the block separator after it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextLength,
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)

from antiphon.markup.blocks import Span, Style
from antiphon.ui.transcript.formats import block_format, char_format, direction
from antiphon.ui.transcript.lines import drawable
from antiphon.ui.transcript.pictures import insert_picture
from antiphon.ui.transcript.rows import Grid, Kind, Picture, Pieces, Row

_KEEP = QTextCursor.MoveMode.KeepAnchor
_ALIGNMENTS = {
    "": Qt.AlignmentFlag.AlignLeading,
    "left": Qt.AlignmentFlag.AlignLeading,
    "center": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignTrailing,
}


def insert_row(cursor: QTextCursor, position: int, row: Row) -> None:
    cursor.setPosition(position)
    cursor.insertBlock(cursor.blockFormat(), QTextCharFormat())
    cursor.setPosition(position)
    if row.grid:
        cursor.setBlockFormat(QTextBlockFormat())
        size = len(row.grid.cells), len(row.grid.alignments)
        _fill(cursor.insertTable(*size, _table_format(row, row.grid)), row, row.grid, ())
    else:
        cursor.setBlockFormat(block_format(row))
        _write(cursor, row, row.pieces)


def remove_range(cursor: QTextCursor, start: int, end: int) -> None:
    cursor.setPosition(start)
    cursor.setPosition(end, _KEEP)
    cursor.removeSelectedText()


def replace_row(cursor: QTextCursor, position: int, length: int, old: Row, new: Row) -> None:
    if not old.grid and not new.grid and (added := _appended(old, new)):
        cursor.setPosition(position + length - 1)
        _write(cursor, new, added)
    elif not old.grid and not new.grid:
        remove_range(cursor, position, position + length - 1)
        cursor.setBlockFormat(block_format(new))
        _write(cursor, new, new.pieces)
    elif old.grid and new.grid and _has_only_grown(old, old.grid, new, new.grid):
        cursor.setPosition(position + 1)
        table = cursor.currentTable()
        table.appendRows(len(new.grid.cells) - len(old.grid.cells))
        _fill(table, new, new.grid, old.grid.cells)
    else:
        remove_range(cursor, position, position + length)
        insert_row(cursor, position, new)


def _write(cursor: QTextCursor, row: Row, pieces: Pieces, added: Style = Style.PLAIN) -> None:
    for piece in pieces:
        if isinstance(piece, Picture):
            insert_picture(cursor, piece, row)
            continue
        text = drawable(piece.text)
        for length, syntax in row.runs:
            cursor.insertText(text[:length], char_format(row, piece.style, syntax=syntax))
            text = text[length:]
        cursor.insertText(text, char_format(row, piece.style | added, piece.link))


def _appended(old: Row, new: Row) -> Pieces:
    """What the new row adds at its end, if that is all. Code is recoloured as it grows."""
    count = len(old.pieces)
    if new.kind is Kind.CODE or not 0 < count <= len(new.pieces):
        return ()
    before, after = old.pieces[-1], new.pieces[count - 1]
    if not isinstance(after, Span) or not after.text.startswith(before.text):
        return ()
    if old != new._replace(pieces=(*new.pieces[: count - 1], after._replace(text=before.text))):
        return ()
    return (after._replace(text=after.text[len(before.text) :]), *new.pieces[count:])


def _has_only_grown(old: Row, before: Grid, new: Row, after: Grid) -> bool:
    same_shape = old._replace(grid=before._replace(cells=after.cells)) == new
    return same_shape and len(before.cells) <= len(after.cells)


def _in_reading_order(row: Row, columns: int) -> range:
    return range(columns)[:: -1 if row.right_to_left else 1]


def _table_format(row: Row, grid: Grid) -> QTextTableFormat:
    form = QTextTableFormat()
    form.setBorder(0)
    form.setBorderCollapse(True)
    form.setCellSpacing(0)
    form.setTopMargin(row.gap)
    form.setLeftMargin(row.indents[0])
    form.setRightMargin(row.indents[1])
    percent = QTextLength.Type.PercentageLength
    form.setWidth(QTextLength(percent, 100))
    order = _in_reading_order(row, len(grid.widths))
    form.setColumnWidthConstraints([QTextLength(percent, grid.widths[i]) for i in order])
    return form


def _cell_format(row: Row, is_header: bool) -> QTextTableCellFormat:
    look, form = row.look, QTextTableCellFormat()
    form.setPadding(look.px(0.5))
    form.setBottomBorder(1)
    form.setBottomBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
    form.setBottomBorderBrush(QColor(look.colors.border))
    if is_header:
        form.setBackground(QColor(look.colors.code_background))
    return form


def _fill(table: QTextTable, row: Row, grid: Grid, drawn: tuple[tuple[Pieces, ...], ...]) -> None:
    for line, cells in enumerate(grid.cells):
        if line < len(drawn) and drawn[line] == cells:
            continue
        is_header = grid.has_header and line == 0
        cell_format = _cell_format(row, is_header)
        for place, column in enumerate(_in_reading_order(row, len(cells))):
            cell = table.cellAt(line, place)
            cell.setFormat(cell_format)
            cursor = cell.firstCursorPosition()
            remove_range(cursor, cell.firstPosition(), cell.lastPosition())
            form = QTextBlockFormat()
            form.setAlignment(_ALIGNMENTS[grid.alignments[column]])
            form.setLayoutDirection(direction(row.right_to_left))
            cursor.setBlockFormat(form)
            _write(cursor, row, cells[column], Style.BOLD if is_header else Style.PLAIN)
