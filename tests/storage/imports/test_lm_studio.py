from tests.storage.imports.samples import (
    NOON,
    bring,
    counts,
    generated,
    lm_studio_chat,
    typed,
    write_json,
)
from tests.storage.records import only_chat, texts

NAME = f"{NOON}000.conversation.json"


def test_versions_reasoning_settings_and_folder(store, tmp_path):
    thought = {
        "type": "contentBlock",
        "stepIdentifier": f"{NOON + 9}000-0.5",
        "style": {"type": "thinking"},
        "content": [{"text": "<think>", "isStructural": True}, {"text": "Hm."}],
    }
    picture = {"type": "file", "fileType": "image", "fileIdentifier": "1.png"}
    chat = lm_studio_chat(
        [typed("Q", picture)], [generated("A"), generated("B", thought)], [typed("R")]
    )
    chat["messages"][1]["currentlySelected"] = 1
    chat["perChatPredictionConfig"] = {
        "fields": [{"key": "llm.prediction.systemPrompt", "value": "Mine"}]
    }
    write_json(tmp_path / "lm" / "conversations" / "Work" / "2025" / NAME, chat)

    assert counts(bring(store, tmp_path / "lm")) == (1, 0, 0, 0)
    record = only_chat(store)
    question, first, second, last = record.messages
    assert record.branch() == (question, second, last)
    assert texts(record.branch()) == [
        "[Picture, not imported]\n\nQ",
        "<think>\nHm.\n</think>\n\nB",
        "R",
    ]
    assert (first.parent_id, first.reply.model_name) == (question.id, "qwen")
    assert (record.chat.created_at, second.created_at) == (NOON, NOON + 9)
    assert (record.chat.title, record.chat.pinned, record.chat.folder) == (
        "Local",
        True,
        "Work/2025",
    )
    assert record.chat.settings.system_prompt == "Mine"


def test_a_renamed_file_and_shifted_versions_make_no_duplicates(store, tmp_path):
    versions = [generated("A"), generated("A"), generated("B")]
    bring(store, write_json(tmp_path / NAME, lm_studio_chat([typed("Q")], versions)))
    later = lm_studio_chat([typed("Q")], versions[:0:-1], [typed("More")])
    assert counts(bring(store, write_json(tmp_path / "copy.json", later))) == (0, 1, 0, 0)
    assert texts(only_chat(store).messages) == ["Q", "A", "A", "B", "More"]
    assert texts(only_chat(store).branch()) == ["Q", "B", "More"]


def test_an_unnamed_chat_that_used_a_tool_and_has_unsent_text(store, tmp_path):
    steps = [
        {"type": "contentBlock", "content": [{"type": "toolCallRequest", "name": "weather"}]},
        {"type": "toolStatus", "statusState": {"status": {"type": "toolCallSucceeded"}}},
        {"type": "contentBlock", "content": [{"type": "toolCallResult", "content": "[12]"}]},
    ]
    talk = lm_studio_chat([typed("Is it warm?")], [generated("No.", *steps)])
    talk |= {"name": "", "clientInput": "And in May?", "userLastMessagedAt": (NOON + 99) * 1000}
    bring(store, write_json(tmp_path / NAME, talk))
    record = only_chat(store)
    assert texts(record.branch()) == ["Is it warm?", "No."]
    chat = record.chat
    assert (chat.title, chat.draft, chat.updated_at) == ("Is it warm?", "And in May?", NOON + 99)
