"""What became of each HTTP request. It holds no text of a prompt or a reply."""

import time
from dataclasses import dataclass, field

from antiphon.core.errors import Problem

# As proxies log a client that left before its answer.
HUNG_UP = 499


@dataclass(slots=True)
class ApiRecord:
    method: str
    path: str
    at: float = field(default_factory=time.time)
    status: int = 0
    duration_s: float = 0.0
    model: str = ""
    prompt_tokens: int = 0
    cached_tokens: int = 0
    generated_tokens: int = 0
    problem: Problem | None = None
