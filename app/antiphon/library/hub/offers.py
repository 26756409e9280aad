"""The models that a repository offers, and which of them suits this computer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from antiphon.core.errors import AntiphonError
from antiphon.library import file_names
from antiphon.library.hub.records import RemoteFile, Repository
from antiphon.library.room import Room, room_for
from antiphon.llama.quantize import BITS_PER_WEIGHT

# Q4_K_M loses little, and replies come faster the smaller the weights are.
_PREFERRED = ("Q4_K_M", "Q4_K_XL", "MXFP4", "MXFP4_MOE", "Q4_K_S", "IQ4_XS", "Q4_0", "Q5_K_M")
_UNQUANTIZED = ("F16", "BF16", "F32", "FP16", "FP32")
# Small models suffer most from quantizing, and are quick anyway.
_SMALL_Q8_BYTES = 1_500_000_000
_NOT_MODELS = ("imatrix", "mtp-")


@dataclass(frozen=True, slots=True)
class Offer:
    name: str
    quant: str
    # On disk afterwards, with the projector.
    size_bytes: int
    # Empty if the model is to be converted from safetensors.
    parts: tuple[RemoteFile, ...] = ()
    projector: RemoteFile | None = None

    @property
    def choice(self) -> str:
        return self.parts[0].path if self.parts else self.quant


def offers_in(repository: Repository) -> list[Offer]:
    """The smallest first. Raises AntiphonError if there is none."""
    if not (offers := list(_ready_made(repository)) or list(_conversions(repository))):
        raise AntiphonError(
            "{name} holds neither a whole GGUF model nor safetensors to convert.",
            "Search for the model's name to find a repository with GGUF files.",
            name=repository.name,
        )
    return sorted(offers, key=lambda offer: offer.size_bytes)


def recommended(offers: Sequence[Offer], memory_bytes: int) -> Offer:
    """`offers` has the smallest first."""
    fitting = [offer for offer in offers if room_for(offer.size_bytes, memory_bytes) == Room.FITS]
    by_quant = {offer.quant.removeprefix("UD-"): offer for offer in reversed(fitting)}
    if (q8 := by_quant.get("Q8_0")) and q8.size_bytes < _SMALL_Q8_BYTES:
        return q8
    preferred = [by_quant[quant] for quant in _PREFERRED if quant in by_quant]
    quantized = [offer for offer in reversed(fitting) if offer.quant not in _UNQUANTIZED]
    return (preferred or quantized or offers)[0]


def chosen(offers: Sequence[Offer], choice: str) -> Offer:
    wanted = choice.upper()
    matches = (
        [offer for offer in offers if any(choice in (f.path, f.name) for f in offer.parts)]
        or [offer for offer in offers if offer.quant == wanted]
        or [offer for offer in offers if offer.quant == f"UD-{wanted}"]
    )
    if len(matches) == 1:
        return matches[0]
    quants = [offer.quant for offer in offers]
    distinct = all(quants) and len(set(quants)) == len(quants)
    raise AntiphonError(
        "“{choice}” does not name one model in this repository.",
        "Choose one of {choices}.",
        choice=choice,
        choices=", ".join(quants if distinct else (each.choice for each in matches or offers)),
    )


def _ready_made(repository: Repository) -> Iterator[Offer]:
    ggufs = {file.path: file for file in repository.files if file_names.is_gguf(file.name)}
    projectors = {f.name: f for f in ggufs.values() if file_names.names_projector(f.name)}
    for path, file in ggufs.items():
        name = file_names.model_name(file.name)
        is_other = name.lower().startswith(_NOT_MODELS) or name.lower().endswith(_NOT_MODELS)
        if is_other or file.name in projectors or path != file_names.first_part(path):
            continue
        paths = file_names.part_names(path)
        if all(part in ggufs for part in paths):
            namesake = file_names.namesake_projector(file.name, projectors)
            projector = projectors.get(namesake or file_names.best_projector(projectors) or "")
            parts = tuple(ggufs[part] for part in paths)
            size = sum(each.size_bytes for each in (*parts, projector) if each)
            yield Offer(name, file_names.quant_in(path), size, parts, projector)


def _conversions(repository: Repository) -> Iterator[Offer]:
    """Sizes assume 16-bit weights, which nearly every checkpoint has."""
    weights = [file for file in repository.files if file.path.startswith("model")]
    if size := sum(file.size_bytes for file in weights if file.path.endswith(".safetensors")):
        for quant, bits in {"F16": 16, **BITS_PER_WEIGHT}.items():
            name = f"{repository.name.partition('/')[2]}-{quant}"
            yield Offer(name, quant, round(size * bits / 16))
