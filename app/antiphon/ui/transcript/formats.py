"""Qt's formats for rows and their spans."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat

from antiphon.markup.blocks import Style
from antiphon.markup.highlight import Syntax
from antiphon.ui.transcript.look import Look
from antiphon.ui.transcript.rows import Kind, Row, text_of

INLINE_CODE = QTextCharFormat.Property.UserProperty.value
SMALL_EMS = 0.86
TINY_EMS = 0.8
# The height under a picture that its name takes.
CAPTION_EMS = 1.3
CHIP_ICON_EMS = 1.35
FOLD_ICON_EMS = 1.25

_HEADING_EMS = {1: 1.43, 2: 1.22, 3: 1.08}
_TEXT_EMS = {
    Kind.CODE: 0.9,
    Kind.TABLE: 0.95,
    Kind.STATS: TINY_EMS,
    Kind.THUMBNAIL: TINY_EMS,
    Kind.FOLD: 0.93,
    Kind.PROBLEM: 0.93,
    **dict.fromkeys((Kind.CODE_TITLE, Kind.CHIP, Kind.SHOW_MORE, Kind.UNSEEN), SMALL_EMS),
}
_INKS = {
    Kind.PROBLEM: "danger",
    Kind.UNSEEN: "warning",
    Kind.SHOW_MORE: "accent",
    **dict.fromkeys((Kind.CODE_TITLE, Kind.FOLD, Kind.STATS, Kind.THUMBNAIL), "muted"),
}
_PADDED = {Kind.CODE, Kind.CODE_TITLE, Kind.TYPED, Kind.SHOW_MORE, Kind.CHIP, Kind.UNSEEN}
_ICON_EMS = {Kind.CHIP: CHIP_ICON_EMS, Kind.FOLD: FOLD_ICON_EMS}
_BOX_EMS = {Kind.ACTIONS: 1.85, Kind.RULE: 0.8}
# Qt adds the missing height above a line, where it would add a proportional one to pictures too.
_AT_LEAST = QTextBlockFormat.LineHeightTypes.MinimumHeight.value


def ink(row: Row) -> str:
    token = _INKS.get(row.kind, "muted" if row.quiet else "text")
    return str(getattr(row.look.colors, token))


def block_format(row: Row) -> QTextBlockFormat:
    look, form = row.look, QTextBlockFormat()
    padding = look.padding if row.kind in _PADDED else 0
    left, right = row.indents
    hanging = _hanging_indent(row) if row.kind is Kind.CODE else 0
    form.setTextIndent(-hanging)
    form.setLeftMargin(left + padding + hanging + look.px(_ICON_EMS.get(row.kind, 0)))
    form.setRightMargin(right + padding)
    form.setTopMargin(row.gap)
    if row.kind is Kind.UNSEEN:
        form.setBottomMargin(look.px(2.0))
    if row.kind is Kind.ACTIONS:
        form.setBottomMargin(look.px(0.2))
    form.setLineHeight(look.px(_BOX_EMS.get(row.kind, _size_ems(row) * 1.56)), _AT_LEAST)
    if row.thumbnail:
        form.setLineHeight(row.thumbnail.height + look.px(CAPTION_EMS), _AT_LEAST)
        form.setAlignment(Qt.AlignmentFlag.AlignRight)
    form.setLayoutDirection(direction(row.right_to_left))
    form.setHeadingLevel(row.heading)
    if row.kind in (Kind.FORMULA, Kind.UNSEEN):
        form.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    return form


def _hanging_indent(row: Row) -> int:
    """Code cannot scroll sideways, so the rest of a wrapped line stands in from its start."""
    start = text_of(row.pieces)[:8].expandtabs(4)[:8]
    return row.look.px(0.55 * (len(start) - len(start.lstrip()) + 2))


def direction(right_to_left: bool) -> Qt.LayoutDirection:
    return Qt.LayoutDirection.RightToLeft if right_to_left else Qt.LayoutDirection.LeftToRight


def char_format(
    row: Row, style: Style, link: str = "", syntax: Syntax = Syntax.PLAIN
) -> QTextCharFormat:
    color = ink(row) if syntax is Syntax.PLAIN else row.look.syntax_ink(syntax)
    if row.heading:
        style |= Style.BOLD
    return _char_format(row.look, _size_ems(row), row.kind is Kind.CODE, style, color, link)


def _size_ems(row: Row) -> float:
    return _HEADING_EMS.get(row.heading) or _TEXT_EMS.get(row.kind, 1.0)


@lru_cache(512)
def _char_format(
    look: Look, ems: float, code: bool, style: Style, color: str, link: str
) -> QTextCharFormat:
    literal = bool(style & (Style.CODE | Style.MATH))
    font = look.font(ems * 0.9 if literal else ems, code=code or literal)
    font.setWeight(QFont.Weight.DemiBold if Style.BOLD in style else QFont.Weight.Normal)
    font.setItalic(Style.ITALIC in style)
    font.setStrikeOut(Style.STRUCK in style)
    font.setUnderline(bool(link))
    form = QTextCharFormat()
    form.setFont(font)
    form.setForeground(QColor(look.colors.accent if link else color))
    if Style.CODE in style:
        form.setProperty(INLINE_CODE, True)
    if link:
        form.setAnchor(True)
        form.setAnchorHref(link)
    return form
