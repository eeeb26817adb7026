import json

import pytest
from support import run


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
        ("4k3/P7/8/8/8/8/8/4K3 w", "a8=K", "0-1", "illegal_move", "bad_promotion", "a8=Q"),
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
