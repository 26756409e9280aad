"""Carrying out an order, for the window's queue and the commands alike."""

from pathlib import Path

from antiphon.core.progress import Watch
from antiphon.library.header import check_chat_model
from antiphon.library.hub.download import download, from_repository
from antiphon.library.hub.offers import chosen, offers_in, recommended
from antiphon.library.hub.records import Repository
from antiphon.library.hub.reference import Reference
from antiphon.library.importer import import_model, import_repository
from antiphon.library.orders import Order, Task, claimed
from antiphon.library.room import memory_with_gpus
from antiphon.library.shrinking import quantize_model


def fulfil(order: Order, models: Path, watch: Watch) -> Path:
    """Blocks, and gives the file to load. Raises AntiphonError or WorkCancelled."""
    match order.task:
        case Task.IMPORT:
            return import_model(order.source, order.choice, models, watch)
        case Task.QUANTIZE:
            return quantize_model(Path(order.source), order.choice, models, watch)
        case Task.PULL:
            return _pull(order, models, watch)


def _pull(order: Order, models: Path, watch: Watch) -> Path:
    def fetch(repository: Repository) -> Path:
        offers = offers_in(repository)
        offer = (
            chosen(offers, order.choice)
            if order.choice
            else recommended(offers, memory_with_gpus())
        )
        if not offer.parts:
            return import_repository(repository, offer.quant, models, held, watch)
        targets = {part: models / repository.name / part.path for part in offer.parts}
        model = targets[offer.parts[0]]
        if offer.projector:
            targets[offer.projector] = model.with_name(offer.projector.name)
        download(repository, targets, held, watch)
        return model

    with claimed(order, models) as held:
        model = from_repository(Reference(order.source, order.revision), fetch, watch)
    check_chat_model(model)
    return model
