import re
from string import Formatter

import pytest
from PySide6.QtCore import QTranslator
from translate import CATALOGUE, read_catalogue, source_strings

REMEDY = "run `python packaging/translate.py`"


def placeholders(pattern):
    fields = sorted(field[1:] for field in Formatter().parse(pattern) if field[1] is not None)
    return fields, re.findall(r"\*\.\w+", pattern)


def test_every_string_has_a_chinese_translation():
    catalogue = read_catalogue()
    assert {text for _, text in source_strings() if not catalogue.get(text)} == set(), REMEDY


def test_translations_keep_their_placeholders():
    for text, chinese in read_catalogue().items():
        assert not chinese or placeholders(chinese) == placeholders(text), text


def test_the_compiled_catalogue_is_up_to_date(qapp):
    translator, catalogue = QTranslator(), read_catalogue()
    assert translator.load(str(CATALOGUE.with_suffix(".qm")))
    for context, text in source_strings():
        assert translator.translate(context, text) == catalogue.get(text, ""), REMEDY


def test_each_kind_of_string_is_found(tmp_path):
    (tmp_path / "sample.py").write_text(
        "class Pane:\n"
        "    a = self.tr('One' if x else 'Two')\n"
        "b = QCoreApplication.translate('Menu', 'Three')\n"
        "c = AntiphonError('Four {n}', 'Five', n='not this')\n"
        "d = Problem('Six', remedy='Seven')\n"
    )
    problems = {("Problem", text) for text in ("Four {n}", "Five", "Six", "Seven")}
    assert source_strings(tmp_path) == {
        ("Pane", "One"),
        ("Pane", "Two"),
        ("Menu", "Three"),
        *problems,
    }


def test_an_f_string_is_refused(tmp_path):
    (tmp_path / "sample.py").write_text("AntiphonError(f'No {name}')")
    with pytest.raises(ValueError, match="f-string"):
        source_strings(tmp_path)
