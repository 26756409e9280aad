import pytest

from antiphon.markup.formula import typeset
from antiphon.markup.highlight import Syntax, highlight

# ziamath finds its font through a deprecated call.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def test_runs_follow_the_lines_and_strings_span_them():
    assert highlight("python", ["", 'if """a', 'b""": 1']) == (
        (),
        ((2, Syntax.KEYWORD), (1, Syntax.PLAIN), (4, Syntax.STRING)),
        ((4, Syntax.STRING), (2, Syntax.PLAIN), (1, Syntax.CONSTANT)),
    )


def test_an_unknown_language_is_not_guessed():
    assert highlight("nonesuch", ["def f(): pass"]) == ((),)


def test_a_displayed_fraction_is_taller_than_an_inline_one():
    inline, displayed = (typeset(r"\frac{a}{b}", display) for display in (False, True))
    assert displayed.ascent > inline.ascent
    assert displayed.descent > inline.descent > 0.2


def test_chinese_is_left_to_the_systems_font():
    drawing = typeset(r"v_{\text{速度}} = 1", display=True)
    assert ">速度</text>" in drawing.svg


def test_an_unknown_command_is_refused():
    with pytest.raises(ValueError, match="nonesuch"):
        typeset(r"\nonesuch{x}", display=False)
