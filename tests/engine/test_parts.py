from itertools import takewhile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antiphon.core.model import LoadOptions
from antiphon.engine import sizing
from antiphon.engine.checkpoints import Checkpoints
from antiphon.engine.ledger import Ledger
from antiphon.engine.reply_text import ReplyText
from antiphon.engine.tokens import common_length
from antiphon.llama.cache_sizes import CacheSizes

tokens = st.lists(st.integers(0, 2), max_size=60)
GB = 1 << 30


@given(tokens, tokens, tokens)
def test_common_length(prefix, first, second):
    pair = [prefix + first, prefix + second]
    assert common_length(*pair) == len(
        list(takewhile(lambda both: both[0] == both[1], zip(*pair, strict=False)))
    )


@given(st.text("ab你🙂", max_size=20), st.lists(st.text("ab你", max_size=3)), st.integers(1, 5))
def test_any_chunking_gives_the_text_before_the_stop_string(text, stops, width):
    stream, data, shown = ReplyText(tuple(stops)), text.encode(), ""
    for at in range(0, len(data), width):
        shown += stream.feed(data[at : at + width])
        if stream.stopped:
            break
    shown += stream.finish()
    assert text.startswith(shown)
    assert not any(stop in shown for stop in stops if stop)
    rest = text.removeprefix(shown)
    assert rest.startswith(tuple(filter(None, stops))) if stream.stopped else not rest


def test_the_audit_finds_a_miscount_and_a_lost_reference():
    ledger = Ledger(100)
    ledger.grow(0, 30)
    ledger.share(0, 1, 20)
    ledger.audit()
    assert ledger.groups() == {frozenset({0, 1}): 20, frozenset({0}): 10}
    ledger.used += 1
    with pytest.raises(AssertionError, match="counted"):
        ledger.audit()
    ledger.used -= 1
    ledger._spans[1].clear()
    with pytest.raises(AssertionError, match="referred"):
        ledger.audit()


def test_checkpoints_stay_under_their_cap_and_keep_those_in_use():
    checkpoints = Checkpoints(20)
    checkpoints.put([1], bytearray(10))
    checkpoints.put([1, 2], bytearray(10))
    checkpoints.get([1])
    checkpoints.put([1, 2, 3], bytearray(10))
    assert [position for position, _ in checkpoints.along([1, 2, 3], 0, 3)] == [3, 1]


def test_fewer_ids_where_each_costs_much_state():
    laptop = sizing.Machine(16 * GB, 10 * GB, 0)
    plain, hybrid = CacheSizes(40_000, 0, 0, 0), CacheSizes(30_000, 0, 0, 100 << 20)
    assert sizing.choose_sequences(LoadOptions(), plain, 0, laptop) == 32
    assert sizing.choose_sequences(LoadOptions(), hybrid, 0, laptop) == 10


def test_the_default_pool_leaves_a_quarter_of_ram_free():
    sizes, weights = CacheSizes(128 << 10, 0, 0, 0), 4 * GB

    def cells(total, available):
        machine = sizing.Machine(total * GB, available * GB, 0)
        return sizing.choose_cells(LoadOptions(), sizes, 131_072, weights, machine)

    assert (cells(64, 60), cells(16, 10), cells(8, 4)) == (32_768, 8_192, 2_048)
