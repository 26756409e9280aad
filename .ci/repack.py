"""`repack.py PACKAGE FOLDER` turns an installed package back into a wheel, and prints its path.

uv drops a wheel that it built whenever it downloads the source again, so its cache cannot be
trusted to spare another environment the minutes that compiling llama.cpp takes.
"""

import sys
from email import message_from_string
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

installed = distribution(sys.argv[1])
tag = message_from_string(installed.read_text("WHEEL"))["Tag"]
wheel = Path(sys.argv[2], f"{installed.name.replace('-', '_')}-{installed.version}-{tag}.whl")
with ZipFile(wheel, "w") as archive:
    for file in sorted(set(installed.files)):
        if ".." not in file.parts and file.suffix != ".pyc":
            archive.write(file.locate(), file)
print(wheel)
