def test_deletions_are_undone_from_the_latest_back_until_the_offer_ends(app):
    chats = app.chat_list
    first, second, third = (app.save_chat(title, "text").chat.id for title in "abc")
    app.wait(lambda: len(chats.entries) == 3)
    for entry in [chats.entries[key] for key in (first, second, third)]:
        app.run(chats.delete([entry]))
    for _ in range(2):
        chats.undo()
    chats.end_undo()
    chats.undo()
    app.run(app.archive.purge_chats(()))
    app.archive.restore_chats([first])
    assert {row.id for row in app.run(app.archive.summaries())} == {second, third}
