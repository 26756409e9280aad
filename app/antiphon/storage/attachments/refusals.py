"""Why a file cannot be attached."""

from antiphon.core.errors import AntiphonError

# Of a file, and also of the text or XML that it unpacks to.
LARGEST_MB = 50


def empty(name: str) -> AntiphonError:
    return AntiphonError("{name} is empty: it has no text.", "Choose another file.", name=name)


def binary(name: str) -> AntiphonError:
    return AntiphonError(
        "{name} is a binary file, not text, PDF, DOCX, PNG, JPEG or WebP.",
        "Save or export it as one of those, and attach that.",
        name=name,
    )


def encrypted(name: str) -> AntiphonError:
    return AntiphonError(
        "{name} is encrypted.", "Save a copy without its password, and attach that.", name=name
    )


def scanned(name: str) -> AntiphonError:
    return AntiphonError(
        "{name} has only pictures and no text, so it is probably scanned.",
        "Run text recognition (OCR) on it, and attach the result.",
        name=name,
    )


def damaged(name: str) -> AntiphonError:
    return AntiphonError(
        "{name} is damaged, cut short, or not the kind of file that its name says.",
        "Download or save it again.",
        name=name,
    )


def unpacks_too_large(name: str) -> AntiphonError:
    return AntiphonError(
        "{name} would unpack to more than {limit} MB.",
        "Split it, or attach only the part that matters.",
        name=name,
        limit=LARGEST_MB,
    )
