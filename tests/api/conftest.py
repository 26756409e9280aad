import shutil

import pytest

from antiphon.core.folders import Folders
from antiphon.engine.builtin_templates import builtin_templates
from tests.support.api import serving


@pytest.fixture(scope="session")
def tiny_api(tmp_path_factory, tiny_model):
    """Serves a model of random weights. The library holds two more, and a damaged file."""
    home = tmp_path_factory.mktemp("api")
    library = Folders.under(home).create().models
    for name in ("second", "third"):
        shutil.copy(tiny_model("spm"), library / f"{name}.gguf")
    (library / "damaged.gguf").write_bytes(b"GGUF")
    with serving(home, tiny_model("spm"), "--context", 1024, "--sequences", 2) as client:
        yield client


@pytest.fixture(scope="session")
def real_api(tmp_path_factory, model_f16):
    """Quantized weights would give other tokens whenever timing made other batches."""
    home = tmp_path_factory.mktemp("api")
    template = home / "tools.jinja"
    template.write_text(builtin_templates()["ChatML with tools"], "utf-8")
    with serving(home, model_f16, "--context", 2048, "--chat-template", template) as client:
        yield client
