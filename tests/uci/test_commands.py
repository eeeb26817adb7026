import io
import json
import os
import pty
import select
import signal
import subprocess

import chess
import chess.pgn
import pytest
from support import COMMAND, PATIENCE, as_json, output, refusal, run, start, until

from coachwhip.uci.commands import COMMANDS


@pytest.mark.parametrize("name", [name for name, command in COMMANDS.items() if command.summary])
def test_every_command_has_help_with_examples(name):
    assert f"examples:\n  coachwhip {name}" in output(name, "--help") and name in output("--help")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pertf", "did you mean perft"),
        ("perft", "DEPTH"),
        ("perft 99", "'99'"),
        ("perft 1 --moves e2e5", "e2e5"),
        ("perft 1 --hash 1000000", "memory"),
        ("placements 3x3 KP", "pawn"),
        ("placements 3x3 KX", "'X'"),
        ("placements 33x3 K", "33x3"),
        ("placements 3by3 K", "'3by3'"),
        ("placements 3x3 K2", "number 2"),
        ("placements 3x3 K --output /nowhere/file", "/nowhere/file"),
        ("rookbishop --throws T13", "'T13'"),
        ("rookbishop --rook c3", "both start on c3"),
        ("referee nowhere.pgn", "nowhere.pgn"),
        ("referee -", "no game"),
        ("moves e4", "no piece on e4"),
        ("match self", "two players"),
        ("match self nobody", "'nobody'"),
        ("match self self --tc fast", "'fast'"),
        ("play", "terminal"),
        ("play --black 99999", "Elo"),
    ],
)
def test_bad_input_is_named(words, cause):
    assert cause in refusal(*words.split())


