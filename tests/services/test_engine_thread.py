import random
import threading
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from antiphon.core.chat import StopReason
from antiphon.core.request import Prompt, Request
from antiphon.core.settings import Settings
from antiphon.engine import commands
from antiphon.services.engine_thread import EngineThread
from tests.support.fake_backend import FakeBackend, expected_reply
from tests.support.rig import GREEDY

MODEL = Path("model")


def test_stop_timeout_close_and_quit_race_and_each_request_ends_once(unstarted_app, folders):
    engine, backend = EngineThread(folders, Settings()), FakeBackend(sequences=3)
    updates, decoding_threads, requests = defaultdict(list), set(), []

    def receive(report):
        assert threading.current_thread() is threading.main_thread()
        for update in report.updates:
            updates[update.request_id].append(update)

    def decode(runs):
        decoding_threads.add(threading.get_ident())
        time.sleep(0.0003)

    def use_a_tab(seed):
        choose, owner = random.Random(seed), f"tab{seed}"
        for number in range(40):
            prompt = Prompt(MODEL, "", (1,) * 20 + (choose.randint(1, 9),) * choose.randint(1, 30))
            sampling = replace(GREEDY, max_tokens=choose.choice([1, 4, None]))
            timeout_s = choose.choice([None, 0.001, 0.004])
            request = Request(f"{owner}-{number}", owner, prompt, sampling)
            request = replace(request, run_timeout_s=timeout_s, wait_timeout_s=timeout_s)
            requests.append(request)
            engine.post(commands.Submit(request))
            time.sleep(choose.random() * 0.008)
            racing = [commands.Cancel(request.id), commands.Release(owner), commands.Forget(owner)]
            for command in choose.sample(racing, choose.randint(0, 3)):
                engine.post(command)

    backend.on_decode = decode
    engine.reported.connect(receive)
    engine.post(commands.AddModel(MODEL, backend, "print", 0))
    # The race may end its requests in any way, so a stop and a timeout are made certain first.
    for name, timeout_s in ("stopped", None), ("late", 1e-9):
        prompt = Prompt(MODEL, "", (1, 2))
        requests.append(Request(name, name, prompt, GREEDY, run_timeout_s=timeout_s))
        engine.post(commands.Submit(requests[-1]))
    engine.post(commands.Cancel("stopped"))
    engine.start()
    unstarted_app.wait(lambda: any(update.stop_reason for update in updates["late"]))
    tabs = [threading.Thread(target=use_a_tab, args=(seed,)) for seed in range(6)]
    for tab in tabs:
        tab.start()
    unstarted_app.wait(lambda: not any(tab.is_alive() for tab in tabs))
    unstarted_app.run(engine.close())

    for request in requests:
        own = updates[request.id]
        assert [update for update in own if update.stop_reason] == own[-1:] != []
        tokens = [token for update in own for token in update.tokens]
        assert tokens == expected_reply(request.prompt.tokens, len(tokens))
    reasons = {own[-1].stop_reason for own in updates.values()}
    assert {StopReason.CANCELLED, StopReason.TIMED_OUT} <= reasons
    assert StopReason.FAILED not in reasons
    assert backend.closed == 1 and all(sampler.closed == 1 for sampler in backend.samplers)
    assert len(decoding_threads) == 1 and threading.get_ident() not in decoding_threads
