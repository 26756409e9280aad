"""Commands that load the model for each use, so their times include starting up.

Each may keep its prompts on disk. Neither tells its token counts, so its text is counted.
"""

import asyncio
import json
import os
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from antiphon.llama.dry_run import DryModel
from antiphon.llama.vocabulary import Vocabulary
from benchmarks.versus.client import Answer, Client, Setup, joined


class _Command(Client):
    def __init__(self, setup: Setup, tokenizer: Vocabulary) -> None:
        super().__init__()
        self._setup = setup
        self._tokenizer = tokenizer
        self._seeds = count()

    async def _run(self, *command: object, piped: str = "") -> Answer:
        setup, printed = self._setup, b""
        options = "--model", setup.model, "--temperature", setup.temperature
        answer = Answer(time.perf_counter())
        process = await asyncio.create_subprocess_exec(
            *map(str, (*command, *options, "--seed", next(self._seeds))),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env={**os.environ, "ANTIPHON_HOME": str(setup.home)},
        )
        process.stdin.write(piped.encode())
        process.stdin.close()
        while chunk := await process.stdout.read(1 << 16):
            printed += chunk
            answer.chunk_times.append(time.perf_counter())
        if status := await process.wait():
            raise RuntimeError(f"{command} ended with status {status}")
        answer.ended_at = time.perf_counter()
        return self._with_text(answer, printed.decode(errors="replace"))

    def _with_text(self, answer: Answer, text: str) -> Answer:
        text = text.strip().removesuffix(" [end of text]")
        tokens = self._tokenizer.tokenize(text)
        return replace(answer, text=text, generated=len(tokens))


class _Ask(_Command):
    async def ask(self, max_tokens: int, *turns: str) -> Answer:
        return await self._ask(max_tokens, joined(*turns))

    async def ask_together(
        self, max_tokens: int, questions: Sequence[str], document: str = ""
    ) -> list[Answer]:
        (file := self._setup.home / "questions.txt").write_text("\n".join(questions), "utf-8")
        whole = await self._ask(max_tokens, document, "--questions", file)
        return [
            self._with_text(whole, json.loads(line)["answer"]) for line in whole.text.split("\n")
        ]

    async def _ask(self, max_tokens: int, piped: str, *more: object) -> Answer:
        command = sys.executable, "-m", "antiphon", "ask", "--disk-cache"
        return await self._run(*command, "--max-tokens", max_tokens, *more, piped=piped)


class _LlamaCompletion(_Command):
    def __init__(self, setup: Setup, tokenizer: Vocabulary, program: Path) -> None:
        super().__init__(setup, tokenizer)
        self._program = program

    async def ask(self, max_tokens: int, *turns: str) -> Answer:
        (file := self._setup.home / "prompt.txt").write_text(joined(*turns), "utf-8")
        # It never rewrites a cache that it has used, so each opening needs its own.
        cache = self._setup.home / f"{hash(turns[0][:200])}.kv"
        return await self._run(
            *(self._program, "--single-turn", "--jinja", "--no-display-prompt", "--no-escape"),
            *("--file", file, "--predict", max_tokens, "--prompt-cache", cache),
        )

    async def ask_together(
        self, max_tokens: int, questions: Sequence[str], document: str = ""
    ) -> list[Answer]:
        """It has no batches, and one command already takes every core."""
        return [await self.ask(max_tokens, document, question) for question in questions]


@asynccontextmanager
async def commanding(llama_completion: Path | None, setup: Setup) -> AsyncIterator[Client]:
    """Without that program, the command is `antiphon ask`."""
    with DryModel(setup.model, 0) as model:
        if llama_completion:
            yield _LlamaCompletion(setup, model.vocabulary, llama_completion)
        else:
            yield _Ask(setup, model.vocabulary)
