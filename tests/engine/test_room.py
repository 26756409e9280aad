from antiphon.core.batch import DecodeResult
from antiphon.core.request import Priority, WaitReason
from antiphon.core.request import RequestState as State
from antiphon.engine import commands
from tests.support.fake_backend import expected_reply


def fill(rig, owners, cells):
    for number, owner in enumerate(owners):
        rig.now += 1
        rig.ask(owner, [10 + number] * cells, 1)
    rig.now += 1


def test_idle_tabs_are_evicted_least_recently_used_first(fake_rig):
    rig = fake_rig()
    fill(rig, "abc", 80)
    rig.ask("a", [10] * 80, 1)
    rig.ask("d", [4] * 60)
    assert rig.resident() == {"a", "c", "d"}


def test_a_tab_whose_eviction_frees_nothing_stays(fake_rig):
    rig = fake_rig()
    fill(rig, "ab", 100)
    rig.ask("fork", [10] * 100 + [4] * 100)
    assert rig.resident() == {"a", "fork"}


def test_the_kv_of_a_tab_that_gives_up_its_id_is_still_shared(fake_rig):
    rig = fake_rig(sequences=1, cap_bytes=0)
    rig.ask("a", [1] * 100 + [2])
    assert rig.ask("b", [1] * 100 + [3]).last.stats.reused_tokens == 100


def test_no_room_from_decode_evicts_before_it_pauses(fake_rig):
    rig = fake_rig()
    fill(rig, ["idle"], 10)
    old, new = rig.send("old", [1] * 5, 30), rig.send("new", [2] * 5, 30)
    rig.step(2)
    rig.backend.next_results.append(DecodeResult.NO_ROOM)
    rig.step()
    assert rig.resident() == {"old", "new"}
    rig.backend.next_results.append(DecodeResult.NO_ROOM)
    rig.step()
    assert (old.last.state, new.last.state) == (State.GENERATING, State.PAUSED)
    assert rig.resident() == {"old"}
    rig.settle()
    assert new.tokens == expected_reply([2] * 5, 30)


def test_api_requests_pause_before_newer_tabs(fake_rig):
    rig = fake_rig()
    api = rig.send("api", [1] * 20, 150, priority=Priority.API)
    rig.step(3)
    tab = rig.send("tab", [2] * 20, 150)
    rig.settle()
    assert State.PAUSED in api.states
    assert State.PAUSED not in tab.states
    assert api.tokens == expected_reply([1] * 20, 150)


def test_a_warm_tab_outlasts_pauses_and_goes_only_when_nothing_can_progress(fake_rig):
    rig = fake_rig()
    fill(rig, ["warm"], 100)
    rig.post(commands.KeepWarm("warm", True))
    sents = [rig.send("a", [1] * 10, 100), rig.send("b", [2] * 10, 100)]
    rig.settle()
    assert State.PAUSED in sents[1].states
    assert "warm" in rig.resident()
    assert len(rig.ask("c", [3] * 10, 200).tokens) == 200
    assert "warm" not in rig.resident()


def test_a_warm_tab_keeps_its_id_while_another_request_can_run(fake_rig):
    rig = fake_rig(sequences=2)
    fill(rig, ["warm"], 10)
    rig.post(commands.KeepWarm("warm", True))
    rig.send("a", [1] * 10, 10)
    waiting = rig.send("b", [2] * 10, 10)
    rig.step()
    assert waiting.last.waiting_for is WaitReason.NO_SEQUENCE
    rig.settle()
    assert rig.resident() == {"warm", "b"}


def test_four_requests_of_400_tokens_complete_in_1024_cells(real_rig, tiny_model):
    rig = real_rig(tiny_model("llama"), pool_cells=1024)
    rig.backend.end_tokens = frozenset()
    sents = [rig.send(f"tab{n}", [500 + n] * 20, 380) for n in range(4)]
    rig.settle()
    assert [(sent.last.state, len(sent.all_tokens)) for sent in sents] == [
        (State.COMPLETED, 400)
    ] * 4
    assert any(State.PAUSED in sent.states for sent in sents)


def test_api_requests_leave_the_last_id_and_give_way_to_tabs(fake_rig):
    rig = fake_rig(sequences=3)
    api = [rig.send(f"api{n}", [1 + n] * 80, 20, priority=Priority.API) for n in range(3)]
    rig.step(8)
    assert api[2].last.waiting_for is WaitReason.NO_SEQUENCE
    tab = rig.send("tab", [9] * 100)
    rig.step()
    assert (tab.last.state, api[1].last.state) == (State.PREFILLING, State.PAUSED)
    rig.settle()
    assert all(sent.tokens == expected_reply(sent.request.prompt.tokens, 20) for sent in api)


def test_what_api_requests_leave_behind_does_not_turn_tabs_out(fake_rig):
    rig = fake_rig(sequences=2)
    fill(rig, ["tab"], 10)
    for number in range(3):
        rig.ask(f"api{number}", [1 + number] * 10, priority=Priority.API)
    assert rig.resident() == {"tab", "api2"}


def test_events_say_what_happened_and_for_whom(fake_rig):
    rig = fake_rig()
    fill(rig, ["plan"], 150)
    rig.ask("report", [1] * 150, 1)
    rig.ask("fork", [1] * 140 + [2], 1)
    rig.post(commands.Evict("report"))
    rig.post(commands.Release("fork"))
    restored = rig.ask("plan", [10] * 151, 1)
    assert [(e.kind, e.owner, e.cells, e.other, e.to_disk) for e in rig.events] == [
        ("evicted", "plan", 150, "report", True),
        ("shared", "fork", 140, "report", False),
        ("evicted", "report", 150, None, True),
        ("restored", "plan", 150, None, False),
    ]
    assert restored.last.restored_tokens == 150
    assert rig.snapshot.is_on_disk("report") and rig.snapshot.disk_bytes > 0
