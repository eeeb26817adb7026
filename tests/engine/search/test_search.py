import random
import subprocess
import sys
import threading

import chess
import pytest
from support import KIWIPETE, PATIENCE, STORED, TRICKY, data, random_boards

from coachwhip.engine import Engine, Limits, Move, Position, Stop
from coachwhip.engine.search.handicap import MAX_ELO, MIN_ELO, handicap
from coachwhip.engine.search.limits import budget
from coachwhip.engine.search.scale import win_draw_loss

QUEENS = "knqqqqqq/nnqqqqqq/qqqqqqqq/qqqqqqqq/QQQQQQQQ/QQQQQQQQ/QQQQQQNN/QQQQQQNK w"


def played(fen, line):
    board = chess.Board(fen)
    for move in line.moves:
        board.push_uci(str(move))
    return board


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w", 1),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w", 2),  # by zugzwang
        ("kbK5/pp6/RP6/8/8/8/8/8 b", -1),
        ("r6k/6pp/7N/8/8/1Q6/8/6K1 w", 2),
        ("r6k/6pp/8/6N1/8/1Q6/8/6K1 w", 4),
        ("8/8/8/8/8/2k5/7r/K7 b", 2),
    ],
)
def test_a_mate_has_its_true_distance_and_a_line_that_ends_in_it(fen, mate):
    line = Engine().search(Position(fen), Limits(depth=26))
    assert line.mate == mate and played(fen, line).is_checkmate()
    assert len(line.moves) == (2 * mate - 1 if mate > 0 else -2 * mate)


@pytest.mark.parametrize("men", ["1Q6/8", "R7/8", "1BB5/8", "1B6/N7", "2B5/N7"])
def test_it_mates_the_bare_king(men):
    position, engine = Position(f"8/8/8/3k4/8/K7/{men} w"), Engine()
    while not (position.is_game_over() or position.is_repetition() or position.is_fifty_moves()):
        position.push(engine.search(position, Limits(nodes=120_000 if position.turn else 20_000)).move)
    assert position.is_checkmate()


def test_go_mate_sees_through_a_zugzwang_at_once():
    line = Engine().search(Position("kbK5/pp6/1P6/8/8/8/8/R7 w"), Limits(mate=2))
    assert (str(line.move), line.mate) == ("a1a6", 2) and line.depth < 12


def test_a_lost_side_finds_the_perpetual_check():
    line = Engine().search(Position("6k1/6p1/8/7Q/8/8/rr3PPP/1q3BK1 w"), Limits(depth=10))
    assert line.score == 0


@pytest.mark.parametrize("threads", [1, 4])
def test_every_reported_line_is_legal_even_with_a_crowded_table(threads):
    engine = Engine(hash_mb=1, threads=threads)
    for board in list(map(chess.Board.copy, random_boards(4, 7)))[::12]:
        heard = []
        best = engine.search(Position(board.fen()), Limits(nodes=20_000), on_lines=heard.extend)
        assert heard[-1] == best and bool(best.moves) == any(board.legal_moves)
        for line in heard:
            played(board.fen(), line)


def test_a_node_limit_is_kept_and_clearing_makes_searches_repeat():
    engine, position = Engine(), Position(KIWIPETE)
    first = engine.search(position, Limits(nodes=30_000))
    engine.clear()
    again = engine.search(position, Limits(nodes=30_000))
    assert (first.moves, first.score, first.nodes) == (again.moves, again.score, 30_000)


def test_every_node_limit_is_exact():
    engine, position, limits = Engine(), Position(KIWIPETE), range(3000, 6000, 10)
    assert [engine.search(position, Limits(nodes=limit)).nodes for limit in limits] == list(limits)


def test_several_lines_differ_and_come_best_first():
    lines = Engine().best_lines(Position(TRICKY[2]), Limits(depth=6), 100)
    assert len({line.move for line in lines}) == 14 and [line.rank for line in lines] == list(range(1, 15))
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)


def test_a_signal_from_another_thread_ends_an_endless_search():
    stop = Stop()
    threading.Timer(0.05, stop.set).start()
    assert Engine(threads=2).search(Position(), Limits(), stop=stop).move in Position().legal_moves


def test_a_board_full_of_queens_is_searched_within_its_limit():
    position = Position(QUEENS)
    assert Engine().search(position, Limits(nodes=50_000)).move in position.legal_moves


