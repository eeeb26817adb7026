"""`coachwhip check`, on mock engines with one fault each. The protocol tests try its cases on Coachwhip."""

import json
import signal
import sys
from pathlib import Path

import chess
import pytest
from support import PATIENCE, is_running, refusal, run, start, until

from coachwhip.engine import Stop
from coachwhip.uci.check import dialogue
from coachwhip.uci.check.attempt import attempt
from coachwhip.uci.check.cases import CASES, long_game
from coachwhip.uci.client.spec import parse_spec

BY_NAME = {case.name: case for case in CASES}


def mock(fault):
    return f'"{sys.executable}" "{Path(__file__).with_name("mock_engine.py")}" {fault}'


@pytest.mark.parametrize(
    ("fault", "case", "result", "shown"),
    [
        ("nameless", "identity", "failed", "no id name"),
        ("bad-default", "options", "failed", "out of range: option name Hash"),
        ("only-utf-8", "paths", "failed", "! UnicodeDecodeError"),
        ("xboard-exits", "xboard", "failed", "status 1"),
        ("two-moves", "new-game", "failed", "no go to answer"),
        ("always-queens", "special-moves", "failed", "not a legal move"),
        ("rook-stays", "special-moves", "failed", "not a legal move"),
        ("pawn-stays", "special-moves", "failed", "'d5d4' is not a legal move"),
        ("capital-promotion", "forced-moves", "failed", "'a2a1Q' is not a legal move"),
        ("no-move-crashes", "game-over", "failed", "status 9"),
        ("null-in-a-draw", "unclaimed-draw", "failed", "'0000' is not a legal move"),
        ("short-history", "long-game", "failed", "! IndexError: the history is full"),
        ("illegal-pv", "pv", "warned", "a1a1 cannot be played"),
        ("isready-stops", "busy-ready", "failed", "had to go on"),
        ("idle-move", "idle-stop", "failed", "no go to answer"),
        ("stale-stop", "idle-stop", "failed", "bestmove came"),
        ("ponder-moves", "ponder-mate", "failed", "bestmove came"),
        ("no-ponder", "ponder-hit", "skipped", "no option Ponder"),
    ],
)
def test_a_wrong_answer_is_found(fault, case, result, shown):
    finding = attempt(BY_NAME[case], parse_spec(mock(fault)), PATIENCE, Stop())
    assert finding.result == result and shown in "\n".join([finding.reason, *finding.transcript])


@pytest.mark.parametrize(
    ("fault", "case", "reason"),
    [
        ("deaf-to-stop", "stop", "no bestmove"),
        ("deaf-to-ponderhit", "ponder-race", "no bestmove"),
        ("unsigned-clock", "bad-clocks", "no bestmove"),
        ("whole-clock", "last-move", "bestmove came"),
        ("stays", "quit", "still runs"),
        ("stays", "busy-end", "still runs"),
    ],
)
def test_a_missing_or_late_answer_is_found(fault, case, reason, monkeypatch):
    monkeypatch.setattr(dialogue, "EXIT_SECONDS", 0.2)
    monkeypatch.setattr(dialogue, "OVERTIME", 0.2)
    finding = attempt(BY_NAME[case], parse_spec(mock(fault)), 0, Stop())
    assert finding.result == "failed" and reason in finding.reason


def test_a_failure_comes_with_its_lines_and_status_1():
    done = run("check", mock("idle-move"), "--only", "stop", "idle-stop", "--margin", PATIENCE)
    lines = done.stdout.splitlines()
    assert done.returncode == 1 and lines[-1] == "Mock: 2 passed, 1 failed"
    assert (
        lines[2].split()[:2] == ["FAILED", "idle-stop"]
        and "> stop\n" in done.stdout
        and "< bestmove" in lines[-3]
    )


def test_a_warning_leaves_the_status_at_0():
    done = run("check", mock("illegal-pv"), "--only", "pv", "--json", "--margin", PATIENCE)
    result = json.loads(done.stdout)
    assert (done.returncode, result["engine"], result["passed"], result["warned"]) == (0, "Mock", 1, 1)
    assert result["cases"][1]["case"] == "pv" and "bestmove" in result["cases"][1]["lines"][-1]


def test_without_a_handshake_nothing_else_is_tried():
    done = run("check", mock("no-uci"))
    assert done.returncode == 1 and "! what is uci?" in done.stdout
    assert done.stdout.endswith(f"1 failed, {len(CASES) - 1} untried\n")


def test_bad_usage_is_refused():
    assert "'nobody'" in refusal("check", "nobody") and "'Nope'" in refusal("check", mock("none Nope=1"))


def test_ctrl_c_ends_an_engine_that_never_greets(tmp_path):
    (tmp_path / "e.py").write_text(
        f"import os, time\nprint(os.getpid(), file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True)\ntime.sleep(99)"
    )
    with start("check", tmp_path / "e.py") as process:
        pid = until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text().strip())
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    until(lambda: not is_running(pid))


def test_no_rule_would_have_ended_the_long_game():
    board = chess.Board()
    for move in long_game().move_stack:
        board.push_uci(str(move))
        assert board.halfmove_clock < 99 and not board.is_insufficient_material()
    assert board.ply() == 2000 and not board.is_game_over(claim_draw=True)
