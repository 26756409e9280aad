"""Brings the Chinese translation up to date with the source, and compiles it for Qt.

New strings are added to the catalogue with an empty translation. Fill those in and run it again.
Qt's lupdate cannot extract them, since it would miss the patterns of AntiphonError and Problem.
"""

import ast
import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "resources" / "translations" / "antiphon_zh_CN.json"
PROBLEM_CONTEXT = "Problem"

# A context, and the English text.
Key = tuple[str, str]


def source_strings(folder: Path = ROOT / "app") -> set[Key]:
    return {
        key
        for path in folder.rglob("*.py")
        for key in _strings_under(ast.parse(path.read_bytes(), path), "")
    }


def read_catalogue() -> dict[str, str]:
    return json.loads(CATALOGUE.read_bytes())


def compile_catalogue(keys: Iterable[Key], translations: Mapping[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language="zh_CN")
    for name, text in sorted(keys):
        if translations[text]:
            context = ElementTree.SubElement(root, "context")
            ElementTree.SubElement(context, "name").text = name
            message = ElementTree.SubElement(context, "message")
            ElementTree.SubElement(message, "source").text = text
            ElementTree.SubElement(message, "translation").text = translations[text]
    lrelease = shutil.which("pyside6-lrelease", path=sysconfig.get_path("scripts"))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "catalogue.ts")
        source.write_bytes(ElementTree.tostring(root, "utf-8"))
        subprocess.run(
            [lrelease, "-silent", source, "-qm", CATALOGUE.with_suffix(".qm")], check=True
        )


def _strings_under(node: ast.AST, enclosing_class: str) -> Iterator[Key]:
    if isinstance(node, ast.ClassDef):
        enclosing_class = node.name
    if isinstance(node, ast.Call):
        yield from _strings_of_call(node, enclosing_class)
    for child in ast.iter_child_nodes(node):
        yield from _strings_under(child, enclosing_class)


def _strings_of_call(call: ast.Call, enclosing_class: str) -> Iterator[Key]:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    patterns = [keyword.value for keyword in call.keywords if keyword.arg in ("cause", "remedy")]
    match name, call.args:
        case "tr", [text, *_]:
            context, texts = enclosing_class, [text]
        case "translate", [ast.Constant(value=str(context)), text, *_]:
            texts = [text]
        case "AntiphonError" | "Problem", arguments:
            context, texts = PROBLEM_CONTEXT, [*arguments[:2], *patterns]
        case _:
            return
    for text in texts:
        yield from ((context, literal) for literal in _literals(text))


def _literals(node: ast.expr) -> list[str]:
    match node:
        case ast.Constant(value=str(text)) if text:
            return [text]
        case ast.IfExp():
            return _literals(node.body) + _literals(node.orelse)
        case ast.JoinedStr():
            raise ValueError(f"An f-string cannot be translated: {ast.unparse(node)}")
    return []


def main() -> int:
    keys, known = source_strings(), read_catalogue()
    translations = {text: known.get(text, "") for _, text in keys}
    # Those still to do come first.
    ordered = dict(sorted(translations.items(), key=lambda pair: (bool(pair[1]), pair[0])))
    CATALOGUE.write_bytes(json.dumps(ordered, ensure_ascii=False, indent=2).encode() + b"\n")
    compile_catalogue(keys, translations)
    missing = list(translations.values()).count("")
    print(f"{missing} of {len(translations)} strings have no translation in {CATALOGUE.name}.")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
