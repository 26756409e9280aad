"""It uses its fast downloader only if it finds that package's metadata."""

from PyInstaller.utils.hooks import copy_metadata

datas = copy_metadata("huggingface-hub") + copy_metadata("hf-xet")
