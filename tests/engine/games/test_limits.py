"""Each limit is exact, and what is below it is read whole."""

import io
import itertools
import tracemalloc

import pytest

from coachwhip.engine import read_pgn
from coachwhip.engine.games import cursor, movetext
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.runtime.files import MAX_LINE


def games(text):
    return list(read_pgn(io.StringIO(text)))


def test_the_longest_game():
    def text(length):
        return f"1. d4 *\n\n\n1. e4 {{{'x' * (length - 12)}}} 1-0\n\n\n1. c4 *"

    assert [game.plies for game in games(text(cursor.MAX_GAME))] == [1, 1, 1]
    with pytest.raises(ValueError, match=":4: the game is longer"):
        games(text(cursor.MAX_GAME + 1))


def test_an_endless_game_is_refused():
    class Endless:
        pieces = itertools.chain(["1. e4 {"], itertools.repeat("x" * 65536))

        def read(self, size):
            return next(self.pieces)

    with pytest.raises(ValueError, match="the game is longer"):
        next(read_pgn(Endless()))


@pytest.mark.parametrize(
    ("limit", "text", "words"),
    [
        (
            movetext.MAX_PLIES,
            lambda n: " ".join(itertools.islice(itertools.cycle(["Nf3", "Nf6", "Ng1", "Ng8"]), n)),
            "half-moves",
        ),
        (movetext.MAX_NESTING, lambda n: "1. e4" + " (1. d4" * n + ")" * n, "nested"),
        (cursor.REACH, lambda n: f'[Event "{"x" * (n - 10)}"]\n1. e4', "tag is longer"),
    ],
)
def test_the_limits_within_a_game(limit, text, words):
    within, beyond, after = games(f"{text(limit)} *\n\n{text(limit + 1)} *\n\n1. d4 *")
    assert within.illegal is None and words in beyond.illegal.message and after.san_moves() == ["d4"]


def test_the_longest_line_of_epd():
    line = "4k3/8/8/8/8/8/8/R3K3 w - - c0 ".ljust(MAX_LINE, "x")
    assert len(list(read_epd(io.StringIO(f"{line}\n{line}")))) == 2
    with pytest.raises(ValueError, match=":2: the line is longer"):
        list(read_epd(io.StringIO(f"{line}\n{line}x\n")))


@pytest.mark.parametrize("between", [" ", "\n\n"])
def test_memory_is_that_of_one_game(between):
    file = io.StringIO(f'[Event "x"]{between}1. e4 {{{"x" * 3000}}} 1-0{between}' * 1500)
    tracemalloc.start()
    try:
        assert sum(game.plies for game in read_pgn(file)) == 1500
        assert tracemalloc.get_traced_memory()[1] < 2_000_000  # of 4.5 MB
    finally:
        tracemalloc.stop()
