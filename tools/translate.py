"""Brings the Chinese translation up to date with the source, and compiles it.

    python tools/translate.py              prints the strings that have no translation, as JSON
    python tools/translate.py FILE.json    first takes translations from that JSON, filled in

The catalogue is Qt's own format, so Qt Linguist can edit it too. Qt's lupdate cannot make it,
since it would miss the patterns of AntiphonError and Problem.
"""

import ast
import json
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "resources" / "translations" / "antiphon_zh_CN.ts"
PROBLEM_CONTEXT = "Problem"

# A context, and the English text.
Key = tuple[str, str]


def source_strings(folder: Path = ROOT / "app") -> set[Key]:
    return {
        key
        for path in folder.rglob("*.py")
        for key in _strings_under(ast.parse(path.read_bytes(), path), "")
    }


def read_catalogue() -> dict[Key, str]:
    return {
        (context.findtext("name", ""), message.findtext("source", "")): translation
        for context in ElementTree.parse(CATALOGUE).iter("context")
        for message in context.iter("message")
        if (translation := message.findtext("translation"))
    }


def write_catalogue(translations: Mapping[Key, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language="zh_CN", sourcelanguage="en")
    for name, keys in groupby(sorted(translations), lambda key: key[0]):
        context = ElementTree.SubElement(root, "context")
        ElementTree.SubElement(context, "name").text = name
        for key in keys:
            message = ElementTree.SubElement(context, "message")
            ElementTree.SubElement(message, "source").text = key[1]
            state = {} if translations[key] else {"type": "unfinished"}
            ElementTree.SubElement(message, "translation", state).text = translations[key]
    ElementTree.indent(root)
    CATALOGUE.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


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


def main(filled_in: list[str]) -> int:
    known = read_catalogue() if CATALOGUE.exists() else {}
    by_text = {text: translation for (_, text), translation in known.items()}
    given = {}
    for name in filled_in:
        given |= json.loads(Path(name).read_bytes())
    translations = {
        key: given.get(key[1]) or known.get(key) or by_text.get(key[1], "")
        for key in source_strings()
    }
    write_catalogue(translations)
    lrelease = shutil.which("pyside6-lrelease", path=sysconfig.get_path("scripts"))
    subprocess.run([lrelease, "-silent", CATALOGUE], check=True)
    missing = {text: "" for (_, text), done in sorted(translations.items()) if not done}
    print(json.dumps(missing, indent=0))
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
