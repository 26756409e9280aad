from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from antiphon.core.chat import Attachment, ChatSettings, Reply
from antiphon.core.errors import AntiphonError
from antiphon.markup.html import to_html
from antiphon.storage.exports.chat import export_chat
from antiphon.storage.exports.parts import file_stem
from tests.storage.records import linear, saved

ATTACK = '</title></div><script>alert(1)</script><img src="pixel.png" onerror="x">'


@pytest.fixture
def export(store, tmp_path):
    def run(record, name):
        export_chat(store, saved(store, record).chat.id, tmp_path / name, to_html)
        return (tmp_path / name).read_text("utf-8")

    return run


def test_markdown_holds_the_branch_on_show(export):
    record = linear("Why?", "<think>Hm.\n\nSo.</think>**因为**", "hidden", title="A *b*\nc")
    chat = replace(record.chat, leaf_id=record.messages[1].id, settings=ChatSettings("Be kind."))
    assert export(replace(record, chat=chat), "chat.MD") == (
        "# A \\*b\\* c\n\n## System prompt\n\nBe kind.\n\n## You\n\nWhy?\n\n"
        "## Smol\n\n> **Reasoning**\n>\n> Hm.\n>\n> So.\n\n**因为**\n"
    )


def test_code_fences_in_attachments_and_cut_replies_do_not_swallow_the_rest(export):
    record = linear("q", "```py\nx = 1\n```\n\n````\ncut", "next")
    first = replace(record.messages[0], attachments=(Attachment("a.md", "```\n# not a heading"),))
    text = export(replace(record, messages=(first, *record.messages[1:])), "chat.md")
    tags = [token.tag for token in MarkdownIt().parse(text) if token.type == "heading_open"]
    assert tags == ["h1", "h2", "h3", "h2", "h2"]


def test_html_keeps_all_text_as_text_and_loads_nothing(export):
    record = linear(
        ATTACK,
        f"<think>{ATTACK}</think>**bold** ![x](pixel.png) {ATTACK}",
        title=ATTACK,
        settings=ChatSettings(ATTACK),
    )
    question, answer = record.messages
    messages = (
        replace(question, attachments=(Attachment(ATTACK, ATTACK),)),
        replace(answer, reply=Reply(ATTACK)),
    )
    tags, words = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = words.append
    parser.feed(export(replace(record, messages=messages), "chat.html"))
    assert "strong" in tags
    assert not {"script", "img", "link", "src", "onerror"} & set(tags)
    assert "".join(words).count("<script>alert(1)</script>") == 9


@pytest.mark.parametrize(
    ("name", "cause"), [("chat.pdf", r"\.md, \.html, \.json"), ("no/chat.md", "cannot be written")]
)
def test_a_bad_target_is_explained(export, name, cause):
    with pytest.raises(AntiphonError, match=cause):
        export(linear("x"), name)


@pytest.mark.parametrize(
    ("title", "stem"),
    [("../a/b: c?", "a b c"), ("NUL", "chat NUL"), ("", "chat"), ("计划", "计划")],
)
def test_titles_become_safe_file_names(title, stem):
    assert file_stem(title) == stem
