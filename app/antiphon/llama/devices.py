"""The devices that llama.cpp can compute on. Any thread may ask, though not the window's."""

import ctypes
import platform
from typing import Any

from antiphon.core.memory import Device, DeviceKind
from antiphon.llama.backends import ggml, ggml_base
from antiphon.llama.binding import BACKENDS
from antiphon.llama.gpu_load import utilisation
from antiphon.llama.limits import ram_now

_KINDS = {0: DeviceKind.CPU, 1: DeviceKind.GPU, 2: DeviceKind.INTEGRATED}
_POINTER = ctypes.c_void_p


class _Properties(ctypes.Structure):
    """ggml_backend_dev_props."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("description", ctypes.c_char_p),
        ("free", ctypes.c_size_t),
        ("total", ctypes.c_size_t),
        ("type", ctypes.c_int),
        ("bus_id", ctypes.c_char_p),
        ("capabilities", ctypes.c_bool * 8),
    )


_count = ctypes.CFUNCTYPE(ctypes.c_size_t)(("ggml_backend_dev_count", ggml))
_device_at = ctypes.CFUNCTYPE(_POINTER, ctypes.c_size_t)(("ggml_backend_dev_get", ggml))
_describe = ctypes.CFUNCTYPE(None, _POINTER, _POINTER)(("ggml_backend_dev_get_props", ggml_base))
_backend_of = ctypes.CFUNCTYPE(_POINTER, _POINTER)(("ggml_backend_dev_backend_reg", ggml_base))
_name_of = ctypes.CFUNCTYPE(ctypes.c_char_p, _POINTER)(("ggml_backend_reg_name", ggml_base))


def devices() -> tuple[Device, ...]:
    found = (_read(_device_at(number)) for number in range(_count()))
    return tuple(device for device in found if device)


def usable_gpus() -> tuple[Device, ...]:
    """As llama.cpp chooses: integrated ones only where there is no other."""
    found = () if BACKENDS.why_no_gpu else devices()
    return tuple(device for device in found if device.kind is DeviceKind.GPU) or tuple(
        device for device in found if device.kind is DeviceKind.INTEGRATED
    )


def _read(pointer: Any) -> Device | None:
    told = _Properties()
    _describe(pointer, ctypes.byref(told))
    if (kind := _KINDS.get(told.type)) is None:
        return None
    backend = _name_of(_backend_of(pointer)).decode().replace("MTL", "Metal")
    if backend == "Metal" and platform.machine() == "arm64":
        kind = DeviceKind.INTEGRATED
    # Outside Windows, ggml reports all RAM as free.
    total, free = ram_now() if kind is DeviceKind.CPU else (told.total, told.free)
    return Device(
        name=told.name.decode(errors="replace"),
        description=told.description.decode(errors="replace").strip(),
        backend=backend,
        kind=kind,
        free_bytes=free if total else None,
        total_bytes=total or None,
        utilisation=utilisation(told.bus_id.decode()) if told.bus_id else None,
    )
