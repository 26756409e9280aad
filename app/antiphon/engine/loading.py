"""From a checked model file to a context that the engine can take. Blocking."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from antiphon.core.files import file_identity
from antiphon.core.model import LoadOptions, ModelInfo
from antiphon.core.progress import Stage, Watch
from antiphon.core.request import Conversation, Prompt
from antiphon.core.sampling import USUAL_SAMPLING, Sampling, in_range
from antiphon.engine import sizing
from antiphon.engine.commands import AddModel
from antiphon.engine.encoding import Encoder
from antiphon.engine.grammar.settings import check_sampler
from antiphon.engine.prompts import PromptWriter
from antiphon.engine.protocol.writer import ProtocolWriter
from antiphon.engine.sight import Sight
from antiphon.engine.templates import ChatTemplate
from antiphon.llama.binding import VERSION
from antiphon.llama.context import BATCH_TOKENS, SMALLEST_POOL, Context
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

    def close(self) -> None:
        self._template.close()
        if self._sight:
            self._sight.close()
        self._model.close()


def open_model(
    path: Path, options: LoadOptions, watch: Watch, projector: Path | None = None
) -> OpenModel:
    with ExitStack() as on_failure:
        identity = file_identity(path)
        model = on_failure.enter_context(Model(path, options.gpu_layers, watch))
        watch.report(Stage.LOADING)
        machine, threads = sizing.Machine.now(), sizing.choose_threads(options)
        if sight := _sight(projector, model, threads):
            on_failure.callback(sight.close)
        context = on_failure.enter_context(_new_context(model, options, machine, threads))
        watch.check()
        vocabulary = model.vocabulary
        source = model.chat_template if options.chat_template is None else options.chat_template
        template = ChatTemplate(source, vocabulary.bos_text, vocabulary.eos_text)
        on_failure.callback(template.close)
        info = ModelInfo(
            path=path,
            name=model.metadata("general.name") or path.stem,
            architecture=model.metadata("general.architecture"),
            parameters=model.parameters,
            weights_bytes=model.weights_bytes,
            trained_tokens=model.trained_tokens,
            tokenizer_id=vocabulary.identity,
            shape=context.shape,
            threads=threads,
            gpu_layers=model.gpu_layers,
            sampling=_sampling_in(model).over(USUAL_SAMPLING),
            can_switch_thinking=template.can_switch_thinking,
            projector=sight.path if sight else None,
        )
        # All that a saved state depends on. Pool size and ID count are no part of it.
        identity += f" {sight.identity}" if sight else ""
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


def _sight(path: Path | None, model: Model, threads: int) -> Sight | None:
    if path is None:
        return None
    from antiphon.llama.projector import Projector

    projector = Projector(path, model, threads)
    if projector.sees:
        return Sight(projector, BATCH_TOKENS)
    projector.close()
    return None


def _new_context(
    model: Model, options: LoadOptions, machine: sizing.Machine, threads: int
) -> Context:
    with Context(model, SMALLEST_POOL, 1, threads) as probe:
        sizes = probe.sizes
    sequences = sizing.choose_sequences(options, sizes, model.window, machine)
    cells = sizing.choose_cells(options, sizes, model.trained_tokens, model.weights_bytes, machine)
    if not model.gpu_layers:
        sizing.check_it_fits(sizes.total_bytes(cells, sequences, model.window), cells, machine)
    return Context(model, cells, sequences, threads, options.past_trained_length)


def _sampling_in(model: Model) -> Sampling:
    values: dict[str, Any] = {}
    for name, (key, kind) in _SAMPLING_KEYS.items():
        with suppress(ValueError):
            if in_range(name, value := kind(model.metadata(f"general.sampling.{key}"))):
                values[name] = value
    return Sampling(**values)
