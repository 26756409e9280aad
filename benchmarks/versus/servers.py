"""The contestants, each started afresh on an empty data folder."""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import psutil

from benchmarks.versus.client import API_KEY, Client

ANTIPHON = "Antiphon"


@dataclass(frozen=True)
class Server:
    name: str
    command: tuple[str, ...]
    model: Path
    temperature: float

    @asynccontextmanager
    async def running(self) -> AsyncIterator[tuple[Client, psutil.Process]]:
        with socket.create_server(("127.0.0.1", 0)) as unused:
            port = unused.getsockname()[1]
        command = [*self.command, "--model", str(self.model), "--port", str(port)]
        with tempfile.TemporaryDirectory() as home:
            environment = {**os.environ, "ANTIPHON_HOME": home, "ANTIPHON_API_KEY": API_KEY}
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with psutil.Popen(command, env=environment, **quiet) as process:
                try:
                    unlimited = aiohttp.ClientTimeout()
                    async with aiohttp.ClientSession(timeout=unlimited) as session:
                        await _until_healthy(session, port, process)
                        client = Client(session, port, self.temperature)
                        await client.ask(8, "Hello")
                        yield client, process
                finally:
                    process.terminate()


def contestants(model: Path, llama_server: Path, temperature: float) -> list[Server]:
    commands = {
        ANTIPHON: (sys.executable, "-m", "antiphon", "serve"),
        "defaults": (str(llama_server),),
        # Its default pool is the model's trained length, which eight documents can overflow.
        "tuned": (str(llama_server), "-np", "8", "-kvu", "--spec-default", "-c", "16384"),
    }
    return [Server(name, command, model, temperature) for name, command in commands.items()]


async def _until_healthy(session: aiohttp.ClientSession, port: int, process: psutil.Popen) -> None:
    while process.poll() is None:
        with suppress(aiohttp.ClientError):
            async with session.get(f"http://127.0.0.1:{port}/health") as response:
                if response.ok:
                    return
        await asyncio.sleep(0.02)
    raise RuntimeError(f"{process.args} ended with status {process.returncode}")
