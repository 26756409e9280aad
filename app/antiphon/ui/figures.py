"""Numbers as people read them."""

from PySide6.QtCore import QLocale


def byte_size(size: int) -> str:
    digits = 1 if size >= 2**30 else 0
    return QLocale().formattedDataSize(
        size, digits, QLocale.DataSizeFormat.DataSizeTraditionalFormat
    )
