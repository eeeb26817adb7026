"""How a command ends: by signals, and with streams or disks that fail."""

import resource
import signal
import subprocess
import time

import pytest
from support import COMMAND, PATIENCE, refusal, start


def redirected(line):
    command = ["sh", "-c", f'"$@" {line}', "sh", *COMMAND]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=PATIENCE)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_hail_of_signals_ends_a_count_as_one_does(name):
    with start("perft", 7, "--hash", 0, "--threads", 1) as process:
        assert process.stdout.readline() == b"a2a3: 106743106\n"
        deadline = time.monotonic() + PATIENCE
        while process.poll() is None and time.monotonic() < deadline:
            process.send_signal(getattr(signal, name))
            time.sleep(0.0001)
        assert process.poll() == 130 and process.stderr.read() == b""
        assert b"the count is partial" in process.stdout.read()


def test_a_signal_that_nohup_ignores_stays_ignored():
    words = ["nohup", *COMMAND, "perft", "6", "--hash", "0", "--threads", "1"]
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        assert process.stdout.read().endswith(b"searched: 119060324\n") and process.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("perft 2 >&-", 2, "coachwhip: error: standard output: Bad file descriptor\n"),
        ("referee - <&-", 2, "coachwhip: error: there is no game in stdin"),
        ("placements 1x1 K --count <&- 2>&-", 0, "1\n"),
        ("placements 1x1 K --output /dev/null >&- 2>/dev/full", 0, ""),
        ("nonsense 2>&-", 2, ""),
        ("nonsense 2>/dev/full", 2, ""),
        ("<&- >&- 2>&-", 0, ""),
    ],
)
def test_a_closed_or_full_stream_gives_no_traceback(line, status, said):
    ending, text = redirected(line)
    assert ending == status and text.startswith(said) and len(text.splitlines()) == bool(said)


@pytest.mark.parametrize(
    "words",
    ["perft 3 --checkpoint", "placements 5x5 KQ --output", "match random random --max-moves 2 --pgn"],
)
def test_a_failed_write_names_its_file(words, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would cut Python's own files short
    said = refusal(
        *words.split(),
        tmp_path / "kept",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
    )
    assert f"{tmp_path / 'kept'}: File too large" in said
