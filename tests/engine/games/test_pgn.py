import io
import shutil
import subprocess

import chess
import chess.pgn
import pytest
from support import data, random_boards, skip_for_want_of

from coachwhip.engine import (
    Game,
    Move,
    Position,
    read_pgn,
    write_pgn,
)
from coachwhip.engine.runtime import reading

MOVES = ["e4", "d5", "e5", "f5", "exf6", "Nc6", "fxg7", "Bf5", "gxh8=Q", "Qd7", "Nf3", "O-O-O"]
CLEAN = "1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Bf5 5. gxh8=Q Qd7 6. Nf3 O-O-O 1/2-1/2"


def games(text):
    return list(read_pgn(io.BytesIO(text if isinstance(text, bytes) else text.encode())))


@pytest.mark.parametrize(
    "change",
    [
        ("O-O-O", "0-0-0"),
        ("O-O-O", "e8c8"),
        (". ", "."),
        ("d5", "1... d5"),
        ("d5", "1. … d5"),
        ("=Q", "Q"),
        ("exf6", "exf6 e.p."),
        ("exf6", "exf6e.p."),
        ("Nf3", "Ng1-f3"),
        ("Nf3", "♘f3"),
        ("Nf3", "Nf3!? +- $1"),
        ("1/2-1/2", "½-½"),
        ("1/2-1/2", "1/2–1/2"),
        ("1. e4", "{first} 1. e4"),
        ("d5", "d5 ; e6 (or {c5\n"),
        ("d5", "d5 (1... e5 2. f4 (2. Nf3 {)} 1-0) exf4)"),
        ("d5", "d5 {\n[%clk 0:01:00]\n\n}"),
        ("1. e4", '[White "A"][Black "B"]\n\n\n\n1. e4'),
        ("1. e4", "% escaped\n[White A]\n1. e4"),
        (" ", "\u00a0"),
        (" ", "\r"),
    ],
)
def test_pgn_as_people_save_it_reads_as_clean_pgn(change):
    (game,) = games(CLEAN.replace(*change))
    assert (game.san_moves(), game.illegal, game.recorded) == (MOVES, None, "1/2-1/2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
def test_any_common_encoding_is_read(encoding):
    (game,) = games(f'[White "José"]\r\n\r\n{CLEAN}\r\n'.encode(encoding))
    assert (game.tags["White"], game.san_moves()) == ("José", MOVES)


@pytest.mark.parametrize(
    "text",
    [
        '1. e4 *\n[Event "b"]\n1. d4',
        '[Event "a"]\n1. e4\n[Event "b"]\n1. d4',
        "1. e4\n\n1. d4",
        "1. e4 1-0 1. d4",
    ],
)
def test_games_are_told_apart_without_blank_lines_or_results(text):
    assert [game.san_moves() for game in games(text)] == [["e4"], ["d4"]]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("1. e4 {open", "comment is never closed"),
        ("1. e4 (1. d4", "variation is never closed"),
        ("1. e4 " + "(1. d4 " * 10_000, "nested"),
        ("1. e4 " + "x" * 1_000_000, "longer than"),
        ("1. e4 Ke7", "own pawn"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_game_is_reported_with_its_line_and_the_next_is_read(broken, cause):
    _, bad, good = games(f'1. d4 *\n\n[Event "a"]\n\n{broken}\n\n[Event "b"]\n\n{CLEAN}')
    assert cause in bad.illegal.message and (bad.illegal.line, bad.illegal.ply) == (5, 2)
    assert good.san_moves() == MOVES


def test_where_the_chunks_end_does_not_matter(monkeypatch):
    text = f'[White "é \\"x\\""]\r\n\r\n{{a}} {CLEAN}\r\n\r\n[Event "b"]\r\n1. e4 (1. d4) e4 0-1\r\n' * 3
    expected = [(game.tags, game.san_moves(), game.illegal, game.recorded) for game in games(text)]
    assert [illegal.line for _, _, illegal, _ in expected if illegal] == [6, 12, 18]
    for size in range(1, 60):
        monkeypatch.setattr(reading, "CHUNK", size)
        assert [
            (game.tags, game.san_moves(), game.illegal, game.recorded) for game in games(text)
        ] == expected


def test_public_games_read_as_in_python_chess():
    for path in data("pgn/real").glob("*.pgn"):
        with open(path, encoding="utf-8-sig") as file:
            theirs = [game.end().board().fen() for game in iter(lambda: chess.pgn.read_game(file), None)]
        assert [(game.position.fen(), game.illegal) for game in read_pgn(path)] == [
            (fen, None) for fen in theirs
        ]


def test_public_odd_games_replay_unless_they_are_illegal_or_variants():
    broken = {path.stem for path in data("pgn/odd").glob("*.pgn") for game in read_pgn(path) if game.illegal}
    assert broken == {"black2move", "antichess-programfox", "saturs-jannlee-zh-lichess"}


def awkward_game(chess960):
    board = list(random_boards(1, 6, chess960))[-1]
    game = Game(
        Position(board.root().fen(), chess960=chess960), {"White": 'A "B" \\', "Black": "two\nlines]"}
    )
    for move in board.move_stack:
        game.push(Move.from_uci(move.uci()), "a } comment\n%with [marks] " * (game.plies % 5))
    return game


@pytest.mark.parametrize("chess960", [False, True])
def test_python_chess_and_we_read_back_what_we_write(chess960):
    game = awkward_game(chess960)
    theirs, (ours,) = chess.pgn.read_game(io.StringIO(write_pgn(game))), games(write_pgn(game))
    assert not theirs.errors and theirs.end().board().fen() == ours.position.fen() == game.position.fen()
    assert (ours.tags["White"], ours.tags["Black"]) == ('A "B" \\', "two lines]")
    if int(chess.__version__.split(".")[0]) >= 2:  # earlier ones leave the escapes in
        assert dict(theirs.headers) == ours.tags


def test_pgn_extract_reads_back_what_we_write():
    program = shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games")
    if not program:
        skip_for_want_of("pgn-extract")
    game = awkward_game(False)
    (back,) = games(
        subprocess.run([program, "-s"], input=write_pgn(game), capture_output=True, text=True).stdout
    )
    assert (back.san_moves(), back.tags["White"]) == (game.san_moves(), game.tags["White"])


@pytest.mark.parametrize(
    ("fen", "result"),
    [
        ("8/8/3rk3/8/8/2K5/8/8 b - -", "1/2-1/2"),
        ("8/8/8/4k3/4p3/4N3/4K3/8 b - -", "1-0"),
        ("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 b - -", "1/2-1/2"),  # locked pawns
        ("7k/6Q1/8/8/8/8/r7/6K1 b - -", "1/2-1/2"),  # the only move takes White's last piece
        (chess.STARTING_FEN.replace(" w ", " b "), "1-0"),
    ],
)
def test_a_flag_fall_loses_only_if_the_opponent_could_mate(fen, result):
    game = Game(Position(fen))
    game.flag_falls(False)
    assert game.verdict()[:2] == (result, "timeout")


@pytest.mark.parametrize("chess960", [False, True])
def test_moves_and_captures_are_listed_as_python_chess_has_them(chess960):
    for board in random_boards(25, 3, chess960):
        if not board.move_stack:
            game, sans, lost = Game(Position(board.fen(), chess960=chess960)), [], []
            continue
        move = board.pop()
        sans.append(board.san(move))
        if board.is_capture(move):
            lost.append(str(board.piece_at(move.to_square) or chess.Piece(chess.PAWN, not board.turn)))
        board.push(move)
        game.push(Move.from_uci(move.uci()))
        assert game.san_moves() == sans
        assert [piece.symbol() for piece in game.captured(True)] == [one for one in lost if one.isupper()]
