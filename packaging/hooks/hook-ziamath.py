"""Formulas need ziamath's font, ziafont's fallback font and latex2mathml's table of symbols."""

from PyInstaller.utils.hooks import collect_data_files

datas = [
    file
    for package in ("ziamath", "ziafont", "latex2mathml")
    for file in collect_data_files(package)
]
# The fonts are looked up by the name of their package.
hiddenimports = ["ziamath.fonts", "ziafont.fonts"]
