import os
import pty
import select
import signal
import subprocess

import pytest
from support import COMMAND, PATIENCE

from coachwhip.uci.protocol.session import HELP_FOR_A_PERSON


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


def test_a_person_edits_lines_recalls_them_and_types_san():
    left, right, up = "\x1b[D", "\x1b[C", "\x1b[A"
    exchanges = [
        ("type help", f"posi\tstartpos moves 1. e4 e5 2.N3{left}f{right} Nc6\nd\n"),
        ("r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/", f"{up}{up} Bb5 g8f6 O-O\nd\n"),
        ("/RNBQ1RK1 b kq", "position startpos moves e4 e5 Ke3\n"),
        ("move 2, Ke3: the king on e1 cannot go to e3", "?\n"),
        ("Tab completes", "exit\n"),
    ]
    assert converse([], *exchanges) == 0


def test_a_gui_gets_none_of_that(uci):
    assert uci.quiet("exit; ?") == []
    assert uci.quiet("position startpos moves e4")[0].startswith("info string error")


def test_help_fits_80_columns(uci):
    lines = uci.quiet("help") + HELP_FOR_A_PERSON.splitlines()
    assert len(lines) > 15 and max(map(len, lines)) < 80


@pytest.mark.parametrize(
    ("fen", "dropped"),
    [("4k3/8/8/8/8/8/8/4K2R w KQkq - 0 1", ["Qkq"]), ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", [])],
)
def test_dropped_castling_rights_are_told(uci, fen, dropped):
    said = uci.quiet(f"position fen {fen} moves e1g1")
    assert said == [
        f"info string castling rights {letters} are dropped: the king or the rook is not on its square"
        for letters in dropped
    ]