@pytest.mark.parametrize(
    "call",
    [
        lambda: Engine(hash_mb=0),
        lambda: Engine(threads=257),
        lambda: Engine().search(Position(), Limits()),
        lambda: Engine(elo=5).search(Position(), Limits(depth=1)),
        lambda: Engine().search(Position(), Limits(depth=1, root_moves=[Move(0, 63)])),
    ],
)
def test_bad_settings_are_refused(call):
    with pytest.raises(ValueError):
        call()


def test_a_listener_cannot_start_a_second_search_on_the_same_threads():
    engine = Engine(threads=2)
    with pytest.raises(RuntimeError, match="own search"):
        engine.search(
            Position(), Limits(depth=3), on_lines=lambda _: engine.search(Position(), Limits(depth=1))
        )
    assert engine.search(Position(), Limits(depth=3)).move


def test_no_budget_reaches_the_end_of_the_clock():
    rng = random.Random(8)
    for _ in range(2000):
        clock = rng.choice([-1, 0, 0.001, 1, 600]) * rng.random()
        limits = Limits(
            clock=clock, increment=rng.choice([0, 0.01, 30]), moves_to_go=rng.choice([None, 0, 1, 40])
        )
        soft, hard = budget(limits, rng.choice([0, 0.01, 0.1]))
        assert 0 <= soft <= hard <= 0.75 * max(clock, 0)
    assert budget(Limits(clock=1, moves_to_go=1), 0.01).soft > 0.5


def test_one_pawn_is_an_even_chance_of_winning():
    for position in map(Position, TRICKY):
        assert win_draw_loss(100, position)[0] == win_draw_loss(-100, position)[2] == 500
        assert all(
            min(wdl := win_draw_loss(score, position)) >= 0 and sum(wdl) == 1000
            for score in range(-32000, 32000, 37)
        )


def test_a_higher_rating_never_has_a_bigger_handicap():
    nodes, oversights, misjudgements = zip(*map(handicap, range(MIN_ELO, MAX_ELO + 1, 10)), strict=True)
    assert list(nodes) == sorted(nodes)
    assert all(list(errors) == sorted(errors, reverse=True) for errors in (oversights, misjudgements))


def test_300_moves_fit_into_two_seconds_with_a_reserve_left():
    clock = 2.0
    for _ in range(300):
        soft, hard = budget(Limits(clock=clock), 0.01)
        assert clock - hard > 0.04
        clock -= min(1.5 * soft, hard) + 0.002


def test_a_clock_that_lives_on_its_increment_outlasts_two_stalls_of_100_ms():
    clock = 1.0
    for move in range(200):
        clock -= budget(Limits(clock=clock, increment=0.01), 0.01).hard + 0.001 + 0.1 * (move in (150, 153))
        assert clock > 0
        clock += 0.01


@pytest.mark.parametrize("name", ["depth", "nodes", "time", "clock", "increment"])
def test_limits_refuse_nan(name):
    with pytest.raises(ValueError, match=f"{name} is NaN"):
        Limits(**{name: float("nan")})
    with pytest.raises(ValueError, match=f"{name} is NaN"):
        Engine().search(Position(), Limits(depth=1)._replace(**{name: float("nan")}))


def test_ctrl_c_ends_a_search_in_the_middle_of_a_depth():
    """One depth of this position takes very long."""
    code = f"""
import signal, threading
from coachwhip.engine import Engine, Limits, Position
engine = Engine(threads=2)
threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
try:
    engine.search(Position({QUEENS!r}), Limits(depth=60))
except KeyboardInterrupt:
    print("interrupted", engine.search(Position("k7/8/1K6/8/8/8/8/7R w"), Limits(depth=2)).move)
"""
    done = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.stdout == "interrupted h1h8\n", done.stderr


def test_the_first_depth_starts_no_thread():
    counts = []
    Engine(threads=8).search(
        Position(), Limits(depth=1), on_lines=lambda _: counts.append(threading.active_count())
    )
    assert counts == [threading.active_count()]


def test_an_engine_takes_a_network():
    assert Engine(network=STORED / "format-1.nnue").evaluate(Position(KIWIPETE)) != Engine().evaluate(
        Position(KIWIPETE)
    )


def test_an_engine_takes_a_public_book_and_tablebases():
    engine = Engine(book=data("polyglot/8moves.bin"), tablebases=data("syzygy/3-4"))
    assert engine.search(Position(), Limits(depth=5)).nodes == 0
    assert len(engine.best_lines(Position(), Limits(depth=2), 3)) == 3
    assert engine.search(Position("4k3/8/8/8/1p6/2BN4/8/4K3 w"), Limits(depth=3)).tablebase_hits
