"""Random bits from a counter."""

import cython


@cython.cfunc
@cython.nogil
@cython.inline
def scramble(seed: cython.ulonglong) -> cython.ulonglong:
    """The output function of SplitMix64: neighbouring seeds give unrelated results."""
    seed *= cython.cast(cython.ulonglong, 0x9E3779B97F4A7C15)
    seed = (seed ^ seed >> 30) * cython.cast(cython.ulonglong, 0xBF58476D1CE4E5B9)
    seed = (seed ^ seed >> 27) * cython.cast(cython.ulonglong, 0x94D049BB133111EB)
    return seed ^ seed >> 31
