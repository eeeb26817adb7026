"""What the reader remembers of the words that it has met."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Struct
from ..rules.types import Pattern

WORD_SLOT_BITS = 12
WORD_SLOTS = 4096


class KnownWord(Struct):
    letters: cython.ulonglong  # one in each byte
    pattern: Pattern


KnownWords = Annotated[list[KnownWord], WORD_SLOTS]
KnownWordRef = cython.pointer[KnownWord]
