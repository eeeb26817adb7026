"""The words that the reader remembers, and room for the letters of captured pieces."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Struct
from ..rules.types import Pattern

WORD_SLOT_BITS = 12
WORD_SLOTS = 4096
NAME_SLOTS = 509


class KnownWord(Struct):
    letters: cython.ulonglong  # one in each byte
    pattern: Pattern


KnownWords = Annotated[list[KnownWord], WORD_SLOTS]
KnownWordRef = cython.pointer[KnownWord]
LostLetters = Annotated[list[cython.char], 64]
