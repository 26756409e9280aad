"""Waiting for the window to reach a state, without holding up its event loop."""

import asyncio
from collections.abc import Callable


async def until(condition: Callable[[], object]) -> None:
    while not condition():
        await asyncio.sleep(0.004)
