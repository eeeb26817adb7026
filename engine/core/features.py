"""What the processor can do."""

import cython

if not cython.compiled:
    from .intrinsics import cpu_vector_level


def supported_builds() -> list[str]:
    """The fastest first."""
    return ["avx512", "v3", "portable"][2 - cpu_vector_level() :]
