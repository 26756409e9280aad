import pytest

from antiphon.markup.blocks import Code, Formula, Level, Paragraph, Span, Style
from antiphon.markup.flatten import flatten
from antiphon.markup.parser import PARSER


def blocks(text):
    return list(flatten(PARSER.parse(text + "\n")))


def styled(text, style):
    return [span.text for span in blocks(text)[0].spans if style in span.style]


@pytest.mark.parametrize(
    "text",
    [
        "List<int> and Map<K, V>",
        "<wave>",
        "a <br> b <script>alert(1)</script>",
        '<img src="/etc/passwd">',
        "$5 or $10",
        "from $5 to $10, or $20-$30",
        "costs 5$, or 6$.",
        "US$5 and CA$7",
        "$HOME/$USER and $A:${B}",
        "价格是$5或$10",
        "snake_case_name and 2 * 3 * 4",
        "[click](javascript:alert(1))",
        "[open](file:///etc/passwd)",
        "![picture](/etc/passwd)",
        "![picture](data:image/png;base64,AAAA)",
        "<file:///etc/passwd>",
        "[1]: Smith",
    ],
)
def test_stays_as_typed(text):
    assert blocks(text) == [Paragraph((), (Span(text),))]


@pytest.mark.parametrize(
    ("text", "bold"),
    [
        ("**注意：**这很重要", ["注意："]),
        ("这是**“重点”**内容", ["“重点”"]),
        ("见**《红楼梦》**和**（附录）**。", ["《红楼梦》", "（附录）"]),
        ("**Python（蟒蛇）**是语言", ["Python（蟒蛇）"]),
        ("甲 ** 乙 ** 丙", []),
    ],
)
def test_bold_beside_chinese_punctuation(text, bold):
    assert styled(text, Style.BOLD) == bold


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"so $a_1 * b_2 * c$ holds", ["a_1 * b_2 * c"]),
        (r"so \( x^2 \) and \[ y = 1 \] hold", ["x^2", "y = 1"]),
        (r"and $$\frac{a}{b}$$ inline", [r"\frac{a}{b}"]),
        (r"padded $ \pi r^2 $ too", [r"\pi r^2"]),
        (r"$5 buys $x$ apples", ["x"]),
        ("设$x$为整数", ["x"]),
        (r"as in \[1\], and `$x$`", []),
    ],
)
def test_inline_formulas(text, formulas):
    assert styled(text, Style.MATH) == formulas


@pytest.mark.parametrize("source", ["$$\na\n=\nb\n$$", "\\[\na\n=\nb\n\\]", "$$a\n=\nb$$."])
def test_a_display_formula_interrupts_a_paragraph(source):
    assert blocks(f"Then:\n{source}\nSo.")[1] == Formula((), "a\n=\nb")


def test_a_stray_opening_spoils_one_paragraph_only():
    assert blocks("$$ oops\n\n# Title")[1] == Paragraph((), (Span("Title"),), heading=1)


def test_an_image_is_a_link_to_it():
    assert blocks("![cat](https://example.org/c.png)")[0].spans == (
        Span("cat", link="https://example.org/c.png"),
    )


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("See https://example.org/a.", "https://example.org/a"),
        ("(https://example.org/a_(b))", "https://example.org/a_(b)"),
        ("见https://example.org/a了解", "https://example.org/a"),
    ],
)
def test_a_bare_address_is_a_link(text, link):
    assert [span.link for span in blocks(text)[0].spans if span.link] == [link]


def test_lists_count_on_and_mark_only_first_blocks():
    found = blocks("3. a\n3. b\n\n   ```c\n   x\n   ```\n   - [ ] c")
    assert [block.nesting for block in found] == [
        (Level(marker="3."),),
        (Level(marker="4."),),
        (Level(),),
        (Level(), Level(marker="☐")),
    ]
    assert found[2] == Code((Level(),), "c", ("x",), closed=True)


def test_a_cell_may_break_its_line():
    assert blocks("| a |\n|--:|\n| b<br>c |")[0].rows[1] == ((Span("b\nc"),),)


@pytest.mark.parametrize("opening", ["> ", "- ", "1. "])
def test_nesting_past_the_limit_loses_no_text(opening):
    assert blocks(opening * 200 + "deep")[-1].spans[-1].text.endswith("deep")
