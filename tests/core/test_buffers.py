import psutil

from antiphon.core.buffers import blank_buffer


def test_a_blank_buffer_is_not_written_to_until_it_is_used():
    size, process = 1 << 29, psutil.Process()
    before = process.memory_info().rss
    buffer = blank_buffer(size)
    assert process.memory_info().rss - before < size // 2
    buffer[-1] = 7
    assert (len(buffer), buffer[-1]) == (size, 7)
