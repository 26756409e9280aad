from dataclasses import replace

import pytest

from antiphon.core.chat import Attachment, ChatGroup, ChatSettings, GroupKind, Preset
from antiphon.core.errors import AntiphonError
from antiphon.storage.store import ChatStore
from tests.storage.records import DOCUMENT, SETTINGS, elaborate, linear, saved, streaming, texts


def count(store, table):
    return store.db.value(f"SELECT count(*) FROM {table}")


def test_every_field_comes_back_after_reopening(store, folders):
    record = saved(store, elaborate(group_id="g"))
    with ChatStore(folders) as again:
        assert again.load(record.chat.id) == record
        assert texts(again.load(record.chat.id).branch()) == ["Why?", "Because."]
        assert again.load("unknown") is None


def test_a_new_message_becomes_the_leaf_and_a_rewritten_one_does_not(store):
    record = saved(store, linear("a"))
    store.save_message(streaming(record, "b"))
    chat = store.load(record.chat.id).chat
    assert chat.leaf_id == "live"
    assert chat.updated_at > record.chat.updated_at

    store.update_chat(chat.id, leaf_id=record.chat.leaf_id)
    store.save_message(streaming(record, "b and more"))
    loaded = store.load(chat.id)
    assert texts(loaded.messages) == ["a", "b and more"]
    assert loaded.chat == replace(chat, leaf_id=record.chat.leaf_id)


def test_an_update_touches_only_its_fields(store):
    record = saved(store, elaborate())
    store.update_chat(record.chat.id, title="New", settings=ChatSettings(), draft_attachments=())
    expected = replace(record.chat, title="New", settings=ChatSettings(), draft_attachments=())
    assert store.load(record.chat.id) == replace(record, chat=expected)
    with pytest.raises(TypeError, match="titel"):
        store.update_chat(record.chat.id, titel="typo")


def test_a_message_for_an_unknown_chat_is_refused_not_dropped(store):
    with pytest.raises(AntiphonError, match="not among the saved"):
        store.save_message(linear("a").messages[0])


def test_half_an_emoji_is_saved_as_a_replacement_character(store):
    record = linear("cut \ud83d here", title="\ude00", settings=ChatSettings("\ud83d"))
    loaded = store.load(saved(store, record).chat.id)
    assert texts(loaded.messages) == ["cut \ufffd here"]
    assert loaded.chat.title == loaded.chat.settings.system_prompt == "\ufffd"


def test_listing_puts_pins_first_and_leaves_out_blank_tabs(store):
    for title, updated_at in (("old pin", 1), ("newest", 9), ("older", 5)):
        chat = saved(store, linear("x", title=title, pinned="pin" in title)).chat
        store.update_chat(chat.id, updated_at=updated_at)
    saved(store, linear())
    assert [row.title for row in store.summaries()] == ["old pin", "newest", "older"]
    for unsent in (linear(draft="hi"), linear(draft_attachments=(DOCUMENT,))):
        assert store.summaries(saved(store, unsent).chat.id)


def test_renaming_and_dissolving_a_folder(store):
    for folder in ("A", "A", "B"):
        saved(store, linear("x", folder=folder))
    store.rename_folder("A", "C")
    store.rename_folder("B", "")
    assert sorted(row.folder for row in store.summaries()) == ["", "C", "C"]


def test_a_document_is_stored_once_and_goes_with_its_last_user(store):
    records = [saved(store, linear(draft_attachments=(DOCUMENT,), group_id="g")) for _ in range(3)]
    assert count(store, "documents") == 1
    first, second, _ = (each.chat.draft_attachments[0] for each in store.group_chats("g"))
    assert first.text is second.text
    for record in records:
        assert count(store, "documents") == 1
        store.update_chat(record.chat.id, draft_attachments=())
    assert count(store, "documents") == 0


@pytest.mark.parametrize(
    ("doomed", "left"), [((1, 2), "ad"), ((0,), "bcd"), ((2, 3), "ab"), ((0, 1, 2, 3), "")]
)
def test_deleting_messages_closes_the_gap_and_saving_them_again_undoes_it(store, doomed, left):
    record = saved(store, linear(*"abcd"))
    store.delete_messages(record.chat.id, [record.messages[place].id for place in doomed])
    loaded = store.load(record.chat.id)
    assert texts(loaded.branch()) == texts(loaded.messages) == list(left)
    assert store.load(saved(store, record).chat.id) == record


def test_parents_load_first_even_if_the_clock_went_back(store):
    record = linear(*"abc")
    store.save_chat(record.chat, [replace(m, created_at=-m.created_at) for m in record.messages])
    assert texts(store.load(record.chat.id).branch()) == list("abc")


def test_a_deleted_chat_is_hidden_everywhere_until_restored(store):
    store.save_group(ChatGroup("g", GroupKind.COMPARE, "Pair", 1.0))
    record = saved(store, elaborate(group_id="g"))

    def sightings():
        found = store.summaries(), store.groups(), store.group_chats("g"), store.chat_ids()
        return [len(each) for each in (*found, store.search("because"), store.search("full"))]

    store.delete_chats([record.chat.id])
    assert sightings() == [0] * 6
    assert store.load(record.chat.id) is None
    store.restore_chats([record.chat.id])
    assert sightings() == [1] * 6
    assert store.load(record.chat.id) == record


def test_a_group_reopens_in_order(store):
    group = ChatGroup("g", GroupKind.QUESTIONS, "Report", 1.0)
    store.save_group(group)
    records = [saved(store, linear(text, group_id="g")) for text in "zam"]
    saved(store, records[0])
    assert (store.groups(), store.group_chats("g")) == ([group], records)


def test_a_blank_group_is_kept_but_not_listed_and_goes_with_its_last_chat(store):
    group = ChatGroup("g", GroupKind.COMPARE, "", 1.0)
    store.save_group(group)
    record = saved(store, linear(group_id="g"))
    assert (store.group("g"), store.groups()) == (group, [])
    store.update_chat(record.chat.id, group_id=None)
    assert store.group("g") is None


def test_presets_and_window_state(store):
    for preset in (Preset("b", ChatSettings()), Preset("C", SETTINGS), Preset("b", SETTINGS)):
        store.save_preset(preset)
    assert store.presets() == [Preset("b", SETTINGS), Preset("C", SETTINGS)]
    store.delete_preset("b")
    assert store.presets() == [Preset("C", SETTINGS)]
    assert store.window_state() is None
    store.save_window_state(b"\0\xff")
    assert store.window_state() == b"\0\xff"


def test_an_untitled_chat_is_listed_with_the_opening_of_its_draft(store):
    files = (Attachment("z.pdf", "1"), Attachment("a.pdf", "2"))
    for fields, opening in [
        ({"draft": " \n" + "字" * 50, "draft_attachments": files}, "字" * 40),
        ({"draft": "\n", "draft_attachments": files}, "z.pdf"),
        ({"draft": "Typed", "title": "Named"}, ""),
        ({}, ""),
    ]:
        chat = saved(store, linear("q", **{"title": "", **fields})).chat
        assert store.summaries(chat.id)[0].opening == opening
