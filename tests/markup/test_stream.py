import pytest
from hypothesis import given, settings

from antiphon.markup.blocks import Paragraph, Span
from antiphon.markup.flatten import flatten
from antiphon.markup.parser import PARSER
from antiphon.markup.stream import MarkdownStream, parse_tail
from tests.support.markdown import growing_replies


def at_once(text):
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return list(flatten(PARSER.parse(text.removesuffix("\n") + "\n")))


@settings(max_examples=300)
@given(growing_replies())
def test_any_chunking_ends_as_one_parse_does(beginnings):
    stream = MarkdownStream()
    for text in beginnings:
        stream.blocks(text, False, parse_tail)
    assert stream.blocks(text, True, parse_tail) == at_once(text)


@settings(max_examples=60)
@given(growing_replies())
def test_every_moment_is_independent_of_the_moments_before(beginnings):
    text = beginnings[-1].replace("]:", "]")
    stream = MarkdownStream()
    for end in range(len(text) + 1):
        fresh = MarkdownStream().blocks(text[:end], False, parse_tail)
        assert stream.blocks(text[:end], False, parse_tail) == fresh


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        ("", "Paragraph {n}.\n\n"),
        ("```python\n", "x = {n}\n"),
        ("| a | b |\n|---|---|\n", "| {n} | x |\n"),
        ("", "- item {n}\n"),
        ("", "{n}. item\n"),
    ],
)
def test_only_the_tail_is_parsed(opening, line):
    parsed = []
    stream, text = MarkdownStream(), opening
    for n in range(1, 200):
        text += line.format(n=n)
        blocks = stream.blocks(text, False, lambda tail: parsed.append(tail) or parse_tail(tail))
    assert max(map(len, parsed)) < 100
    assert blocks == at_once(text)


def test_a_bullet_on_its_way_does_not_flash_a_heading():
    blocks = MarkdownStream().blocks("Steps:\n-", False, parse_tail)
    assert blocks == [Paragraph((), (Span("Steps:"),))]


def test_a_reference_defined_late_links_what_came_before():
    stream, text = MarkdownStream(), "See [1].\n\nMore.\n\nMore.\n\n[1]: https://example.org"
    stream.blocks(text[:24], False, parse_tail)
    assert stream.blocks(text, True, parse_tail)[0].spans[1] == Span(
        "1", link="https://example.org"
    )


def test_an_edited_text_starts_over():
    stream = MarkdownStream()
    stream.blocks("one\n\ntwo\n\nthree\n\nfour", True, parse_tail)
    assert stream.blocks("other", True, parse_tail) == at_once("other")
