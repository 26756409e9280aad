"""Leaves out the Qt plugins that the app never loads, and so the libraries that only they need."""

from pathlib import PurePath

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# GTK's theme alone would bring 25 MB of the building machine's GTK. The portal theme stays.
_UNUSED = (
    *("egldeviceintegrations", "generic", "networkinformation", "tls"),
    *("eglfs", "gtk3", "linuxfb", "minimalegl", "vkkhrdisplay", "vnc"),
)


def used_parts(hook_file: str) -> tuple[list, list, list]:
    """The hidden imports, binaries and data for one of Qt's modules."""
    imports, binaries, data = add_qt6_dependencies(hook_file)
    return (
        imports,
        [(source, folder) for source, folder in binaries if not _is_unused(PurePath(source))],
        [(source, folder) for source, folder in data if PurePath(source).name.startswith("qtbase")],
    )


def _is_unused(plugin: PurePath) -> bool:
    return plugin.parent.name in _UNUSED or plugin.stem.endswith(_UNUSED)
