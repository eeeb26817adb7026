"""What the benchmarks share. Each takes the best of a few alternating runs, against a peer in the same run."""

import math
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
COACHWHIP = shlex.split(os.environ.get("COACHWHIP_COMMAND", "")) or [
    str(Path(sys.executable).with_name("coachwhip"))
]


def peer(name):
    return (
        shutil.which(name)
        or shutil.which(name, path="/usr/games")
        or sys.exit(f"this benchmark needs {name}")
    )


def race(*jobs, rounds=3):
    """Each job's shortest time. A list is a command, and a string a shell line."""
    best = [math.inf] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            started = time.perf_counter()
            if callable(job):
                job()
            else:
                subprocess.run(
                    job,
                    shell=isinstance(job, str),
                    check=True,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def peak_mb(command):
    """Linux only. It polls, as the kernel's own figure for a child starts from its parent's."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            peak = max(peak, high_water_mb(process.pid))
            time.sleep(0.02)
    return peak


def high_water_mb(pid):
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(fields.get("VmHWM", "0").split()[0]) / 1024


class Engine:
    def __init__(self, command):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )
        self.ask("uci", "uciok")

    def ask(self, text, through):
        self.process.stdin.write(text + "\n")
        lines = [self.process.stdout.readline()]
        while not lines[-1].startswith(through):
            assert lines[-1], "the engine has ended"
            lines.append(self.process.stdout.readline())
        return lines

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate("quit\n")


def show(name, text):
    print(f"{name:<52}{text}", flush=True)
