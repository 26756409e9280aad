"""What each path does."""

import asyncio
import time
from contextlib import suppress
from itertools import product
from pathlib import Path

from aiohttp import web

from antiphon.api.answer import Answer
from antiphon.api.call import Call, json_response
from antiphon.api.chat_fields import ChatBody
from antiphon.api.choices import ChatChoice, Json, TextChoice
from antiphon.api.fields import CompletionBody, GenerateBody
from antiphon.api.intake import Intake
from antiphon.services.api_parts import ApiParts

CALL = web.RequestKey("call", Call)
HEALTH_PATH = "/health"


class Routes:
    def __init__(self, parts: ApiParts) -> None:
        self._parts = parts
        self._intake = Intake(parts.models)

    def table(self) -> list[web.RouteDef]:
        return [
            web.get(HEALTH_PATH, self._health),
            web.get("/metrics", self._metrics),
            web.get("/v1/models", self._models),
            web.get("/v1/models/{name:.+}", self._model),
            web.post("/v1/chat/completions", self._chat),
            web.post("/v1/completions", self._completion),
            web.post("/generate", self._generate),
            web.post("/apply-template", self._apply_template),
        ]

    async def _health(self, _request: web.Request) -> web.Response:
        if self._parts.models.is_starting:
            return json_response({"status": "loading"}, 503)
        return json_response({"status": "ok"})

    async def _metrics(self, _request: web.Request) -> web.Response:
        from antiphon.api.metrics import metrics_response

        return await metrics_response(self._parts, self._intake.queued)

    async def _models(self, _request: web.Request) -> web.Response:
        offered = await self._parts.models.offered()
        entries = [_model_entry(name, path) for name, path in offered.items()]
        return json_response({"object": "list", "data": entries})

    async def _model(self, request: web.Request) -> web.Response:
        path = await self._intake.path_of(request.match_info["name"])
        return json_response(_model_entry(self._parts.models.name_of(path), path))

    async def _chat(self, request: web.Request) -> web.StreamResponse:
        call = request[CALL]
        async with self._intake.admitted(call, ChatBody) as (body, model):
            chat = await asyncio.to_thread(lambda: model.protocol.chat(body.chat_request()))
            choices = [
                ChatChoice(index, chat, body.sampling(index), body.alternatives)
                for index in range(body.n)
            ]
            return await Answer(call, self._parts, model.info, choices, body.n).respond(body)

    async def _completion(self, request: web.Request) -> web.StreamResponse:
        call = request[CALL]
        async with self._intake.admitted(call, CompletionBody) as (body, model):
            prompts = [
                await asyncio.to_thread(
                    model.protocol.completion, text, body.sampling(), body.suffix
                )
                for text in body.prompt
            ]
            choices = [
                TextChoice(index, prompt, body.sampling(number), body.logprobs)
                for index, (prompt, number) in enumerate(product(prompts, range(body.n)))
            ]
            return await Answer(call, self._parts, model.info, choices, body.n).respond(body)

    async def _generate(self, request: web.Request) -> web.Response:
        call, started_at = request[CALL], time.monotonic()
        async with self._intake.admitted(call, GenerateBody) as (body, model):
            sampling = body.sampling()
            prompt = await asyncio.to_thread(model.protocol.completion, body.prompt, sampling)
            choice = TextChoice(0, prompt, sampling, None)
            await Answer(call, self._parts, model.info, [choice]).complete()
        stats = choice.stats
        timings = {
            "first_token_s": stats.first_token_s,
            "tokens_per_s": stats.tokens_per_s,
            "total_s": time.monotonic() - started_at,
        }
        return json_response(
            {
                "text": choice.text,
                "finish_reason": choice.finish_reason,
                "prompt_tokens": stats.prompt_tokens,
                "cached_tokens": stats.reused_tokens,
                "completion_tokens": stats.generated_tokens,
                "timings": timings,
            }
        )

    async def _apply_template(self, request: web.Request) -> web.Response:
        async with self._intake.admitted(request[CALL], ChatBody) as (body, model):
            text = await asyncio.to_thread(
                lambda: model.protocol.template_text(body.chat_request())
            )
        return json_response({"prompt": text})


def _model_entry(name: str, path: Path) -> Json:
    created = 0
    with suppress(OSError):
        created = int(path.stat().st_mtime)
    return {"id": name, "object": "model", "created": created, "owned_by": "antiphon"}
