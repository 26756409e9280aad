import asyncio

from antiphon.core.chat import ReplyStats, StopReason
from antiphon.core.report import RequestUpdate
from antiphon.core.request import RequestState as State
from antiphon.services.api_requests import Feed


def test_only_quick_tokens_in_the_middle_of_a_reply_wait_and_none_is_lost():
    async def new_feed():
        return Feed([], gather_s=1)

    def due(now, text, state=State.GENERATING, **fields):
        update = RequestUpdate("", "", state, ReplyStats(), 0, text, (*text.encode(),), **fields)
        return "".join(each.text for each in feed.gather(update, now))

    feed = asyncio.run(new_feed())
    assert due(10, "", State.PREFILLING) == ""
    assert [due(10.1, "a"), due(10.5, "b"), due(11.2, "c"), due(13, "d")] == ["a", "", "bc", "d"]
    assert [due(13.1, "e"), due(13.2, "", State.PAUSED), due(13.3, "f")] == ["", "e", ""]
    assert due(13.4, "g", State.COMPLETED, stop_reason=StopReason.TOKEN_LIMIT) == "fg"
