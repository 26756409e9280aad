import io
import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antiphon.storage.imports import json_stream
from antiphon.storage.imports.refusals import LeftOut

OBJECTS = st.dictionaries(st.text(), st.text() | st.lists(st.integers()), max_size=3)


@given(st.lists(OBJECTS, max_size=5), st.integers(1, 40), st.sampled_from([None, 2]))
def test_any_chunk_size_gives_the_same_items(values, chunk, indent):
    with patch.object(json_stream, "_CHUNK", chunk):
        assert list(json_stream.items(io.StringIO(json.dumps(values, indent=indent)))) == values


@pytest.mark.parametrize(("text", "line"), [('[{"a": 1},\n{"b": 2},\n{"c": oops}]', 3), ("[{}", 1)])
def test_a_break_is_placed(text, line):
    with patch.object(json_stream, "_CHUNK", 4), pytest.raises(LeftOut) as refusal:
        list(json_stream.items(io.StringIO(text)))
    assert refusal.value.problem.values == {"line": line}
