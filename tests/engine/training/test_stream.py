import sys
import threading

import chess
import pytest
from support import STORED, output, refusal

from coachwhip.engine import Engine, Position, Stop
from coachwhip.engine.core.chess import Searcher
from coachwhip.engine.core.samples.constants import MAX_FAMILY
from coachwhip.engine.runtime.jobs import local_workers
from coachwhip.engine.search.network import built_in_network, read_weights
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training import stream
from coachwhip.engine.training.learner import Recipe
from coachwhip.engine.training.samples import unpack_sample

MATERIALIST = """
import struct, sys
while sample := sys.stdin.buffer.read(32):
    codes = [byte >> shift & 15 for byte in sample[8:24] for shift in (0, 4)]
    score = sum([0, 100, 300, 300, 500, 900, 0][code // 2] * (1 if code % 2 == sample[26] else -1) for code in codes)
    sys.stdout.buffer.write(struct.pack("<h", score))
"""
SOURCE = stream.Source([sys.executable, "-c", MATERIALIST], [], 1, 3)


def boards(samples):
    for at in range(0, len(samples), 32):
        pieces, turn, score = unpack_sample(samples[at : at + 32])
        board = chess.Board(None)
        board.set_piece_map(
            {square: chess.Piece(code // 2, code % 2 == 1) for square, code in enumerate(pieces) if code}
        )
        board.turn = turn
        yield board, score


def test_the_samples_are_quiet_positions_of_every_phase_that_the_search_evaluated():
    samples, searcher = stream.game_samples(SOURCE, "seed", 8000, Stop()), Searcher(built_in_network())
    assert len(samples) == 32 * 8000 and samples == stream.game_samples(SOURCE, "seed", 8000, Stop())
    phases = set()
    for board, score in boards(b"".join(samples[at : at + 32] for at in range(0, len(samples), 32 * 21))):
        assert board.is_valid() and not board.is_check() and not board.is_game_over()
        assert searcher.static_score(Position(board.fen())) == score
        phases.add((board.occupied.bit_count() - 1) // 8)
    assert phases == {0, 1, 2, 3}


def test_a_search_with_more_samples_than_a_family_holds_gives_several():
    def sizes(lines):
        samples = stream.game_samples(SOURCE._replace(depth=5, family_size=lines), "seed", 6000, Stop())
        return [len(rest) + 1 for rest in samples[27::32].split(b"\1")[1:]]

    assert max(sizes(200)) == MAX_FAMILY and max(sizes(40)) == 40


def test_only_a_stream_takes_more_lines_than_a_family_holds(tmp_path):
    assert "--lines is at most 64 for label" in refusal("train", "label", str(tmp_path), "--lines", "65")


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_the_whole_next_round_is_made_while_one_is_learnt(tmp_path, monkeypatch, threads):
    made = threading.Semaphore(0)

    def counted(source, seed, count, stop):
        made.release()
        return stream.game_samples(source, seed, count, stop)

    monkeypatch.setattr(stream, "TASK_SAMPLES", 50)
    monkeypatch.setattr(stream, "labelled_samples", counted)
    learner = stream.Stream(Recipe(Shape(32, 1, True), 8, 0.004, 0, 1), 8 * 50, tmp_path / "state")
    with local_workers(threads) as workers:
        rounds = learner.rounds(SOURCE, 3 * 8 * 50, workers, Stop(), lambda *_: None)
        next(rounds)
        assert all(made.acquire(timeout=20) for _ in range(2 * 8))


def test_each_sample_gets_the_teachers_score():
    labelled = list(boards(stream.labelled_samples(SOURCE, "seed", 900, Stop())))
    points = {1: 100, 2: 300, 3: 300, 4: 500, 5: 900, 6: 0}
    for board, score in labelled:
        men = board.piece_map().values()
        assert score == sum(points[man.piece_type] * (1 if man.color == board.turn else -1) for man in men)
    assert min(score for _, score in labelled) < 0 < max(score for _, score in labelled)


@pytest.mark.parametrize("reuse", [1, 2])
def test_a_stream_learns_and_resumes_on_other_threads_to_the_same_weights(tmp_path, monkeypatch, reuse):
    monkeypatch.setattr(stream, "TASK_SAMPLES", 4000)

    def run(name, threads, stop_at=2.0):
        learner, stop = (
            stream.Stream(Recipe(Shape(32, 1, True), 8, 0.004, 0, 1), 6000, tmp_path / name, reuse=reuse),
            Stop(),
        )
        with local_workers(threads) as workers:
            rounds = list(
                learner.rounds(
                    SOURCE, 24_000, workers, stop, lambda done, total: done > stop_at * total and stop.set()
                )
            )
        return rounds, learner.network()

    rounds, network = run("whole", 1)
    assert [done.samples for done in rounds] == [6000, 12_000, 18_000, 24_000]
    (tmp_path / "net").write_bytes(network)
    engine = Engine(network=tmp_path / "net")
    ahead, behind = (engine.evaluate(Position(f"4k3/pppp4/8/8/8/2N5/PPPPPP2/R3K3 {side}")) for side in "wb")
    assert ahead > 40 and behind < -40
    assert run("parts", 2, stop_at=0.6)[0] == rounds[:2]
    assert run("parts", 2) == (rounds[2:], network)


@pytest.mark.parametrize(
    ("code", "cause"), [("print('uciok')", "but gave 6"), ("exit('no network')", "status 1: no network")]
)
def test_a_teacher_that_fails_is_named(code, cause):
    with pytest.raises(ValueError, match=cause):
        stream.labelled_samples(SOURCE._replace(teacher=[sys.executable, "-c", code]), "seed", 100, Stop())


def test_the_command_grows_a_network_and_can_be_given_more_samples(tmp_path):
    (tmp_path / "teacher.py").write_text(MATERIALIST)
    words = [
        "train",
        "stream",
        tmp_path / "run",
        "--start",
        STORED / "format-2.nnue",
        "--deep",
        "--round",
        500,
        "--device",
        "cpu",
    ]
    assert "needs --teacher" in refusal(*words)
    words += ["--teacher", f'"{sys.executable}" "{tmp_path / "teacher.py"}"']
    assert output(*words, "--samples", 1000).count(" samples: loss") == 2
    assert output(*words, "--samples", 1500).startswith("1500 samples: loss")
    assert read_weights(tmp_path / "run" / "network.nnue")[0] == Shape(64, 8, deep=True)


@pytest.mark.parametrize("words", [["--hidden", 32, "--byte-rows"], ["--start", STORED / "format-5.nnue"]])
def test_rows_are_bytes_when_asked_for_or_when_those_of_the_start_are(tmp_path, words):
    (tmp_path / "teacher.py").write_text(MATERIALIST)
    teacher = f'"{sys.executable}" "{tmp_path / "teacher.py"}"'
    output("train", "stream", tmp_path, "--teacher", teacher, "--samples", 500, "--device", "cpu", *words)
    assert read_weights(tmp_path / "network.nnue")[0].byte_rows


def test_each_sample_is_learnt_in_as_many_rounds_as_it_is_reused(tmp_path, monkeypatch):
    learner = stream.Stream(Recipe(Shape(32, 1), 8, 0.004, 0, 1), 600, tmp_path / "state", reuse=3)
    learn, seen = learner.learn, []

    def counting(families, *rest):
        seen.append(learner.descent.measure(families, False)[1])
        return learn(families, *rest)

    monkeypatch.setattr(learner, "learn", counting)
    with local_workers(1) as workers:
        list(learner.rounds(SOURCE, 3000, workers, Stop(), lambda done, total: None))
    assert seen == [600, 1200, 1800, 1800, 1800]
