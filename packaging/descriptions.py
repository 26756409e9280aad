"""What Windows and macOS are told about the app."""

from importlib.metadata import version

VERSION = version("antiphon")
MACOS_IDENTIFIER = "app.antiphon.Antiphon"
_GGUF_TYPE = "app.antiphon.gguf"

MACOS_PROPERTIES = {
    "CFBundleVersion": VERSION,
    "LSMinimumSystemVersion": "14.0",
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "GGUF model",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Default",
            "LSItemContentTypes": [_GGUF_TYPE],
        }
    ],
    "UTImportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _GGUF_TYPE,
            "UTTypeDescription": "GGUF model",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["gguf"]},
        }
    ],
}


def windows_version() -> object:
    # This module can be imported only on Windows.
    from PyInstaller.utils.win32 import versioninfo as resource

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    strings = {
        "FileDescription": "Antiphon",
        "FileVersion": VERSION,
        "ProductName": "Antiphon",
        "ProductVersion": VERSION,
    }
    # US English, in UTF-16.
    table = resource.StringTable("040904B0", [resource.StringStruct(*s) for s in strings.items()])
    return resource.VSVersionInfo(
        resource.FixedFileInfo(numbers, numbers),
        [
            resource.StringFileInfo([table]),
            resource.VarFileInfo([resource.VarStruct("Translation", [0x0409, 0x04B0])]),
        ],
    )
