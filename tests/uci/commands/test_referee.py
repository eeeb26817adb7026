import gzip
import json
import os
import re

import pytest
from support import ROOT, refusal, run, start


@pytest.mark.parametrize(
    ("fen", "moves", "result", "termination", "reason", "words"),
    [
        (None, "f3 e5 g4 Qh4", "0-1", "checkmate", None, ""),
        (None, "1. f3 e5 2. g4 Qh4# 3. a3", "0-1", "checkmate", "king_in_check", "already over"),
        (None, "e7e5", "0-1", "illegal_move", "not_your_piece", "Black's"),
        (None, "g1g3", "0-1", "illegal_move", "wrong_pattern", "a knight moves"),
        (None, "f1c4", "0-1", "illegal_move", "path_blocked", "pawn on e2"),
        (None, "e4 e5 Qh5 Nc6 Qxf7+ a6", "1-0", "illegal_move", "king_in_check", "queen on f7"),
        (None, "d4 d5 Nf3 Nf6 Nd2", "*", "illegal_move", "ambiguous", "Nbd2 or Nfd2"),
        (None, "e4 e5 Nf3 Nc6 Bb5 a6 Kh1", "0-1", "illegal_move", "wrong_pattern", "one square"),
        (None, "e4 hello", "*", "illegal_move", "unreadable", "'hello'"),
        (None, "e4 1-0", "1-0", "recorded", None, ""),
        (None, "Nf3 Nf6 Ng1 Ng8 " * 2, "1/2-1/2", "repetition", None, ""),
        (None, "Nf3 Nf6 Ng1 Ng8 " * 2 + "0-1", "0-1", "recorded", None, ""),
        (None, "Nf3 Nf6 Ng1 Ng8 " * 2 + "e4", "*", "unfinished", None, ""),
        ("4k3/8/8/8/1b6/2N5/8/4K1N1 w - -", "Nge2", "*", "unfinished", None, ""),
        (
            "4k3/8/8/8/1b6/2N5/8/4K1N1 w - -",
            "Nd5",
            "0-1",
            "illegal_move",
            "king_in_check",
            "pinned to its king by the bishop on b4",
        ),
        (
            "4k3/8/8/8/8/8/5r2/4K2R w K -",
            "O-O",
            "0-1",
            "illegal_move",
            "castling_not_allowed",
            "f1 is attacked",
        ),
        ("4k3/P6p/8/8/8/8/8/4K3 w", "a8=K", "0-1", "illegal_move", "bad_promotion", "a8=Q"),
        ("8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "Rh3", "1-0", "checkmate", None, ""),
        ("8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "Rg1", "1/2-1/2", "fifty_moves", None, ""),
        ("7k/8/8/5Q2/8/8/8/K7 w", "Qf7", "1/2-1/2", "stalemate", None, ""),
        ("7k/6Q1/8/8/8/8/8/K7 b", "Kxg7", "1/2-1/2", "insufficient_material", None, ""),
    ],
)
def test_the_referees_verdicts(fen, moves, result, termination, reason, words):
    done = run("referee", "--moves", moves, "--json", *(["--fen", fen] if fen else []))
    verdict = json.loads(done.stdout)
    assert (verdict["result"], verdict["termination"], done.returncode) == (
        result,
        termination,
        int(bool(reason)),
    )
    illegal = verdict["illegal"] or {"reason": None, "message": "", "ply": verdict["plies"] + 1}
    assert (
        illegal["reason"] == reason and words in illegal["message"] and illegal["ply"] == verdict["plies"] + 1
    )


def test_the_referee_names_file_line_and_move_and_goes_on(tmp_path):
    (tmp_path / "g.pgn").write_text("1. e4 d5 2. exd5 *\n\n1. e4 e5\n2. Ke3 *\n\n1. f3 e5 2. g4 Qh4 1-0\n")
    said = run("referee", "g.pgn", cwd=tmp_path).stdout
    assert (
        "g.pgn:4: game 2, 2.Ke3: the king on e1 cannot go to e3" in said
        and "warning: the record says 1-0" in said
    )
    first = json.loads(
        run("referee", "-", "--json", stdin=(tmp_path / "g.pgn").read_text()).stdout.splitlines()[0]
    )
    assert (first["moves"], first["captured"]) == (["e4", "d5", "exd5"], {"white": [], "black": ["p"]})


def test_a_compressed_stream_in_another_language_is_read_and_its_names_are_kept():
    packed = gzip.compress('Турнир\n[White "Карпов, Анатолий"]\n1. Sf3 (1. Sf4) d5 1-0'.encode("cp1251"))
    done = run("referee", "-", "--language", "DE", "--json", stdin=packed, encoding=None)
    verdict = json.loads(done.stdout)
    assert (verdict["white"], verdict["moves"], done.returncode) == ("Карпов, Анатолий", ["Nf3", "d5"], 0)
    assert verdict["result"] == "1-0" and "in a variation, 1.Sf4" in verdict["warning"]


def test_each_game_from_a_pipe_is_judged_as_it_comes():
    with start("referee", "-") as process:
        for moves in (b"1. e4 1-0\n", b'[Event "x"]\n\n1. d4 d5 0-1\n\n'):
            process.stdin.write(moves)
            process.stdin.flush()
            assert b"as recorded" in process.stdout.readline()


def test_a_file_of_another_kind_gets_one_line(tmp_path):
    (tmp_path / "notes.pgn").write_text("Dear all,\nthe games will follow.\n")
    for path in (tmp_path / "notes.pgn", ROOT / "docs" / "play.png"):
        (line,) = refusal("referee", path).splitlines()
        assert "not PGN" in line and path.name in line


def test_epd_is_judged_and_a_bad_line_is_skipped():
    done = run("referee", "-", stdin="7k/5Q2/8/8/8/8/8/K7 b - -\n8/8/8/8/8/8/8/8 w - -\n")
    assert "stalemate" in done.stdout and "stdin:2" in done.stderr and done.returncode == 1


def test_a_files_text_is_never_more_than_text():
    text = '[White "a\x1b[2J\\"b"]\n1. e4 (1. \x1b]0;x\x07) e\x9b5'
    assert not {"\x1b", "\x07", "\x9b"} & set(run("referee", "-", stdin=text).stdout)
    assert json.loads(run("referee", "-", "--json", stdin=text).stdout)["white"] == 'a\x1b[2J"b'


def test_reading_loads_its_libraries_only_when_a_file_is_read():
    done = run(
        stdin="uci\nposition startpos\ngo depth 1\n", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert "bestmove" in done.stdout and not re.search("chardet|xopen|filelock", done.stderr)
