"""Books and tablebases."""

import os
import random
import struct

import chess
import chess.polyglot
import chess.syzygy
import pytest
from support import data, random_boards

from coachwhip.engine import Engine, Limits, Position
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.lookup.book import Book, polyglot_key
from coachwhip.engine.lookup.tablebase import Tablebases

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
    return engine, engine.open_tablebases(str(folder))


def test_polyglot_keys_agree_with_python_chess():
    for board in [
        *map(chess.Board.copy, random_boards(15, 13)),
        chess.Board("8/8/3p4/KPp4r/1R3pPk/8/4P3/8 w - c6"),
    ]:
        assert polyglot_key(Position(board.fen(en_passant="fen"))) == chess.polyglot.zobrist_hash(board)


def test_an_en_passant_that_is_illegal_counts_for_polyglot_but_not_for_repetition():
    with_square, without = (Position(f"8/8/3p4/KPp4r/1R3pPk/8/4P3/8 w - {square}") for square in ("c6", "-"))
    assert with_square._key == without._key and polyglot_key(with_square) != polyglot_key(without)


def test_a_book_gives_castling_and_underpromotion_and_skips_weight_zero(tmp_path):
    position = Position("4k3/1P6/8/8/8/8/8/4K2R w K")
    entries = [(4 << 6 | 7, 0), (1 << 12 | 49 << 6 | 57, 5)]
    (tmp_path / "b").write_bytes(
        b"".join(struct.pack(">QHH4x", polyglot_key(position), *entry) for entry in entries)
    )
    book = Book(str(tmp_path / "b"))
    assert [(str(move), weight) for move, weight in book.entries(position)] == [("e1g1", 0), ("b7b8n", 5)]
    assert str(book.choose(position)) == "b7b8n" and book.choose(Position()) is None


def test_the_public_book_reads_as_in_python_chess():
    path, rng = data("polyglot/8moves.bin"), random.Random(14)
    with chess.polyglot.open_reader(path) as reader:
        for _ in range(30):
            board = chess.Board()
            while theirs := [
                (entry.move.uci(), entry.weight) for entry in reader.find_all(board, minimum_weight=0)
            ]:
                assert [
                    (str(move), weight)
                    for move, weight in Book(str(path)).entries(Position(board.fen(en_passant="fen")))
                ] == theirs
                board.push_uci(rng.choice(theirs)[0])
            assert board.move_stack


def test_public_tables_agree_with_python_chess():
    folder = data("syzygy/3-4")
    ours, names = Tablebases(str(folder)), sorted(path.stem for path in folder.glob("*.rtbw"))
    with chess.syzygy.open_tablebase(str(folder)) as theirs:
        for board in random_endings(names, POSITIONS, 15):
            position = Position(board.fen())
            assert (ours.result(position), ours.distance(position)) == (
                theirs.probe_wdl(board),
                theirs.probe_dtz(board),
            ), board.fen()
    for position, said, _ in read_epd(data("syzygy/endgame.epd")):
        assert (ours.result(position), ours.distance(position)) == (int(said["wdl"]), int(said["dtz"]))


def test_the_public_five_man_table_agrees_with_python_chess():
    folders = [str(data("syzygy/3-4")), str(data("syzygy/5"))]
    ours = Tablebases(os.pathsep.join(folders))
    with chess.syzygy.open_tablebase(folders[0]) as theirs:
        theirs.add_directory(folders[1])
        for board in random_endings(["KBNvKN"], POSITIONS // 10, 16):
            assert ours.result(Position(board.fen())) == theirs.probe_wdl(board)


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
