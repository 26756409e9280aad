"""The XML parts inside a DOCX file."""

import posixpath
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, parse
from zipfile import ZipFile

from antiphon.storage.attachments import refusals


class Package:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive = archive
        self._name = name
        self._room = refusals.LARGEST_MB * 2**20
        for info in archive.infolist():
            if info.flag_bits & 1:
                raise refusals.encrypted(name)
            # Opening checks the name. A damaged one would pass for a part that is not there.
            archive.open(info).close()

    def related(self, part: str, kind: str) -> list[str]:
        """The parts of that kind which `part` names. The package itself is ""."""
        folder, file = posixpath.split(part)
        links = posixpath.join(folder, "_rels", f"{file}.rels")
        targets = (
            posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
            for link in (self.parse(links) if links in self._archive.namelist() else ())
            if link.get("Type", "").endswith(f"/{kind}")
        )
        return list(dict.fromkeys(targets))

    def parse(self, part: str) -> Element:
        # zipfile never unpacks more than a member declares.
        self._room -= self._archive.getinfo(part).file_size
        if self._room < 0:
            raise refusals.unpacks_too_large(self._name)
        with self._archive.open(part) as stream:
            return parse(stream, XMLParser(target=_PlainNames())).getroot()


class _PlainNames(TreeBuilder):
    """Drops namespaces, which differ between Word's usual and strict formats."""

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        plain = {name.rpartition("}")[2]: text for name, text in attributes.items()}
        return super().start(tag.rpartition("}")[2], plain)

    def doctype(self, *_declaration: object) -> None:
        raise ValueError("Word declares no entities, and they can expand a hundredfold")


def value(element: Element, path: str, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get("val", default)
