"""Room for a sequence's saved state, which can be gigabytes."""


def blank_buffer(size: int) -> memoryview:
    """A bytearray would be zeroed while holding the GIL, and freeze the window meanwhile."""
    import numpy as np

    return np.empty(size, np.uint8).data
