import pytest

from antiphon.core.chat import Attachment
from antiphon.storage.exports.parts import data_url
from tests.storage.imports.samples import NOON, bring, counts, jan_message, write_jan, write_json
from tests.storage.records import only_chat, texts
from tests.support.pictures import noise


@pytest.mark.parametrize("chosen", ["", "threads/t1/thread.json", "threads/t1/messages.jsonl"])
def test_a_thread_that_never_branched(store, tmp_path, chosen):
    files = [{"name": "a.txt", "content": "inline"}]
    write_jan(
        tmp_path / "jan" / "threads" / "t1",
        jan_message("1", "user", "Q\u2028问", inline_file_contents=files),
        jan_message("2", "assistant", "A", {"type": "reasoning", "text": {"value": "Hm."}}),
        is_favorite=True,
    )
    assert counts(bring(store, tmp_path / "jan" / chosen)) == (1, 0, 0, 0)
    record = only_chat(store)
    question, answer = record.branch()
    assert (question.text, question.attachments) == ("Q\u2028问", (Attachment("a.txt", "inline"),))
    assert (answer.text, answer.reply.model_name) == ("<think>\nHm.\n</think>\n\nA", "jan-nano")
    chat = record.chat
    assert (chat.title, chat.pinned, chat.settings.system_prompt) == ("Thread", True, "Be Jan.")
    assert (chat.created_at, chat.updated_at) == (NOON, NOON + 5)


@pytest.mark.parametrize(("root", "shown"), [("1", ["Q", "A"]), (None, ["Edited", "C"])])
def test_the_chosen_branch_is_on_show(store, tmp_path, root, shown):
    folder = write_jan(
        tmp_path / "t1",
        jan_message("1", "user", "Q", parentId=None, activeChildId="2"),
        jan_message("2", "assistant", "A", parentId="1"),
        jan_message("3", "assistant", "B", parentId="1"),
        jan_message("4", "user", "Edited", parentId=None),
        jan_message("5", "assistant", "C", parentId=None),
        activeRootId=root,
    )
    bring(store, folder)
    assert texts(only_chat(store).branch()) == shown
    assert len(only_chat(store).messages) == 5


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_other_line_ends_and_an_upper_case_name(store, tmp_path, line_end):
    messages = jan_message("1", "user", "null"), jan_message("2", "assistant", "2")
    path = write_jan(tmp_path / "t1", *messages) / "messages.jsonl"
    path.write_bytes(path.read_bytes().replace(b"\r", b"").replace(b"\n", line_end))
    path.rename(path.with_suffix(".JSONL"))
    assert counts(bring(store, tmp_path / "t1")) == (1, 0, 0, 0)
    assert texts(only_chat(store).branch()) == ["null", "2"]


def test_a_line_that_a_crash_cut_short_is_named_and_the_rest_import(store, tmp_path):
    folder = write_jan(tmp_path / "t1", jan_message("1", "user", "Q"))
    with (folder / "messages.jsonl").open("ab") as file:
        file.write('{"id": "2", "text": "问'.encode()[:-1])
    (problem,) = bring(store, folder).problems
    assert problem.values == {"name": "t1/messages.jsonl", "lines": "2"}
    assert texts(only_chat(store).messages) == ["Q"]


def test_pictures_come_along_and_the_hidden_list_of_files_becomes_notes(store, tmp_path):
    listed = (
        "Sum up\n\n[ATTACHED_FILES]\n- file_id: 1, name: a.txt, type: txt, mode: inline\n"
        "- file_id: 2, name: May, June.pdf, size: 9, chunks: 4\n[/ATTACHED_FILES]"
    )
    urls = data_url(noise(1)), "file:///cat.png"
    pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    inline = [{"name": "a.txt", "content": "inline"}]
    message = jan_message("1", "user", listed, *pictures, inline_file_contents=inline)
    bring(store, write_jan(tmp_path / "t1", message))
    (question,) = only_chat(store).messages
    assert question.text.split("\n\n") == [
        "[Picture, not imported]",
        "[File, not imported: May, June.pdf]",
        "Sum up",
    ]
    assert [each.picture or each.text for each in question.attachments] == ["inline", noise(1)]


def test_an_early_thread_with_no_title_of_its_own(store, tmp_path):
    question = jan_message("1", "user", "Why?") | {"created_at": None, "created": NOON * 1000 + 500}
    folder = write_jan(tmp_path / "t1", question, jan_message("2", "assistant", "A", model="phi"))
    assistant = {"instructions": "It is {{current_date}}.", "model": {"id": "chosen-later"}}
    thread = {"title": "New Thread", "created": NOON * 1000, "assistants": [assistant]}
    write_json(folder / "thread.json", thread)
    bring(store, folder)
    record = only_chat(store)
    assert (record.chat.title, record.chat.settings.system_prompt) == ("Why?", "It is 2025-06-15.")
    question, answer = record.branch()
    assert (question.created_at, answer.reply.model_name) == (NOON + 0.5, "phi")
