"""What comes before any work for a model: a place in the queue, a checked body, the model."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from antiphon.api.body import parse_body, read_body
from antiphon.api.call import Call
from antiphon.api.fields import Sampled
from antiphon.api.guard import printable
from antiphon.api.refusals import Refusal
from antiphon.core.errors import AntiphonError, Problem, WorkCancelled
from antiphon.services.api_models import ApiModels

if TYPE_CHECKING:
    from antiphon.engine.loading import OpenModel

MOST_QUEUED = 256

T = TypeVar("T", bound=Sampled)


class Intake:
    def __init__(self, models: ApiModels) -> None:
        self._models = models
        # Replies that are being prepared, wait or run.
        self.queued = 0

    @asynccontextmanager
    async def admitted(self, call: Call, fields: type[T]) -> AsyncIterator[tuple[T, "OpenModel"]]:
        with self._places(1):
            body = parse_body(await read_body(call.request), fields)
            with self._places(body.replies - 1):
                path = await self.path_of(body.model)
                call.record.model = self._models.name_of(path)
                async with AsyncExitStack() as held:
                    yield body, await self._open(path, held)

    async def path_of(self, name: str | None) -> Path:
        if path := await self._models.find(name):
            return path
        if not name:
            problem = Problem("No model is named, and none is in use.", "/v1/models lists them.")
            raise Refusal(400, "model_required", problem, "model")
        problem = Problem(
            "The library has no model named {name}.",
            "/v1/models lists them.",
            values={"name": printable(name)},
        )
        raise Refusal(404, "model_not_found", problem, "model")

    async def _open(self, path: Path, held: AsyncExitStack) -> "OpenModel":
        try:
            return await held.enter_async_context(self._models.holding(path))
        except AntiphonError as error:
            problem = error.problem
        except WorkCancelled:
            problem = Problem("Loading the model was cancelled.", "Try again.")
        raise Refusal(503, "model_not_loaded", problem, "model")

    @contextmanager
    def _places(self, count: int) -> Iterator[None]:
        if self.queued + count > MOST_QUEUED:
            problem = Problem(
                "The queue would be over its limit of {limit} replies.",
                "Send fewer at once.",
                values={"limit": MOST_QUEUED},
            )
            raise Refusal(429, "queue_full", problem)
        self.queued += count
        try:
            yield
        finally:
            self.queued -= count
