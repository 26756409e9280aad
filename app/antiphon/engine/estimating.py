"""Settles what the load options leave open, by dry runs. Blocking, and it trusts the file."""

from dataclasses import replace
from pathlib import Path

from antiphon.core.errors import Problem
from antiphon.core.memory import Allocation, Placement
from antiphon.core.model import LoadOptions
from antiphon.engine.sizing import DEFAULT_CELLS, Estimate, Machine, choose_cells, choose_sequences
from antiphon.llama.binding import BACKENDS
from antiphon.llama.cores import default_threads
from antiphon.llama.dry_run import DryModel
from antiphon.llama.offload import layers_that_fit, room_on


def estimate(
    path: Path, options: LoadOptions, machine: Machine, projector: Path | None = None
) -> Estimate:
    projector_bytes = projector.stat().st_size if projector else 0
    room = 0 if options.gpu_layers == 0 else room_on(machine.gpus)
    with DryModel(path, 0, options.adapters) as model:
        cells, sequences = _pool_for(model, options, machine, projector_bytes, room)
        allocation, layers = model.allocation(cells, sequences, options), model.layers
    gpu_layers = min(options.gpu_layers or 0, layers) if machine.gpus else 0
    if options.gpu_layers is None:
        room -= projector_bytes
        gpu_layers = layers_that_fit(path, layers, cells, sequences, options, room)
    if gpu_layers:
        with DryModel(path, gpu_layers, options.adapters) as model:
            allocation = model.allocation(cells, sequences, options)
    return Estimate(
        cells,
        sequences,
        options.threads or default_threads(),
        placement_of(gpu_layers, layers, options, machine),
        with_projector(allocation, projector_bytes),
        machine,
    )


def with_projector(allocation: Allocation, size: int) -> Allocation:
    """It goes to the GPU if any of the model does."""
    if allocation.vram.weights:
        return replace(allocation, vram=replace(allocation.vram, projector=size))
    return replace(allocation, ram=replace(allocation.ram, projector=size))


def placement_of(gpu_layers: int, layers: int, options: LoadOptions, machine: Machine) -> Placement:
    reason = None
    if not machine.gpus:
        reason = BACKENDS.why_no_gpu
    elif gpu_layers < layers:
        values: dict[str, str | int] = {
            "count": gpu_layers,
            "layers": layers,
            "gpu": machine.gpus[0].description,
        }
        reason = (
            Problem("{count} of {layers} layers fit in the free memory of {gpu}.", values=values)
            if options.gpu_layers is None
            else Problem("The load options put {count} of {layers} layers on {gpu}.", values=values)
        )
    return Placement(gpu_layers, layers, machine.gpus[0].backend if gpu_layers else "CPU", reason)


def _pool_for(
    model: DryModel, options: LoadOptions, machine: Machine, projector_bytes: int, gpu_room: int
) -> tuple[int, int]:
    sizes = model.cache_sizes(options)
    sequences = choose_sequences(options, sizes, model.window, machine)
    if options.pool_cells:
        return options.pool_cells, sequences
    small, large = (model.allocation(cells, sequences, options).ram for cells in DEFAULT_CELLS)
    # Compute buffers grow with the pool too: without flash attention, faster than the KV.
    growth = (large.total - small.total) // (DEFAULT_CELLS[1] - DEFAULT_CELLS[0])
    other_bytes = small.total - DEFAULT_CELLS[0] * growth + projector_bytes
    sizes = replace(sizes, bytes_per_cell=growth)
    # Room for two whole chats, if there can be two.
    useful = min(2, sequences) * model.trained_tokens
    cells = choose_cells(options, sizes, useful, other_bytes, machine, gpu_room)
    return cells, sequences
