"""The built-in tables. Syzygy's are the judge, read by the prober that test_tables.py holds to python-chess."""

import os
import random
from itertools import combinations_with_replacement

import pytest
from support import data

from coachwhip.engine import Engine, InvalidFenError, Limits, Position
from coachwhip.engine.core.rules.constants import QUEEN, ROOK
from coachwhip.engine.lookup.ranking import after_move, zeroes
from coachwhip.engine.lookup.small import BUILT_IN, SmallEndings, small_endings
from coachwhip.engine.lookup.tablebase import open_tablebase
from coachwhip.engine.lookup.tablemaker import TableMaker, file_of

POSITIONS = int(os.environ.get("COACHWHIP_SYZYGY_POSITIONS", 2000))
MATERIALS = [
    *"QRBNP",
    *map("".join, combinations_with_replacement("QRBNP", 2)),
    *(white + black.lower() for white, black in combinations_with_replacement("QRBNP", 2)),
]


@pytest.fixture(scope="module")
def syzygy():
    return open_tablebase(data("syzygy/3-4"))


def positions_of(men, count, squares=()):
    """For either colour and side to move. Given the squares of the men, only the kings are placed at random."""
    rng = random.Random(f"{men}{squares}")
    while count:
        cells, letters = ["1"] * 64, (men if squares else rng.choice([men, men.swapcase()])) + "Kk"
        free = rng.sample([at for at in range(64) if at not in squares], len(letters) - len(squares))
        for square, letter in zip([*squares, *free], letters, strict=True):
            cells[square ^ 56] = letter
        ranks = ["".join(cells[at : at + 8]) for at in range(0, 64, 8)]
        for gap in range(8, 1, -1):
            ranks = [rank.replace("1" * gap, str(gap)) for rank in ranks]
        try:
            yield Position(f"{'/'.join(ranks)} {rng.choice('wb')}")
        except InvalidFenError:
            continue
        count -= 1


def with_clock(position, clock):
    return Position(f"{position.fen().rsplit(maxsplit=2)[0]} {clock} 1")


def best_try(syzygy, position):
    """The move that keeps the result, and then puts off the next capture or pawn move the longest."""

    def worth(move):
        after = after_move(position, move)
        return -syzygy.probe_wdl(after), 0 if zeroes(position, move) else abs(
            small_endings().probe_dtz(after)
        )

    return max(position.legal_moves, key=worth)


def play_out(syzygy, position, plies=400):
    """The engine, with no files and hardly a search, has the side to move. Returns its scores."""
    engine, scores = Engine(hash_mb=1), []
    while plies > 0 and not (
        position.is_game_over() or position.is_repetition() or position.is_fifty_moves()
    ):
        line = engine.search(position, Limits(depth=1))
        scores.append(line.score)
        position.push(line.move)
        if position.legal_moves and not (position.is_repetition() or position.is_fifty_moves()):
            position.push(best_try(syzygy, position))
        plies -= 2
    return scores


@pytest.mark.parametrize("men", MATERIALS)
def test_each_material_has_the_values_of_the_public_tables(syzygy, men):
    """Syzygy rounds, so that its distance may be one short."""
    ours = small_endings()
    for number, position in enumerate(positions_of(men, POSITIONS // 5)):
        assert ours.probe_wdl(position) == syzygy.probe_wdl(position), position
        if number % 20 == 0:
            assert abs(ours.probe_dtz(position)) - abs(syzygy.probe_dtz(position)) in (0, 1), position


def test_en_passant_is_as_in_the_public_tables(syzygy):
    """Before a double step beside a pawn, and after it."""
    decided = 0
    for white, black in ((8, 25), (11, 28), (14, 29), (33, 48), (35, 52), (39, 54)):
        for position in positions_of("Pp", POSITIONS // 20, (white, black)):
            for after in (after_move(position, move) for move in position.legal_moves):
                if after.has_legal_en_passant():
                    for asked in (position, after):
                        assert small_endings().probe_wdl(asked) == syzygy.probe_wdl(asked), asked
                    without = Position(" ".join(after.fen().split()[:2]))
                    decided += syzygy.probe_wdl(after) != syzygy.probe_wdl(without)
    assert decided


@pytest.mark.parametrize("men", MATERIALS)
def test_each_material_is_won_on_the_last_ply_and_held_against_the_public_tables(syzygy, men):
    """The longest wins of a sample, with not a ply to spare on the clock."""
    ours, games = small_endings(), max(POSITIONS // 2000, 1)
    sample = [position for position in positions_of(men, 200 * games) if not position.is_game_over()]
    won = [position for position in sample if syzygy.probe_wdl(position) > 0]
    for start in sorted(won, key=ours.probe_dtz)[-games:]:
        position = with_clock(start, 100 - ours.probe_dtz(start))
        assert min(play_out(syzygy, position)) > 19_000, start
        assert position.is_checkmate() and position.turn != start.turn, start
    for start in [position for position in sample if not syzygy.probe_wdl(position)][-games:]:
        position = start.copy()
        assert set(play_out(syzygy, position, 20 * games)) == {0} and not syzygy.probe_wdl(position), start


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        # The longest that there are, as published.
        ("8/8/8/5k2/8/8/1Q6/K7 w", 10),
        ("7K/8/8/8/8/8/2k5/1R6 w", 16),
        ("8/8/8/8/7B/8/3k4/K2B4 w", 19),
        ("8/8/7N/8/8/8/8/K1k1B3 w", 33),
    ],
)
def test_a_bare_king_has_its_exact_mate_at_once_and_for_both_sides(fen, mate):
    position = Position(fen)
    line = Engine().search(position, Limits(clock=600))
    assert (line.mate, line.depth, len(line.moves)) == (mate, 1, 2 * mate - 1)
    assert Engine().search(after_move(position, line.move), Limits(depth=1)).mate == 1 - mate
    assert Engine().search(with_clock(position, 102 - 2 * mate), Limits(depth=3)).score == 1
    for move in line.moves:
        position.push(move)
    assert position.is_checkmate()


def test_the_maker_reproduces_the_file():
    maker = TableMaker()
    for men in ([2 * ROOK + 1], [3], [2 * QUEEN + 1, 2 * QUEEN]):
        table = file_of([(bytes(men), maker.table(bytes(men)))])[len(file_of([])) :]
        assert len(table) > 5000 and table in BUILT_IN.read_bytes()


def test_a_file_that_is_cut_off_is_refused(tmp_path):
    (tmp_path / "cut").write_bytes(BUILT_IN.read_bytes()[:-3])
    with pytest.raises(ValueError, match="install Coachwhip again"):
        SmallEndings(tmp_path / "cut")
    assert BUILT_IN.stat().st_size < 10_000_000
