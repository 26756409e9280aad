from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from antiphon.storage.tree import nearest_kept, parents_first
from tests.storage.records import linear

NAMES = st.sampled_from("abcdefg")
LINKS = st.dictionaries(NAMES, st.none() | NAMES)


@given(LINKS)
def test_any_links_become_a_tree_with_every_message(links):
    (template,) = linear("x").messages
    seen = {None}
    for message in parents_first(replace(template, id=i, parent_id=p) for i, p in links.items()):
        assert message.parent_id in seen
        assert message.parent_id in (None, links[message.id])
        seen.add(message.id)
    assert seen == {None, *links}


@given(LINKS, st.sets(NAMES))
def test_the_nearest_kept_ancestor_is_the_one_that_climbing_finds(links, kept):
    kept &= links.keys()
    for name, nearest in nearest_kept(links, kept).items():
        for _ in links:
            name = name if name in kept else links.get(name)
        assert nearest == (name if name in kept else None)
