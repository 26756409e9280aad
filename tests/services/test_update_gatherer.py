from antiphon.core.chat import ReplyStats
from antiphon.core.report import RequestUpdate
from antiphon.core.request import RequestState as State
from antiphon.services.update_gatherer import UpdateGatherer


def update(request_id, text, state=State.GENERATING):
    return RequestUpdate(request_id, "", state, ReplyStats(), 0, text, tuple(text.encode()))


def test_only_text_in_the_middle_of_a_reply_waits_and_none_is_lost(qtbot):
    heard = []
    gatherer = UpdateGatherer(heard.append)
    for text in "abc":
        gatherer.add([update("one", text), update("two", text)])
    gatherer.add([update("two", "d", State.CANCELLED)])
    assert heard == [update("one", "a"), update("two", "a"), update("two", "bcd", State.CANCELLED)]
    qtbot.waitUntil(lambda: heard[3:] == [update("one", "bc")])
