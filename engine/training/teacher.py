"""A teacher that scores batches: a program that reads samples, and writes a 16-bit score for each."""

import subprocess
from collections.abc import Sequence
from tempfile import TemporaryFile

from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.training.samples import SAMPLE_SIZE, SCORE


def label_samples(command: Sequence[str], samples: bytearray, stop: Stop) -> None:
    with TemporaryFile() as batch:  # `communicate` would feed a pipe 4 kB at a time
        batch.write(samples)
        batch.seek(0)
        process = subprocess.Popen(command, stdin=batch, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        with process, stop.calling(process.kill):
            scores, complaint = process.communicate()
    if stop.is_set():
        return
    count = len(samples) // SAMPLE_SIZE
    if process.returncode or len(scores) != 2 * count:
        said = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(
            f"the teacher {command[0]} must give 2 bytes for each of {count} samples, but gave {len(scores)} "
            f"and ended with status {process.returncode}{said and f': {said}'}. "
            "A UCI engine teaches through `label`"
        )
    samples[SCORE::SAMPLE_SIZE], samples[SCORE + 1 :: SAMPLE_SIZE] = scores[::2], scores[1::2]
