from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antiphon.core.chat import ChatGroup, GroupKind, Reply, StopReason
from tests.storage.records import linear, saved, streaming


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.matches]


@pytest.mark.parametrize(
    ("text", "typed", "found"),
    [
        ("The Quick brown fox", "quick", ["Quick"]),
        ("The quick brown fox", "FOX qui", ["qui", "fox"]),
        ("The quick brown fox", '"quick brown"', ["quick brown"]),
        ("Un café à Zürich", "cafe zurich", ["café", "Zürich"]),
        ("a plain cafe", "CAFÉ", ["cafe"]),
        ("cafe\u0301 from a Mac", "café", ["café"]),
        ("Die Straße ist groß", "strasse", ["Straße"]),
        ("Łódź and København", "lodz kobenhavn", ["Łódź", "København"]),
        ("Привет, МИР", "мир", ["МИР"]),
        ("ＧＰＵ加速", "gpu", ["ＧＰＵ"]),
        ("我的猫很可爱", "猫", ["猫"]),
        ("今天天气很好", "天气", ["天气"]),
        ("我想学习量子计算的原理", "量子计算", ["量子计算"]),
        ("我想学习量子计算的原理", "原理 学习", ["学习", "原理"]),
        ("用Python写一个脚本", "python写", ["Python写"]),
        ("你好，世界！", "你好，世界", ["你好，世界"]),
        ("東京でコーヒーを飲む", "コーヒー", ["コーヒー"]),
        ("오늘 날씨가 좋다", "날씨", ["날씨"]),
        ("यह हिन्दी भाषा है", "हिन्दी", ["हिन्दी"]),
        ("launch🚀now", "🚀", ["🚀"]),
        ("call std::vector<int> here", "std::vector<int>", ["std::vector<int"]),
        ("I can’t say NOT or AND", "can't NOT", ["can’t", "NOT"]),
        ("Code in C++ can crash", "C++", ["C"]),
        ("ﬁ ß " * 3000 + "the needle is here" + " hay" * 999, "needle", ["needle"]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_match_names_its_message_and_marks_its_words(store, text, typed, found):
    record = saved(store, linear("something else", text, title="Chat"))
    (hit,) = store.search(typed)
    assert (hit.chat_id, hit.title, hit.message_id) == (record.chat.id, "Chat", record.chat.leaf_id)
    assert marked(hit) == found
    assert len(hit.snippet) < 150


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("The quick brown fox", "quick wolf"),
        ("The quick brown fox", '"brown quick"'),
        ("The quick brown fox", "wolf OR fox"),
        ("The quick brown fox", "uick"),
        ("气温和天空", "天气"),
        ("这是今天。气温很高", "天气"),
        ("anything", "  *?! "),
    ],
)
def test_what_does_not_match(store, text, typed):
    saved(store, linear(text))
    assert store.search(typed) == []


@given(st.text(st.characters() | st.sampled_from("\"'*^:-+(){}\\\0 \ud83d天a")))
def test_any_text_is_safe_as_a_query_and_a_word_in_it_finds_itself(store, typed):
    record = saved(store, linear(f"anchor {typed}"))
    assert all(
        0 <= a < b <= len(hit.snippet) for hit in store.search(typed) for a, b in hit.matches
    )
    unquoted = "".join(" " if character in '"“”' else character for character in typed)
    record = saved(store, linear(f"anchor {unquoted}"))
    assert store.search(f"anchor {unquoted}")[0].chat_id == record.chat.id


def test_titles_come_first_and_follow_a_rename(store):
    titled = saved(store, linear("x", title="Otter facts")).chat
    spoken = saved(store, linear("an otter")).chat
    hits = [(hit.chat_id, hit.message_id) for hit in store.search("otter")]
    assert hits == [(titled.id, None), (spoken.id, spoken.leaf_id)]
    store.update_chat(titled.id, title="水獭")
    assert [hit.chat_id for hit in store.search("otter")] == [spoken.id]
    assert [hit.chat_id for hit in store.search("獭")] == [titled.id]


def test_a_group_is_found_by_its_title_as_its_first_chat(store):
    for title in ("Old name", "Otter contest"):
        store.save_group(ChatGroup("g", GroupKind.COMPARE, title, 1.0))
    first, _ = (saved(store, linear("x", group_id="g")).chat for _ in range(2))
    assert [(hit.chat_id, hit.title) for hit in store.search("otter")] == [(first.id, title)]
    assert store.search("old") == []


def test_the_index_follows_edits_and_deletions(store):
    record = saved(store, linear("first", "second"))
    store.save_message(replace(record.messages[0], text="changed"))
    store.delete_messages(record.chat.id, [record.messages[1].id])
    assert [len(store.search(word)) for word in ("first", "second", "changed")] == [0, 0, 1]


def test_a_reply_is_indexed_when_it_ends(store):
    reply = streaming(saved(store, linear("q")), "walrus")
    store.save_message(reply)
    assert store.search("walrus") == []
    store.save_message(replace(reply, reply=Reply(stop_reason=StopReason.CANCELLED)))
    assert len(store.search("walrus")) == 1


def test_a_long_chat_does_not_crowd_out_the_rest(store):
    short = saved(store, linear("word")).chat
    long = saved(store, linear(*["word"] * 300)).chat
    assert [hit.chat_id for hit in store.search("word")] == [long.id] * 5 + [short.id]
    assert len(store.search("word", limit=4)) == 4
