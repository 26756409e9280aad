"""The XML parts inside a DOCX file."""

import posixpath
from xml.etree.ElementTree import Element, XMLPullParser
from zipfile import ZipFile

from antiphon.core.progress import Watch
from antiphon.storage.attachments import refusals

_CHUNK = 1 << 16


class Package:
    def __init__(self, archive: ZipFile, name: str, watch: Watch) -> None:
        self._archive = archive
        self._name = name
        self._watch = watch
        self._room = refusals.LARGEST_UNPACKED_MB * 2**20

    def related(self, part: str, kind: str) -> list[str]:
        """The parts of that kind which `part` names. The package itself is ""."""
        folder, file = posixpath.split(part)
        links = posixpath.join(folder, "_rels", f"{file}.rels")
        present = set(self._archive.namelist())
        targets = (
            posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
            for link in (self.parse(links) if links in present else ())
            if link.get("Type", "").endswith(f"/{kind}")
        )
        return [target for target in dict.fromkeys(targets) if target in present]

    def parse(self, part: str) -> Element:
        """Names lose their namespaces, which differ between Word's usual and strict formats."""
        # zipfile never unpacks more than a member declares.
        self._room -= self._archive.getinfo(part).file_size
        if self._room < 0:
            raise refusals.unpacks_too_large(self._name)
        parser: XMLPullParser[Element] = XMLPullParser(["end"])
        element = Element("")
        with self._archive.open(part) as stream:
            while chunk := stream.read(_CHUNK):
                self._watch.check()
                parser.feed(chunk)
                for event in parser.read_events():
                    element = _localized(event[-1])
        parser.close()
        for event in parser.read_events():
            element = _localized(event[-1])
        return element


def value(element: Element, path: str, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get("val", default)


def _localized(element: object) -> Element:
    assert isinstance(element, Element)
    element.tag = element.tag.rpartition("}")[2]
    if element.keys():
        element.attrib = {key.rpartition("}")[2]: text for key, text in element.items()}
    return element
