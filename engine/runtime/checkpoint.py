"""Lets a long count carry on after it was killed.

The file is JSON lines: a header that names the format and the job, then `[task, count, checksum]` for each
task that is done. The checksum is the CRC-32 of the text `JOB TASK COUNT`. The file is only ever appended
to, so a kill can spoil no more than the last line, which is then dropped.

Format 1 had `[task, count]`, in the tasks' order. What is added to such a file has checksums.
"""

import json
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

from coachwhip.engine.runtime.files import exclusively
from coachwhip.engine.runtime.jobs import Task, Workers, run_in_order
from coachwhip.engine.runtime.stop import Stop

FORMAT = 2
SYNC_SECONDS = 5.0
MAX_LINE_BYTES = 1 << 16


def _record(job: str, task: int, count: int) -> list[int | str]:
    return [task, count, f"{zlib.crc32(f'{job} {task} {count}'.encode()):08x}"]


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def job_of(path: Path | None) -> str | None:
    """The job that a checkpoint belongs to. None if there is no such file, or it is no checkpoint."""
    if path is None or not path.is_file():
        return None
    with open(path, "rb") as file:
        match _parse(file.readline(MAX_LINE_BYTES)):
            case {"coachwhip_checkpoint": int(), "job": str(job)}:
                return job
    return None


def _version_of(header: bytes, path: Path, job: str, task_count: int) -> int:
    match _parse(header):
        case {"coachwhip_checkpoint": int(version)} if version > FORMAT:
            raise ValueError(f"{path} has format {version}, which needs a newer Coachwhip")
        case {"coachwhip_checkpoint": int(version), "job": stored_job, "tasks": stored_count}:
            if (stored_job, stored_count) != (job, task_count):
                raise ValueError(f"{path} is the checkpoint of another job: {stored_job}")
            return version
    raise ValueError(f"{path} is not a checkpoint")


def _resume(file: BinaryIO, path: Path, job: str, task_count: int) -> dict[int, int]:
    """The stored counts by task. Unless it is refused, the file then has a header and only whole lines."""
    lines = iter(lambda: file.readline(MAX_LINE_BYTES), b"")
    header = next(lines, b"")
    version = _version_of(header, path, job, task_count) if header else FORMAT
    counts: dict[int, int] = {}
    whole = len(header) if header.endswith(b"\n") else 0
    for number, line in enumerate(lines, 2):
        if not line.endswith(b"\n") and not file.read(1):
            break
        match record := _parse(line):
            case [int(task), int(count), _] if record == _record(job, task, count):
                counts[task] = count
            case [int(task), int(count)] if version == 1 and task == len(counts) < task_count and count >= 0:
                counts[task] = count
            case _ if line.strip():
                which = "it and the lines below it" if version == 1 else "it"
                raise ValueError(f"{path}:{number}: the line is damaged. Delete {which}, to count that again")
        whole += len(line)
    file.truncate(whole)
    if not whole:
        _append(file, {"coachwhip_checkpoint": FORMAT, "job": job, "tasks": task_count})
    return counts


def _append(file: BinaryIO, value: object) -> None:
    file.write(json.dumps(value).encode() + b"\n")
    file.flush()


def run_counts(
    job: str, tasks: Sequence[Task[int]], workers: Workers, stop: Stop, checkpoint: Path | None
) -> Iterator[int]:
    """As `run_in_order`. Counts already in the checkpoint are not worked out again."""
    if checkpoint is None:
        yield from run_in_order(tasks, workers, stop)
        return
    if checkpoint.exists() and not checkpoint.is_file():
        raise ValueError(f"{checkpoint} cannot be a checkpoint: it is not a regular file")
    with exclusively(checkpoint) as file:
        stored, synced = _resume(file, checkpoint, job, len(tasks)), time.monotonic()
        missing = (task for number, task in enumerate(tasks) if number not in stored)
        with closing(run_in_order(missing, workers, stop)) as fresh:
            for number in range(len(tasks)):
                if number in stored:
                    yield stored[number]
                    continue
                if (count := next(fresh, None)) is None:
                    return
                _append(file, _record(job, number, count))
                if time.monotonic() - synced > SYNC_SECONDS:
                    os.fsync(file.fileno())
                    synced = time.monotonic()
                yield count
