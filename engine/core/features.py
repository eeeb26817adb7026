"""What the processor can do."""

import cython

if not cython.compiled:
    from .intrinsics import cpu_has_v3


def runs_v3() -> bool:
    return cpu_has_v3() != 0
