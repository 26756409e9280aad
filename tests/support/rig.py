"""An engine that a test steps by hand, on its own clock."""

from collections import defaultdict
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from antiphon.core.request import Prompt, Request
from antiphon.core.sampling import USUAL_SAMPLING
from antiphon.engine import commands
from antiphon.engine.disk_cache import DiskCache
from antiphon.engine.engine import Engine

GREEDY = replace(USUAL_SAMPLING, temperature=0.0)


@dataclass
class Sent:
    request: Request
    updates: list = field(default_factory=list)

    @property
    def last(self):
        return self.updates[-1]

    @property
    def ends(self):
        return [update for update in self.updates if update.stop_reason]

    @property
    def tokens(self):
        return [token for update in self.updates for token in update.tokens]

    @property
    def all_tokens(self):
        return [*self.request.prompt.tokens, *self.tokens]

    @property
    def text(self):
        return "".join(update.text for update in self.updates)

    @property
    def states(self):
        return [update.state for update in self.updates]


class Rig:
    def __init__(
        self,
        backend,
        folder,
        *,
        model=Path("model"),
        fingerprint="print",
        cap_bytes=1 << 30,
        drafts=True,
        gather_s=0,
    ):
        self.backend = backend
        self.now = 0.0
        self.sent = {}
        self.steps = []
        self.events = []
        self.snapshot = None
        self.prefilled = defaultdict(int)
        self.model = model
        self._numbers = count()
        self.cache = DiskCache(folder, cap_bytes)
        self.cache.discover(fingerprint)
        self.engine = Engine(self.cache, self._receive, lambda: self.now, gather_s)
        self.post(commands.AddModel(model, backend, fingerprint, 1 << 28))
        self.step()
        if not drafts:
            self.pool.decoder.drafter = None

    @property
    def pool(self):
        return self.engine.pools[self.model]

    def post(self, command):
        self.engine.post(command)

    def prompt(self, tokens, branch_points=()):
        return Prompt(self.model, "", tuple(tokens), tuple(branch_points))

    def send(self, owner, prompt, max_tokens=4, sampling=GREEDY, **request):
        prompt = prompt if isinstance(prompt, Prompt) else self.prompt(prompt)
        sampling = replace(sampling, max_tokens=max_tokens)
        sent = Sent(Request(str(next(self._numbers)), owner, prompt, sampling, **request))
        self.sent[sent.request.id] = sent
        self.post(commands.Submit(sent.request))
        return sent

    def ask(self, *arguments, **options):
        sent = self.send(*arguments, **options)
        self.settle()
        return sent

    def stop(self, sent):
        self.post(commands.Cancel(sent.request.id))

    def step(self, times=1):
        """Disk work is waited for, so that a script goes the same way every time."""
        wait_s = 0
        for _ in range(times):
            wait_s = self.engine.step()
            self.cache.flush()
            for pool in self.engine.pools.values():
                wait([job.restore for job in pool.roster.jobs if job.restore])
                wait([job.tiles.encoding for job in pool.roster.jobs if job.tiles.encoding])
                pool.memory.ledger.audit()
        return wait_s

    def settle(self, most_steps=20_000):
        for _ in range(most_steps):
            wait_s = self.step()
            if wait_s is None or wait_s > 1:
                return
        raise AssertionError("the engine never came to rest")

    def resident(self):
        return {slot.owner for slot in self.pool.slots}

    def close(self):
        self.post(commands.Quit())
        self.engine.step()
        self.cache.close()

    def _receive(self, report):
        for update in report.updates:
            self.sent[update.request_id].updates.append(update)
        for step in report.steps:
            self.steps.append(step)
            for share in step.shares:
                self.prefilled[share.owner] += share.prefill_tokens
        self.events += report.events
        self.snapshot = report.pools[0] if report.pools else self.snapshot
