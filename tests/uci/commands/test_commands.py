import os
import signal
import subprocess

import pytest
from support import PATIENCE, as_json, output, refusal, start, until

from coachwhip.uci.commands import COMMANDS


@pytest.mark.parametrize("name", [name for name, command in COMMANDS.items() if command.summary])
def test_every_command_has_help_with_examples(name):
    text = output(name, "--help", env=os.environ | {"COLUMNS": "80", "FORCE_COLOR": "1"})
    prose, found, _ = text.partition(f"\n\nexamples:\n  coachwhip {name}")
    assert found and "x1b" not in text and name in output("--help")
    assert [line for line in prose.splitlines() if len(line) > 80] == []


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


def test_moves_lists_what_a_piece_can_do():
    (bishop,) = as_json("moves", "b4", "--fen", "4k3/8/8/p1p5/1b6/p1N5/8/4K1N1 b")["pieces"]
    assert (bishop["moves"], bishop["attacks"]) == (["Bxc3+"], [{"square": "c3", "piece": "knight"}])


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