@pytest.mark.parametrize(
    ("fen", "moves", "result", "termination", "reason", "words"),
    [
        (None, "f3 e5 g4 Qh4", "0-1", "checkmate", None, ""),
        (None, "1. f3 e5 2. g4 Qh4# 3. a3", "0-1", "checkmate", "king_in_check", "queen on h4"),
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


def test_moves_lists_what_a_piece_can_do():
    (bishop,) = as_json("moves", "b4", "--fen", "4k3/8/8/p1p5/1b6/p1N5/8/4K1N1 b")["pieces"]
    assert (bishop["moves"], bishop["attacks"]) == (["Bxc3+"], [{"square": "c3", "piece": "knight"}])


def test_the_three_formats_of_placements():
    lines = output("placements", "3×3", "rkk").splitlines()
    assert (
        lines[:6] == ["Solution 1", "- R -", "- - -", "K - K", "", "Solution 2"]
        and lines[-1] == "Total solutions: 4"
    )
    done = run("placements", "3X3", "2K,R", "--format", "fen")
    assert (
        "K1K/3/1R1" in done.stdout.splitlines()
        and done.stdout.count("\n") == 4
        and "Total solutions: 4" in done.stderr
    )
    assert (
        '{"K": ["a3", "c3"], "R": ["b1"]}'
        in output("placements", "3x3", "KKR", "--format", "jsonl").splitlines()
    )
    assert output("placements", "2x28", "K", "--format", "fen").splitlines()[10] == "10K17/28"
    assert output("placements", "2x28", "K", "--format", "jsonl").splitlines()[27] == '{"K": ["ab2"]}'


def test_a_long_listing_is_numbered_and_the_same_on_any_threads():
    listings = [
        output("placements", "7x7", "KKQQBBN", "--limit", 12_345, "--threads", threads) for threads in (1, 2)
    ]
    boards = listings[0].split("\n\n")
    assert [board.split("\n")[0] for board in boards[:-1]] == [f"Solution {n}" for n in range(1, 12_346)]
    assert len({board.partition("\n")[2] for board in boards}) == 12_346 and boards[-1].endswith(
        "Shown: 12345\n"
    )
    assert boards[:-1] == listings[1].split("\n\n")[:-1]


def test_a_closed_pipe_ends_a_listing_quietly():
    with start("placements", "32x32", "KQRBN") as process:
        assert process.stdout.readline() == b"Solution 1\n"
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait(PATIENCE) == 0


def test_ctrl_c_says_partial_and_spares_the_old_output(tmp_path):
    (tmp_path / "out").write_text("old")
    with start("placements", "30x30", "30Q", "--output", tmp_path / "out") as process:
        until(lambda: len(os.listdir(tmp_path)) > 1)
        process.send_signal(signal.SIGINT)
        assert b"partial" in process.stderr.read() and process.wait(PATIENCE) == 130
    assert os.listdir(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "old"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_a_clear_error():
    assert "/dev/full: No space left" in refusal("placements", "6x6", "KQ", "--output", "/dev/full")
    with open("/dev/full", "w") as full:
        assert "No space left" in refusal(
            "placements", "6x6", "KQ", capture_output=False, stdout=full, stderr=subprocess.PIPE
        )


def test_rookbishop_in_each_mode():
    assert "Round 3: tails, dice 11: right to a1" in output("rookbishop", "--throws", "T8,T6,T11")
    game = as_json("rookbishop")
    assert as_json("rookbishop", "--seed", game["seed"]) == game and {
        "round",
        "coin",
        "dice",
        "square",
    } <= set(game["rounds"][0])
    assert as_json("rookbishop", "--exact", "--rounds", 1)["fraction"] == "29/36"
    odds = as_json("rookbishop", "--games", 1000, "--seed", 1)
    assert odds["interval"][0] < odds["probability"] == odds["rook_wins"] / 1000 < odds["interval"][1]
    assert "15  11.19% ######\n" in output("rookbishop", "--exact")


def test_analyse_shows_lines_in_san():
    said = output("analyse", "--fen", "r6k/6pp/7N/8/8/1Q6/8/6K1 w", "--depth", 10)
    assert "#2  1. Qg8+ Rxg8 2. Nf7#" in said and said.endswith("Best move: Qg8+\n")


def test_analyse_marks_a_blunder_and_keeps_the_games_own_notes():
    said = output(
        "analyse",
        "-",
        "--nodes",
        5000,
        stdin='[White "A"]\n1. e4 {mine} (1. d4 d5) e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0',
    )
    game = chess.pgn.read_game(io.StringIO(said))
    nodes = list(game.mainline())
    assert (
        not game.errors
        and game.headers["White"] == "A"
        and "mine" in said
        and game.variations[1].san() == "d4"
    )
    assert (
        nodes[5].nags == {chess.pgn.NAG_BLUNDER}
        and len(nodes[4].variations) == 2
        and nodes[5].eval().white().mate() == 1
    )


def test_solve_knows_best_moves_avoided_moves_and_mates(tmp_path):
    fen = "r6k/6pp/7N/8/8/1Q6/8/6K1 w - -"
    tasks = ["bm Qg8+ Qa4", "am Qg8+", "dm 2", "bm #1", "bm #3", "am Qa4"]
    (tmp_path / "s.epd").write_text("".join(f'{fen} {task}; id "{task}";\n' for task in tasks))
    assert as_json("solve", tmp_path / "s.epd", "--nodes", 30_000) == {
        "positions": 6,
        "solved": 4,
        "failed": ["am Qg8+", "bm #1"],
    }


def converse(words, *exchanges):
    """Waits for each text on a terminal, and types its answer."""
    ours, theirs = pty.openpty()
    with subprocess.Popen([*COMMAND, *words], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            for expected, answer in exchanges:
                seen = b""
                while expected.encode() not in seen:
                    assert select.select([ours], [], [], PATIENCE)[0], seen
                    seen += os.read(ours, 4096)
                if answer is None:
                    process.send_signal(signal.SIGINT)
                else:
                    os.write(ours, answer.encode())
            return process.wait(PATIENCE)
        finally:
            process.kill()


def test_a_person_gets_a_greeting_hints_questions_and_a_progress_bar():
    assert converse([], ("type help", "postion\n"), ("did you mean position?", "quit\n")) == 0
    assert (
        converse(
            ["placements"],
            ("Rows", "3\n"),
            ("Columns", "3\n"),
            ("Pieces", "KKR\n"),
            ("Total solutions: 4", ""),
        )
        == 0
    )
    assert converse(["placements", "11x11", "QQRRBBNNKK", "--count"], ("left", None), ("partial", "")) == 130
