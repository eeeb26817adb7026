"""Lets a long count carry on after it was killed.

The file is JSON lines: a header that names the format and the job, then each task's count in order. It is
only ever appended to, so a kill can spoil no more than the last line, which is then dropped.
"""

import json
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from coachwhip.engine.runtime.files import exclusively
from coachwhip.engine.runtime.jobs import Task, Workers, run_in_order
from coachwhip.engine.runtime.stop import Stop

FORMAT = 1
SYNC_SECONDS = 5.0


def _read(data: bytes, path: Path, job: str, task_count: int) -> list[int]:
    header, *lines = data.split(b"\n")
    try:
        stored = json.loads(header)
        version, stored_job, stored_count = stored["coachwhip_checkpoint"], stored["job"], stored["tasks"]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not a checkpoint") from None
    if version != FORMAT:
        raise ValueError(f"{path} has format {version}, which needs a newer Coachwhip")
    if (stored_job, stored_count) != (job, task_count):
        raise ValueError(f"{path} is the checkpoint of another job: {stored_job}")
    counts = []
    for index, line in enumerate(filter(bytes.strip, lines[:-1])):
        try:
            number, count = json.loads(line)
        except (ValueError, TypeError):
            number = count = None
        if number != index or index >= task_count or not isinstance(count, int) or count < 0:
            raise ValueError(f"{path} is damaged at the count of task {index}")
        counts.append(count)
    return counts


def run_counts(
    job: str, tasks: Sequence[Task[int]], workers: Workers, stop: Stop, checkpoint: Path | None
) -> Iterator[int]:
    """As `run_in_order`. Counts already in the checkpoint are not worked out again."""
    if checkpoint is None:
        yield from run_in_order(tasks, workers, stop)
        return
    with exclusively(checkpoint) as file:
        data = file.read()
        counts = _read(data, checkpoint, job, len(tasks)) if data else []
        file.truncate(data.rfind(b"\n") + 1)
        if b"\n" not in data:
            header = {"coachwhip_checkpoint": FORMAT, "job": job, "tasks": len(tasks)}
            file.write(json.dumps(header).encode() + b"\n")
        yield from counts
        synced = time.monotonic()
        for number, count in enumerate(run_in_order(tasks[len(counts) :], workers, stop), len(counts)):
            file.write(b"[%d, %d]\n" % (number, count))
            file.flush()
            if time.monotonic() - synced > SYNC_SECONDS:
                os.fsync(file.fileno())
                synced = time.monotonic()
            yield count
