"""Runs a request's choices in the engine, and writes what comes of them."""

import asyncio
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from aiohttp import web

from antiphon.api.call import Call, json_response
from antiphon.api.choices import Choice, Json
from antiphon.api.fields import OpenAiBody
from antiphon.core.chat import new_id
from antiphon.core.model import ModelInfo
from antiphon.core.request import Priority, Request
from antiphon.services.api_parts import ApiParts
from antiphon.services.api_requests import OWNER_PREFIX

# Clients give up on a stream that stays silent through a long queue or prefill.
_SIGN_OF_LIFE_S = 15.0


class Answer:
    """Choices that share a prompt stand together, `per_prompt` at a time."""

    def __init__(
        self,
        call: Call,
        parts: ApiParts,
        model: ModelInfo,
        choices: Sequence[Choice],
        per_prompt: int = 1,
    ) -> None:
        self._call, self._parts, self._model = call, parts, model
        self._choices, self._per_prompt = choices, per_prompt
        self._id = new_id()

    async def respond(self, body: OpenAiBody) -> web.StreamResponse:
        if body.stream:
            return await self._stream(body.stream_options.include_usage)
        await self.complete()
        choices = [choice.whole() for choice in self._choices]
        head = self._head(self._choices[0].whole_object)
        return json_response({**head, "choices": choices, "usage": self._usage()})

    async def complete(self) -> None:
        async for _chunks in self._run():
            pass

    async def _stream(self, with_usage: bool) -> web.StreamResponse:
        """The headers wait for the first token, so that an early failure has its own status."""
        head = self._head(self._choices[0].chunk_object) | ({"usage": None} if with_usage else {})
        async with aclosing(self._run()) as batches:
            async for chunks in batches:
                await self._call.send([{**head, "choices": [chunk]} for chunk in chunks])
        usage: list[Json] = [{**head, "choices": [], "usage": self._usage()}]
        return await self._call.finish(usage if with_usage else [])

    async def _run(self) -> AsyncGenerator[list[Json], None]:
        """Yields nothing, as a sign of life, if a long time passes."""
        choices = {f"{OWNER_PREFIX}{self._id}-{choice.index}": choice for choice in self._choices}
        requests = [self._request(owner, choice) for owner, choice in choices.items()]
        with self._parts.requests.submitted(requests) as feed:
            try:
                while feed.open_ids:
                    alarm = asyncio.get_running_loop().call_later(_SIGN_OF_LIFE_S, feed.wake)
                    updates = await feed.take()
                    alarm.cancel()
                    chunks = [chunk for u in updates for chunk in choices[u.owner].take(u)]
                    if chunks or not updates:
                        yield chunks
            finally:
                self._count()

    def _request(self, owner: str, choice: Choice) -> Request:
        return Request(
            id=owner,
            owner=owner,
            prompt=choice.prompt,
            sampling=choice.sampling.over(self._model.sampling),
            priority=Priority.API,
            may_reach_disk=self._parts.settings.disk_cache,
            alternatives=choice.alternatives,
        )

    def _head(self, kind: str) -> Json:
        return {
            "id": f"{self._choices[0].id_prefix}-{self._id}",
            "object": kind,
            "created": int(time.time()),
            "model": self._call.record.model,
        }

    def _count(self) -> None:
        """A prompt counts once, however many choices share it."""
        record, each = self._call.record, self._per_prompt
        groups = [self._choices[at : at + each] for at in range(0, len(self._choices), each)]
        record.prompt_tokens = sum(len(group[0].prompt.tokens) for group in groups)
        record.cached_tokens = sum(min(c.stats.reused_tokens for c in group) for group in groups)
        record.generated_tokens = sum(choice.stats.generated_tokens for choice in self._choices)

    def _usage(self) -> Json:
        record = self._call.record
        return {
            "prompt_tokens": record.prompt_tokens,
            "completion_tokens": record.generated_tokens,
            "total_tokens": record.prompt_tokens + record.generated_tokens,
            "prompt_tokens_details": {"cached_tokens": record.cached_tokens},
        }
