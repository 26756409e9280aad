"""The self-test's check of what is loaded only when first used, and so may be missing unnoticed."""

import importlib
import io
import pkgutil
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

import httpx2
from PIL import Image
from PySide6.QtGui import QImage

import antiphon
from antiphon.core.errors import AntiphonError
from antiphon.core.picture_files import read_picture
from antiphon.core.progress import Watch
from antiphon.markup.formula import typeset
from antiphon.markup.highlight import highlight
from antiphon.storage.attachments.reader import read_document

_PDF = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 38>> stream
BT /F 12 Tf 20 100 Td (Antiphon) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
"""
_RUSSIAN = "Съешь же ещё этих мягких французских булок, да выпей чаю."


def check_late_parts(scratch: Path) -> str:
    """Blocking. Returns what was checked, or raises AntiphonError."""
    checks = {
        "modules": _import_everything,
        "math": lambda: typeset(r"\frac{\alpha}{2}", display=True).width,
        "code": lambda: highlight("rust", ["fn main() {}"])[0],
        "PDF": lambda: "Antiphon" in _attach(scratch / "page.pdf", _PDF),
        "old encodings": lambda: _RUSSIAN in _attach(scratch / "a.txt", _RUSSIAN.encode("cp1251")),
        "pictures": lambda: all(map(_picture_shows, ("PNG", "JPEG", "WEBP"))),
        "certificates": httpx2.create_ssl_context,
        "keyring": _finds_keyrings,
    }
    for name, check in checks.items():
        if not check():
            raise AntiphonError("The check of {part} failed.", "Reinstall Antiphon.", part=name)
    return ", ".join(checks)


def _import_everything() -> list[object]:
    modules = pkgutil.walk_packages(antiphon.__path__, "antiphon.")
    return [importlib.import_module(module.name) for module in modules]


def _picture_shows(format_name: str) -> bool:
    Image.new("RGB", (40, 30), "red").save(file := io.BytesIO(), format_name)
    return QImage.fromData(read_picture(file.getvalue(), format_name).data).width() == 40


def _finds_keyrings() -> bool:
    """Only looks for the back ends' names: starting one could ask for a password."""
    backends = entry_points(group="keyring.backends")
    return bool(backends) and all(find_spec(backend.module) for backend in backends)


def _attach(path: Path, content: bytes) -> str:
    path.write_bytes(content)
    return "".join(read_document(path, Watch()).pages)
