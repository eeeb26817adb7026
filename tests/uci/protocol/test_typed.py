import os
import pty
import select
import signal
import subprocess

from support import COMMAND, PATIENCE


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
