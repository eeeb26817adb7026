"""What the declarations of the core mean to a type checker. build/declarations.py gives their C meaning."""

from typing import Self, TypeAlias, TypeVar

_T = TypeVar("_T")

Span: TypeAlias = list[_T]


class Struct:
    """A C struct, or a pointer to one: `frame[1]` is its neighbour and `a[0] = b[0]` copies it."""

    def __getitem__(self, index: int) -> Self:
        raise NotImplementedError

    def __setitem__(self, index: int, value: Self) -> None:
        raise NotImplementedError
