"""Many clients and two tabs in one small pool."""

import random
import threading
from dataclasses import replace

from antiphon.core.chat import StopReason
from antiphon.core.model import LoadOptions
from antiphon.core.request import Priority, RequestState
from tests.support.api import CHAT, ENDLESS, Client, events

CLIENTS, REPLY_TOKENS, TAB_TOKENS, CELLS = 64, 40, 300, 4096


def ask(client, number, together, letters_to_read):
    """None reads to the end. A client that hangs up asked for a reply that would never end."""
    text = f"{number} " + "".join(random.Random(number).choices("abcdefgh ", k=250))
    body = {"messages": [{"role": "user", "content": text}], "grammar": ENDLESS, "stream": True}
    if letters_to_read is None:
        body |= {"max_tokens": REPLY_TOKENS, "stream_options": {"include_usage": True}}
    together.wait()
    with client.opened(CHAT, body) as connection:
        if letters_to_read is None:
            return events(connection.getresponse().read().decode())
        if letters_to_read:
            with connection.getresponse() as response:
                while letters_to_read > 0:
                    line = response.readline().decode()
                    assert line
                    for event in events(line):
                        letters_to_read -= len(event["choices"][0]["delta"].get("content") or "")
    return None


def test_64_clients_of_whom_a_third_hang_up_beside_two_tabs(app, aside, threads, gate, tiny_model):
    model = tiny_model("spm")
    app.load(model, LoadOptions(pool_cells=CELLS, sequences=16))
    app.api.update(enabled=True, port=0)
    client = Client(app.wait(lambda: app.api.port), app.api.key)
    reports = []
    app.engine.reported.connect(reports.append)
    chats = []
    gate.hold(1)
    for prompt in ("First", "Second"):
        app.press("Ctrl+N")
        chats.append(chat := app.tab.chat)
        sampling = replace(chat.settings.sampling, grammar=ENDLESS, max_tokens=TAB_TOKENS)
        chat.set_settings(replace(chat.settings, sampling=sampling))
        app.type(prompt)
        app.press("Return")
    app.wait(lambda: app.telemetry.totals.generated_tokens == 2)
    chance, together = random.Random(7), threading.Barrier(CLIENTS + 1)
    leavers = {n: chance.choice([0, 1, 4, 15]) for n in chance.sample(range(CLIENTS), CLIENTS // 3)}
    asked = [threads.submit(ask, client, n, together, leavers.get(n)) for n in range(CLIENTS)]
    together.wait()
    app.wait(lambda: app.telemetry.figures()[model].queued)
    # However late a client hangs up, its reply must not have filled the context.
    gate.hold(TAB_TOKENS)
    app.wait(lambda: all(future.done() for future in asked))
    app.wait(lambda: all(len(chat.branch) == 2 and not chat.busy for chat in chats))

    for number, reply in enumerate(future.result() for future in asked):
        if number not in leavers:
            *chunks, usage, done = reply
            assert (usage["usage"]["completion_tokens"], done) == (REPLY_TOKENS, "[DONE]")
            assert chunks[-1]["choices"][0]["finish_reason"] == "length"
    for chat in chats:
        assert chat.branch[-1].reply.stop_reason is StopReason.TOKEN_LIMIT
    aside(client.wait_for_metric, "antiphon_api_replies_open", 0)
    app.wait(lambda: not any(row.state for row in app.telemetry.pools[model].sequences))

    tabs = {chat.id for chat in chats}
    updates = [update for report in reports for update in report.updates]
    ends = [u.stop_reason for u in updates if u.stop_reason and u.owner not in tabs]
    assert ends.count(StopReason.TOKEN_LIMIT) == CLIENTS - len(leavers)
    assert set(ends) == {StopReason.TOKEN_LIMIT, StopReason.CANCELLED}
    assert not any(u.state is RequestState.PAUSED for u in updates if u.owner in tabs)
    batches = [{s.owner for s in step.shares} for report in reports for step in report.steps]
    assert any(batch > tabs for batch in batches)
    assert max(len(batch - tabs) for batch in batches) < 16
    pool = app.telemetry.pools[model]
    assert sum(group.cells for group in pool.groups) == pool.used_cells
    assert not any(row.keep_warm for row in pool.sequences if row.priority is Priority.API)

    # What the dead leave is only cache: the next request can have all of it.
    limit = pool.shape.chat_tokens
    filling = {"prompt": "z" * (limit - 40), "max_tokens": 1}
    assert aside(client.json, "/generate", filling)["prompt_tokens"] >= limit - 40
