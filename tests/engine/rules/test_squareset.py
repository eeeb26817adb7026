import copy
import operator
import pickle
import random
from collections.abc import Set

import chess
import pytest
from support import skip_for_want_of

from coachwhip.engine import BB_ALL, BB_RANK_1, E4, H8, ROOK, WHITE, Move, Position, SquareSet

RNG = random.Random(1)
MASKS = [0, BB_ALL, BB_RANK_1, 1, 1 << 63, *(RNG.getrandbits(64) for _ in range(5))]
PAIRS = [(a, b) for a in MASKS for b in MASKS]


@pytest.mark.parametrize("name", ["and_", "or_", "xor", "sub", "eq", "ne", "le", "lt", "ge", "gt"])
def test_an_operator_is_that_of_sets_whatever_stands_on_its_other_side(name):
    operate = getattr(operator, name)
    for a, b in PAIRS:
        one, other = set(chess.SquareSet(a)), set(chess.SquareSet(b))
        for left, right in [(SquareSet(a), given) for given in (SquareSet(b), b, other)] + [
            (a, SquareSet(b)),
            (one, SquareSet(b)),
        ]:
            result = operate(left, right)
            assert (set(result) if isinstance(result, SquareSet) else result) == operate(one, other)


def test_the_methods_are_those_of_python_chess():
    with_a_set = """isdisjoint issubset issuperset union intersection difference symmetric_difference update
        intersection_update difference_update symmetric_difference_update"""
    calls = [(name, mask) for name in with_a_set.split() for mask in MASKS]
    calls += [
        (name, n)
        for name in ["add", "discard", "remove", "__lshift__", "__rshift__", "__contains__"]
        for n in (0, 9, 63)
    ]
    calls += [
        (name,)
        for name in [
            "pop",
            "clear",
            "copy",
            "mirror",
            "tolist",
            "__invert__",
            "__len__",
            "__str__",
            "__index__",
        ]
    ]

    def outcome(squares, name, *arguments):
        try:
            result = getattr(squares, name)(*arguments)
        except KeyError:
            result = KeyError
        return getattr(result, "mask", result), list(squares), list(reversed(squares)), bool(squares)

    for mask in MASKS:
        for call in calls:
            assert outcome(SquareSet(mask), *call) == outcome(chess.SquareSet(mask), *call), call


def test_an_operator_in_place_leaves_the_old_set_alone():
    first = second = SquareSet([E4])
    second |= BB_RANK_1
    assert list(first) == [E4] and len(second) == 9


def test_it_is_a_set_that_copies_and_pickles():
    squares = SquareSet(~BB_RANK_1)
    assert isinstance(squares, Set) and len(squares) == 56 and squares << 64 == 0
    assert pickle.loads(pickle.dumps(squares)) == copy.copy(squares) == eval(repr(squares)) == squares
    assert (
        squares != "e4"
        and squares != {64}
        and not any(odd in squares for odd in (-1, 64, 1 << 70, "e4", None))
    )


@pytest.mark.parametrize(
    ("given", "error"),
    [([64], IndexError), ([-1], IndexError), ("e4", TypeError), (1.5, TypeError), (None, TypeError)],
)
def test_what_is_no_set_of_squares_is_refused(given, error):
    with pytest.raises(error):
        SquareSet(given)


def test_numpys_integers_and_strings_serve_as_pythons_do():
    try:
        import numpy
    except ImportError:
        skip_for_want_of("NumPy")
    corner = SquareSet([H8])
    assert SquareSet(numpy.uint64(1 << 63)) == SquareSet(numpy.array([63], numpy.int8)) == corner
    assert numpy.int64(63) in corner and numpy.uint64(1 << 63) == corner == numpy.uint64(BB_ALL) & corner
    position = Position(numpy.str_(chess.STARTING_FEN))
    assert position.pieces(numpy.int8(ROOK), numpy.bool_(WHITE)) == {0, 7} and position.attacks(
        numpy.int64(1)
    )
    assert position.push_san(numpy.str_("e4")) == Move.from_uci(numpy.str_("e2e4"))
