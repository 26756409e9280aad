"""Putting the interface into the user's language."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from antiphon.core.folders import resource
from antiphon.core.settings import Language


def install_translations(language: Language) -> list[QTranslator]:
    """They stay in force for as long as the caller keeps them."""
    locale = QLocale.system() if language == Language.SYSTEM else QLocale(language.value)
    QLocale.setDefault(locale)
    # English has no file, so Qt would go on to the user's second language.
    if QLocale(next(iter(locale.uiLanguages()), "en")).language() == QLocale.Language.English:
        return []
    ours, qts = QTranslator(), QTranslator()
    if not ours.load(locale, "antiphon", "_", str(resource("translations"))):
        return []
    qts.load(locale, "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    for translator in (qts, ours):
        QCoreApplication.installTranslator(translator)
    return [qts, ours]
