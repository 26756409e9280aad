"""From a checked model file to a context that the engine can take. Blocking."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from antiphon.core.files import file_identity
from antiphon.core.memory import Allocation
from antiphon.core.model import LoadOptions, ModelInfo
from antiphon.core.progress import Stage, Watch
from antiphon.core.request import Conversation, Prompt
from antiphon.core.sampling import USUAL_SAMPLING, Sampling, in_range
from antiphon.engine import sizing
from antiphon.engine.commands import AddModel
from antiphon.engine.encoding import Encoder
from antiphon.engine.estimating import estimate, placement_of, with_projector
from antiphon.engine.grammar.settings import check_sampler
from antiphon.engine.prompts import PromptWriter
from antiphon.engine.protocol.writer import ProtocolWriter
from antiphon.engine.sight import Sight
from antiphon.engine.templates import ChatTemplate
from antiphon.llama.binding import VERSION
from antiphon.llama.context import Context
from antiphon.llama.context_setup import BATCH_TOKENS
from antiphon.llama.model import Model

_SAMPLING_KEYS: dict[str, tuple[str, type]] = {
    "temperature": ("temp", float),
    "top_k": ("top_k", int),
    "top_p": ("top_p", float),
    "min_p": ("min_p", float),
    "repeat_penalty": ("penalty_repeat", float),
    "penalty_window": ("penalty_last_n", int),
}


@dataclass(frozen=True, slots=True)
class OpenModel:
    """Owns the weights, projector and template. The context goes to the engine, in `handover`."""

    info: ModelInfo
    options: LoadOptions
    prompts: PromptWriter
    protocol: ProtocolWriter
    handover: AddModel
    _model: Model
    _template: ChatTemplate
    _sight: Sight | None

    def prepare(self, conversation: Conversation) -> Prompt:
        """Also makes a sampler, so that bad settings are refused before anything is saved."""
        prompt = self.prompts.prepare(conversation)
        check_sampler(self._model, conversation.settings.sampling.over(self.info.sampling), prompt)
        return prompt

    def check_files(self) -> None:
        self._model.files.check_unchanged()

    def close(self) -> None:
        self._template.close()
        if self._sight:
            self._sight.close()
        self._model.close()


def open_model(
    path: Path,
    options: LoadOptions,
    watch: Watch,
    projector: Path | None = None,
    beside: Collection[Allocation] = (),
) -> OpenModel:
    with ExitStack() as on_failure:
        identity = file_identity(path)
        machine = sizing.Machine.now().beside(beside)
        plan = estimate(path, options, machine, projector)
        sizing.check_it_fits(plan, options)
        model = on_failure.enter_context(
            Model(path, plan.placement.gpu_layers, watch, options.load_mode, options.adapters)
        )
        watch.report(Stage.LOADING)
        if sight := _sight(projector, model, plan.threads):
            on_failure.callback(sight.close)
        # The vocabulary is read, and the template's process starts, while the pool is allocated.
        with ThreadPoolExecutor(1, "template") as beside_it:
            starting = beside_it.submit(_started_template, model, options, on_failure)
            context = on_failure.enter_context(
                Context(model, plan.cells, plan.sequences, plan.threads, options)
            )
        vocabulary, template = model.vocabulary, starting.result()
        watch.check()
        info = ModelInfo(
            path=path,
            name=model.metadata("general.name") or path.stem,
            architecture=model.metadata("general.architecture"),
            parameters=model.parameters,
            weights_bytes=model.weights_bytes,
            trained_tokens=model.trained_tokens,
            tokenizer_id=vocabulary.identity,
            shape=context.shape,
            threads=plan.threads,
            sampling=_sampling_in(model).over(USUAL_SAMPLING),
            can_switch_thinking=template.can_switch_thinking,
            projector=sight.path if sight else None,
            allocation=with_projector(
                context.allocation, sight.path.stat().st_size if sight else 0
            ),
            placement=placement_of(model.gpu_layers, model.layers, options, machine),
        )
        # All that a saved state depends on. Pool size and ID count are no part of it.
        identity += f" {sight.identity}" if sight else ""
        identity += "".join(
            f" {file_identity(each.path)}*{each.scale}" for each in options.adapters
        )
        fingerprint = xxhash.xxh3_64_hexdigest(f"{identity} {VERSION} {context.layout}".encode())
        encoder = Encoder(vocabulary, template, info.name, sight)
        prompts = PromptWriter(model, encoder, context.shape, options.past_trained_length)
        opened = OpenModel(
            info,
            options,
            prompts,
            ProtocolWriter(model, prompts.encoder, info),
            AddModel(path, context, fingerprint, machine.state_budget_bytes),
            model,
            template,
            sight,
        )
        watch.check()
        on_failure.pop_all()
    return opened


def _started_template(model: Model, options: LoadOptions, on_failure: ExitStack) -> ChatTemplate:
    source = model.chat_template if options.chat_template is None else options.chat_template
    template = ChatTemplate(source, model.vocabulary.bos_text, model.vocabulary.eos_text)
    on_failure.callback(template.close)
    _ = template.can_switch_thinking
    return template


def _sight(path: Path | None, model: Model, threads: int) -> Sight | None:
    if path is None:
        return None
    from antiphon.llama.projector import Projector

    projector = Projector(path, model, threads)
    if projector.sees:
        return Sight(projector, BATCH_TOKENS)
    projector.close()
    return None


def _sampling_in(model: Model) -> Sampling:
    values: dict[str, Any] = {}
    for name, (key, kind) in _SAMPLING_KEYS.items():
        with suppress(ValueError):
            if in_range(name, value := kind(model.metadata(f"general.sampling.{key}"))):
                values[name] = value
    return Sampling(**values)
