from hypothesis import given
from hypothesis import strategies as st

from antiphon.core.chat import Message, Role
from antiphon.services.chats.tree import MessageTree


def grown(parents):
    """Message n is the child of `parents[n]`."""
    return [
        Message(str(n), "chat", None if parent is None else str(parent), Role.USER, "", n)
        for n, parent in enumerate(parents)
    ]


def shown(tree):
    return "".join(message.id for message in tree.branch)


def test_a_version_is_found_as_it_was_left():
    tree = MessageTree(grown([None, 0, 0, None]), "1")
    tree.show("3")
    assert shown(tree) == "3"
    tree.show("0")
    assert shown(tree) == "01"


def test_without_a_known_leaf_the_newest_versions_show():
    assert shown(MessageTree(grown([None, 0, 0, 1]), "lost")) == "02"


def test_removing_a_version_shows_its_sibling():
    tree = MessageTree(grown([None, 0, 0, 2]), "3")
    assert [message.id for message in tree.remove("2")] == ["2", "3"]
    assert shown(tree) == "01"


def test_a_long_chat_needs_no_recursion():
    tree = MessageTree(grown([None, *range(5000)]))
    assert len(tree.branch) == len(tree.remove("0")) == 5001


@given(st.lists(st.integers(0, 99), min_size=1, max_size=20), st.integers(0, 99))
def test_putting_back_what_was_removed_restores_every_version(picks, victim):
    messages = grown([pick % n if n and pick % 5 else None for n, pick in enumerate(picks)])
    tree = MessageTree(messages)
    before = [tree.versions_of(message.id) for message in messages]
    removed = tree.remove(str(victim % len(messages)))
    assert not set(removed) & set(tree.branch)
    for message in removed:
        tree.put(message)
    assert [tree.versions_of(message.id) for message in messages] == before
