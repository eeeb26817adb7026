"""`SquareSet`: a bitboard that behaves as a set of squares."""

import operator
from collections.abc import Iterable, Iterator, MutableSet
from typing import Any, SupportsIndex

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, popcount
    from .attacks import BETWEEN, EVERYWHERE, bit, line_through, mirrored_ranks
    from .types import Bitboard

IntoSquareSet = SupportsIndex | Iterable[SupportsIndex]  # a bitboard, or squares


@cython.cfunc
@cython.inline
def check_square(square: cython.Py_ssize_t) -> object:
    if not 0 <= square < 64:
        raise IndexError(f"a square is a number from 0 to 63, not {square}")
    return None


@cython.final
@cython.cclass
class SquareIterator:
    left: Bitboard

    def __iter__(self) -> "SquareIterator":
        return self

    def __next__(self) -> int:
        if not self.left:
            raise StopIteration
        square = lowest_bit(self.left)
        self.left &= self.left - 1
        return square


@cython.freelist(8)
@cython.cclass
class SquareSet:
    """A set of squares, from a bitboard or from squares. It equals its bitboard, and iterates from a1 to h8.

    An operator takes either kind on its other side, and always makes a new set.
    """

    mask = cython.declare(Bitboard, visibility="public")
    __array_ufunc__ = None  # NumPy's integers then leave the operators to this class

    def __init__(self, squares: IntoSquareSet = 0) -> None:
        self.mask = as_square_set(squares).mask

    @staticmethod
    def from_square(square: cython.Py_ssize_t) -> "SquareSet":
        check_square(square)
        return square_set(bit(square))

    @staticmethod
    def ray(a: cython.Py_ssize_t, b: cython.Py_ssize_t) -> "SquareSet":
        """The whole rank, file or diagonal through both squares, or nothing."""
        check_square(a)
        check_square(b)
        return square_set(line_through(a, b))

    @staticmethod
    def between(a: cython.Py_ssize_t, b: cython.Py_ssize_t) -> "SquareSet":
        """The squares strictly between two that share a line."""
        check_square(a)
        check_square(b)
        return square_set(BETWEEN[a][b])

    def __contains__(self, square: Any) -> bool:
        try:
            at: cython.Py_ssize_t = square
        except (TypeError, OverflowError):
            return False
        return 0 <= at < 64 and self.mask & bit(at) != 0

    def __iter__(self) -> Iterator[int]:
        squares: SquareIterator = SquareIterator.__new__(SquareIterator)
        squares.left = self.mask
        return squares

    def __reversed__(self) -> Iterator[int]:
        return reversed(list(self))

    def __len__(self) -> int:
        return popcount(self.mask)

    def __index__(self) -> int:
        return self.mask

    def __int__(self) -> int:
        return self.mask

    def __eq__(self, other: Any) -> bool:
        try:
            return self.mask == as_square_set(other).mask
        except (TypeError, IndexError, OverflowError):
            return NotImplemented

    def __le__(self, other: IntoSquareSet) -> bool:
        return not self.mask & ~as_square_set(other).mask

    def __ge__(self, other: IntoSquareSet) -> bool:
        return not ~self.mask & as_square_set(other).mask

    def __lt__(self, other: IntoSquareSet) -> bool:
        return self <= other and self != other

    def __gt__(self, other: IntoSquareSet) -> bool:
        return self >= other and self != other

    def __and__(self, other: IntoSquareSet) -> "SquareSet":
        return square_set(self.mask & as_square_set(other).mask)

    def __or__(self, other: IntoSquareSet) -> "SquareSet":
        return square_set(self.mask | as_square_set(other).mask)

    def __xor__(self, other: IntoSquareSet) -> "SquareSet":
        return square_set(self.mask ^ as_square_set(other).mask)

    def __sub__(self, other: IntoSquareSet) -> "SquareSet":
        return square_set(self.mask & ~as_square_set(other).mask)

    def __rand__(self, other: IntoSquareSet) -> "SquareSet":
        return self & other

    def __ror__(self, other: IntoSquareSet) -> "SquareSet":
        return self | other

    def __rxor__(self, other: IntoSquareSet) -> "SquareSet":
        return self ^ other

    def __rsub__(self, other: IntoSquareSet) -> "SquareSet":
        return ~self & other

    def __invert__(self) -> "SquareSet":
        return square_set(~self.mask)

    def __lshift__(self, shift: cython.size_t) -> "SquareSet":
        return square_set(self.mask << shift if shift < 64 else 0)

    def __rshift__(self, shift: cython.size_t) -> "SquareSet":
        return square_set(self.mask >> shift if shift < 64 else 0)

    def isdisjoint(self, other: IntoSquareSet) -> bool:
        return not self & other

    def issubset(self, other: IntoSquareSet) -> bool:
        return self <= other

    def issuperset(self, other: IntoSquareSet) -> bool:
        return self >= other

    def union(self, other: IntoSquareSet) -> "SquareSet":
        return self | other

    def intersection(self, other: IntoSquareSet) -> "SquareSet":
        return self & other

    def difference(self, other: IntoSquareSet) -> "SquareSet":
        return self - other

    def symmetric_difference(self, other: IntoSquareSet) -> "SquareSet":
        return self ^ other

    def copy(self) -> "SquareSet":
        return square_set(self.mask)

    def mirror(self) -> "SquareSet":
        """With rank 8 for rank 1."""
        return square_set(mirrored_ranks(self.mask))

    def tolist(self) -> list[bool]:
        """Whether each square is in the set, from a1 to h8."""
        return [self.mask & bit(square) != 0 for square in range(64)]

    def add(self, square: cython.Py_ssize_t) -> None:
        check_square(square)
        self.mask |= bit(square)

    def discard(self, square: cython.Py_ssize_t) -> None:
        check_square(square)
        self.mask &= ~bit(square)

    def remove(self, square: SupportsIndex) -> None:
        if square not in self:
            raise KeyError(square)
        self.discard(operator.index(square))

    def pop(self) -> int:
        """Removes and returns the lowest square."""
        if not self.mask:
            raise KeyError("the set of squares is empty")
        square = lowest_bit(self.mask)
        self.mask ^= bit(square)
        return square

    def clear(self) -> None:
        self.mask = 0

    def update(self, *others: IntoSquareSet) -> None:
        for other in others:
            self.mask |= as_square_set(other).mask

    def intersection_update(self, *others: IntoSquareSet) -> None:
        for other in others:
            self.mask &= as_square_set(other).mask

    def difference_update(self, other: IntoSquareSet) -> None:
        self.mask &= ~as_square_set(other).mask

    def symmetric_difference_update(self, other: IntoSquareSet) -> None:
        self.mask ^= as_square_set(other).mask

    def __str__(self) -> str:
        return as_grid(["1" if present else "." for present in self.tolist()])

    def __repr__(self) -> str:
        return f"SquareSet({list(self)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.mask,)


MutableSet.register(SquareSet)


def as_grid(cells: list[str]) -> str:
    """The 64 cells, given from a1 to h8, as White sees the board."""
    return "\n".join([" ".join(cells[start : start + 8]) for start in range(56, -8, -8)])


@cython.cfunc
def square_set(mask: Bitboard) -> SquareSet:
    made: SquareSet = SquareSet.__new__(SquareSet)
    made.mask = mask
    return made


@cython.cfunc
def as_square_set(squares: Any) -> SquareSet:
    """A negative bitboard, such as `~BB_RANK_1`, is cut to its 64 bits."""
    if isinstance(squares, SquareSet):
        return cython.cast(SquareSet, squares)
    if isinstance(squares, int) or not hasattr(squares, "__iter__"):
        return square_set(operator.index(squares) & EVERYWHERE)
    mask: Bitboard = 0
    square: cython.Py_ssize_t
    for square in squares:
        check_square(square)
        mask |= bit(square)
    return square_set(mask)
