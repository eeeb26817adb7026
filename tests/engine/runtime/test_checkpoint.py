import re
import shutil
from functools import partial

import pytest
from support import STORED, output, refusal

from coachwhip.engine import Stop
from coachwhip.engine.runtime.checkpoint import job_of, run_counts
from coachwhip.engine.runtime.jobs import local_workers

COUNTS = [4865609, 0, 197281, 2**70]
PERFT = ["perft", 7, "--fen", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w"]


@pytest.fixture
def path(tmp_path):
    resume(tmp_path / "checkpoint")
    return tmp_path / "checkpoint"


def resume(path, job="a job"):
    """The counts, and the tasks that had to be run for them."""
    ran = []

    def task(number, stop):
        ran.append(number)
        return COUNTS[number]

    with local_workers(1) as workers:
        return list(run_counts(job, [partial(task, n) for n in range(4)], workers, Stop(), path)), ran


def test_no_changed_digit_gives_a_wrong_count(path):
    whole, refused = path.read_bytes(), 0
    digits = [found.start() for found in re.finditer(rb"\d", whole)]
    for at in digits:
        path.write_bytes(damaged := whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        try:
            assert resume(path)[0] == COUNTS
        except ValueError:
            refused += path.read_bytes() == damaged
    assert refused == len(digits) > 50


def test_a_damaged_line_is_named_and_only_its_task_is_counted_again(path):
    path.write_text(path.read_text().replace("4865609", "4965609"))
    with pytest.raises(ValueError, match="checkpoint:2: the line is damaged"):
        resume(path)
    path.write_text(re.sub(r".*4965609.*\n", "", path.read_text()))
    assert resume(path) == (COUNTS, [0]) and resume(path) == (COUNTS, [])


def test_a_line_from_another_job_or_without_its_checksum_is_refused(path, tmp_path):
    resume(tmp_path / "other", "another job")
    header = path.read_text().splitlines()[0]
    for line in (tmp_path / "other").read_text().splitlines()[1], "[0, 4865609]", "[" * 100_000:
        path.write_text(f"{header}\n{line}\n")
        with pytest.raises(ValueError, match="damaged"):
            resume(path)


def test_a_file_cut_anywhere_after_its_header_resumes(path):
    whole = path.read_bytes()
    for length in range(whole.index(b"\n"), len(whole)):
        path.write_bytes(whole[:length])
        assert resume(path)[0] == COUNTS and path.read_bytes() == whole


def test_a_file_as_an_editor_saves_it_resumes(path):
    path.write_text(path.read_text().replace("\n", "\r\n\r\n"), encoding="utf-8-sig", newline="")
    assert resume(path) == (COUNTS, [])


def test_a_checkpoint_tells_its_job(path, tmp_path):
    (tmp_path / "notes").write_text("my notes")
    assert [job_of(it) for it in (path, tmp_path / "notes", tmp_path, None)] == ["a job", None, None, None]


def test_what_is_added_to_format_1_has_checksums(path):
    path.write_text('{"coachwhip_checkpoint": 1, "job": "a job", "tasks": 4}\n[0, 4865609]\n[1, 0]\n')
    assert resume(path) == (COUNTS, [2, 3]) and resume(path) == (COUNTS, [])
    path.write_text(path.read_text().replace("197281", "197282"))
    with pytest.raises(ValueError, match=":4: the line is damaged"):
        resume(path)


def test_a_half_done_checkpoint_of_format_2_still_resumes(tmp_path):
    path = shutil.copy(STORED / "format-2-perft.checkpoint", tmp_path)
    assert output(*PERFT, "--checkpoint", path).endswith("Nodes searched: 178633661\n")


@pytest.mark.parametrize("name", ["/dev/full", "/dev/null", "."])
def test_a_device_or_folder_is_no_checkpoint(name):
    assert f"{name} cannot be a checkpoint" in refusal("perft", 2, "--checkpoint", name)
