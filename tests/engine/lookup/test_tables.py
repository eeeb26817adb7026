"""Syzygy tables."""

import os
import random
import shutil
import sys

import chess
import chess.syzygy
import pytest
from support import data

from coachwhip.engine import Engine, Limits, Position
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.lookup.tablebase import open_tablebase

POSITIONS = int(os.environ.get("COACHWHIP_SYZYGY_POSITIONS", 2000))


def random_endings(names, count, seed):
    rng = random.Random(seed)
    while count:
        white, black = rng.sample(rng.choice(names).split("v"), 2)
        board = chess.Board(None)
        for square, letter in zip(
            rng.sample(range(64), len(white + black)), white + black.lower(), strict=True
        ):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = rng.random() < 0.5
        if board.is_valid():
            for move in list(board.legal_moves):  # so that en passant comes up
                board.push(move)
                if board.has_legal_en_passant():
                    break
                board.pop()
            count -= 1
            yield board


def engine_with(folder):
    engine = Engine()
    engine._small_endings = None  # which would be asked first
    return engine, engine.open_tablebases(str(folder))


def test_public_tables_agree_with_python_chess():
    folder = data("syzygy/3-4")
    ours, names = open_tablebase(folder), sorted(path.stem for path in folder.glob("*.rtbw"))
    with chess.syzygy.open_tablebase(str(folder)) as theirs:
        for board in random_endings(names, POSITIONS, 15):
            position = Position(board.fen())
            assert (ours.probe_wdl(position), ours.probe_dtz(position)) == (
                theirs.probe_wdl(board),
                theirs.probe_dtz(board),
            ), board.fen()
    for position, said, _ in read_epd(data("syzygy/endgame.epd")):
        assert (ours.probe_wdl(position), ours.probe_dtz(position)) == (int(said["wdl"]), int(said["dtz"]))


def test_the_public_five_man_table_agrees_with_python_chess():
    folders = [str(data("syzygy/3-4")), str(data("syzygy/5"))]
    ours = open_tablebase(folders[0])
    assert ours.add_directory(folders[1]) == 1
    with chess.syzygy.open_tablebase(folders[0]) as theirs:
        theirs.add_directory(folders[1])
        for board in random_endings(["KBNvKN"], POSITIONS // 10, 16):
            assert ours.probe_wdl(Position(board.fen())) == theirs.probe_wdl(board)


def test_what_the_public_tables_lack_is_a_key_error(tmp_path):
    won = Position("8/8/8/8/8/2k5/7r/K7 b")
    with open_tablebase(data("syzygy/3-4"), load_dtz=False) as tables:
        assert (tables.get_wdl(won), tables.get_dtz(won), tables.get_wdl(Position(), 7)) == (2, None, 7)
        with pytest.raises(KeyError, match="rtbz table is missing"):
            tables.probe_dtz(won)
        with pytest.raises(KeyError, match="castling"):
            tables.probe_wdl(Position("4k3/8/8/8/8/8/8/4K2R w K"))
    assert tables.get_wdl(won) is None
    with pytest.raises(FileNotFoundError):
        open_tablebase(tmp_path / "absent")


@pytest.mark.parametrize(
    "fen", ["8/8/8/3k4/8/7K/1B6/N7 w - - 30 1", "8/8/8/3rk3/8/7K/8/1Q6 w - - 25 1", "8/8/8/4k3/8/4K3/4P3/8 b"]
)
def test_public_tables_win_in_time_with_hardly_a_search(fen):
    (engine, _), position = engine_with(data("syzygy/3-4")), Position(fen)
    while not (position.is_game_over() or position.is_repetition() or position.is_fifty_moves()):
        line = engine.search(position, Limits(depth=1))
        assert line.tablebase_hits and (line.score > 19_000) == position.turn
        position.push(line.move)
    assert position.is_checkmate()


def test_public_tables_know_a_win_that_comes_too_late_and_guide_the_search():
    engine, _ = engine_with(data("syzygy/3-4"))
    assert engine.search(Position("8/8/8/3k4/8/7K/1B6/N7 w - - 80 1"), Limits(depth=5)).score == 1
    line = engine.search(Position("7k/8/8/3n4/8/8/r7/3Q3K w"), Limits(depth=6))
    assert line.tablebase_hits and line.score > 19_000 and str(line.move) in ("d1d5", "d1h5")


@pytest.mark.parametrize("name", ["KPvK.rtbw", "KPvK.rtbz", "KRvK.rtbw", "KRvK.rtbz"])
def test_damaged_public_tables_are_reported_and_never_crash(name, tmp_path):
    folder, rng = data("syzygy/3-4"), random.Random(name)
    for path in folder.glob("K?vK.*"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    whole, boards, reported = (folder / name).read_bytes(), list(random_endings([name[:4]], 8, 17)), 0
    for trial in range(60):
        damaged = bytearray(whole[: 16 + 64 * rng.randrange(len(whole) // 64)] if trial < 5 else whole)
        for _ in range(rng.choice([1, 3, 50])):
            damaged[rng.randrange(min(len(damaged), rng.choice([40, 400, 40_000])))] = rng.randrange(256)
        (tmp_path / name).unlink()
        (tmp_path / name).write_bytes(damaged)
        engine, remarks = engine_with(tmp_path)
        for position in (Position(board.fen()) for board in boards if any(board.legal_moves)):
            assert engine.search(position, Limits(depth=2)).move in position.legal_moves
        noticed = any(name in remark for remark in remarks + engine.take_remarks())
        assert noticed or trial >= 5
        reported += noticed
    assert reported > 30


def test_public_results_alone_still_win(tmp_path):
    """From five men down to mate. The defender has the same tables."""
    for path in [*data("syzygy/3-4").glob("*.rtbw"), data("syzygy/5/KBNvKN.rtbw")]:
        shutil.copyfile(path, tmp_path / path.name)
    engine = Engine(tablebases=tmp_path)
    for fen in ("8/8/8/3kr3/8/8/8/KQ6 w", "n7/2K5/8/8/8/4k3/8/1N3B2 w"):
        position = Position(fen)
        while not position.is_game_over(claim_draw=True):
            position.push(engine.search(position, Limits(depth=6)).move)
        assert position.is_checkmate() and not position.turn


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody cut a mapped file")
@pytest.mark.parametrize("left", [0, 1_000_000, -30])
def test_a_public_table_that_is_cut_short_during_a_search_is_dropped(uci, tmp_path, left):
    path = shutil.copyfile(data("syzygy/5/KBNvKN.rtbw"), tmp_path / "KBNvKN.rtbw")
    uci.quiet(f"setoption name SyzygyPath value {tmp_path}")
    uci.ask("position fen 8/8/3kn3/8/8/8/1B6/KN6 w; go infinite", "info depth 3")
    os.truncate(path, left % path.stat().st_size)
    lines = uci.ask("stop") + uci.ask("go depth 4") + uci.ask("go depth 4")
    assert sum("KBNvKN.rtbw is not used" in line for line in lines) == 1 and " tbhits 0 " in lines[-2]
