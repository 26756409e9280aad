from contextlib import suppress

from antiphon.core.errors import AntiphonError
from antiphon.storage.backlog import Backlog, Subject


def test_the_latest_write_of_each_subject_is_done_in_order_and_a_hopeless_one_is_reported():
    done, lost, is_full = [], [], True
    backlog = Backlog(lost.append)

    def write(value):
        if is_full:
            raise AntiphonError("Full.") from OSError()
        if value == "gone":
            raise AntiphonError("Gone.")
        done.append(value)

    for part, value in [("a", "a1"), ("b", "gone"), ("c", "c1"), ("a", "a2"), ("d", "d1")]:
        with suppress(AntiphonError):
            backlog.write(Subject("chat", part), lambda value=value: write(value))
    backlog.flush_for("another chat")
    assert backlog and not done

    is_full = False
    backlog.write(Subject("chat", "d"), lambda: write("d2"))
    assert (done, [*map(str, lost)], bool(backlog)) == (["c1", "a2", "d2"], ["Gone."], False)
