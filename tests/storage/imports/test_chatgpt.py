import pytest

from antiphon.core.reasoning import split_reply
from tests.storage.imports.samples import NOON, bring, conversation, counts, node, write_json
from tests.storage.records import only_chat, texts


@pytest.fixture
def imported(store, tmp_path):
    def run(current, **nodes):
        path = write_json(tmp_path / "export.json", [conversation("Trip", current, **nodes)])
        assert counts(bring(store, path)) == (1, 0, 0, 0)
        return only_chat(store)

    return run


def test_branches_times_and_models(imported):
    record = imported(
        "first",
        second=node("u", "assistant", "B", create_time=NOON + 3, metadata={"model_slug": "gpt-x"}),
        first=node("u", "assistant", "A", create_time=NOON + 2),
        u=node("hidden", "user", "Q", create_time=NOON + 1),
        hidden=node("s", "user", "x", metadata={"is_visually_hidden_from_conversation": True}),
        s=node("root", "system", "rules", metadata=None),
    )
    question, *answers = record.messages
    assert texts(record.messages) == ["Q", "A", "B"]
    assert texts(record.branch()) == ["Q", "A"]
    assert [(each.parent_id, each.reply.model_name) for each in answers] == [
        (question.id, "gpt-default"),
        (question.id, "gpt-x"),
    ]
    chat = record.chat
    assert (chat.title, chat.created_at, chat.updated_at) == ("Trip", NOON + 0.5, NOON + 60)


def test_thoughts_and_the_text_around_a_tool_call_are_one_reply(imported):
    cite = "\ue200cite\ue202turn0search0\ue201"
    references = [{"matched_text": cite, "alt": "([site](https://example.org))"}]
    record = imported(
        "next",
        u=node("root", "user", "Q"),
        t=node("u", "assistant", {"content_type": "thoughts", "thoughts": [{"content": "Hm."}]}),
        r=node("t", "assistant", {"content_type": "reasoning_recap", "content": "Thought for 2s"}),
        before=node("r", "assistant", "Let me look."),
        call=node("before", "assistant", {"content_type": "code", "text": "go()"}, recipient="web"),
        tool=node("call", "tool", "results"),
        after=node(
            "tool",
            "assistant",
            f"Found {cite}.\ue200navlist\ue202x\ue201",
            metadata={"content_references": references},
        ),
        next=node("after", "user", "Thanks"),
    )
    assert [message.role for message in record.messages] == ["user", "assistant", "user"]
    parts = split_reply(record.branch()[1].text)
    assert parts.reasoning == "Hm."
    assert parts.answer == "Let me look.\n\nFound ([site](https://example.org))."


def test_pictures_files_speech_and_code(imported):
    picture = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://x"}
    speech = {"content_type": "audio_transcription", "text": "Spoken"}
    record = imported(
        "b",
        u=node("root", "user", {"content_type": "multimodal_text", "parts": [picture, speech]}),
        a=node("u", "assistant", {"content_type": "code", "language": "py", "text": "1"}),
        b=node("a", "user", "Read", metadata={"attachments": [{"name": "a.pdf"}]}),
    )
    assert texts(record.branch()) == [
        "[Picture, not imported]\n\nSpoken",
        "```py\n1\n```",
        "[File, not imported: a.pdf]\n\nRead",
    ]


def test_cycles_and_dangling_links_lose_no_message(imported):
    record = imported(
        "gone",
        a=node("b", "user", "A"),
        b=node("a", "assistant", "B"),
        c=node("nowhere", "user", "C"),
        d=node("e", "assistant", "D"),
        e=node("d", "assistant", "E"),
    )
    assert sorted("".join(texts(record.messages)).replace("\n", "")) == list("ABCDE")
    assert record.branch()


def test_a_very_long_conversation_needs_no_recursion(imported):
    roles = ("user", "assistant")
    nodes = {f"n{i}": node(f"n{i - 1}", roles[i % 2], str(i)) for i in reversed(range(1500))}
    assert texts(imported("n1499", **nodes).branch()) == [str(i) for i in range(1500)]
