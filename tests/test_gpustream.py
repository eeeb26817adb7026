"""Where there is no NVIDIA GPU, Triton's interpreter runs the kernels on the CPU."""

import os
import random
from array import array
from io import BytesIO

import chess
import pytest

from coachwhip.engine import Position, Stop
from coachwhip.engine.core.chess import Searcher
from coachwhip.engine.core.nnue.shape import SEARCH_SCALE
from coachwhip.engine.search.network import pack_network, read_network, read_weights
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.stream import Source, game_samples
from coachwhip.engine.training.weights import first_state

torch = pytest.importorskip("torch", reason="PyTorch is the extra `gpu`")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
os.environ["TRITON_INTERPRET"] = str(int(DEVICE == "cpu"))
pytest.importorskip("triton", reason="Triton is not installed")
boards, pupil, teacher = (pytest.importorskip(f"gpustream.{name}") for name in ("boards", "pupil", "teacher"))
command = pytest.importorskip("gpustream.__main__")
gpu = pytest.importorskip("coachwhip.engine.training.gpu")

SHAPE = Shape(256, 8, deep=True, byte_rows=True)


@pytest.fixture(scope="module")
def samples():
    made = game_samples(Source((), [], 1, 1), "seed", 128 * 7, Stop())
    return torch.frombuffer(made, dtype=torch.long).view(-1, 4)[::7].contiguous().to(DEVICE)


@pytest.fixture(scope="module")
def learner():
    state, rng = first_state(SHAPE, random.Random(1)), random.Random(2)
    for name, part in SHAPE.parts.items():  # no two zones or buckets alike
        spread = 0.5 if name == "last" else 0.04
        state[part.span] = array("f", [rng.uniform(-spread, spread) for _ in state[part.span]])
    with pytest.MonkeyPatch.context() as patch:
        if DEVICE == "cpu":  # the interpreter's time goes by the number of blocks
            patch.setattr(pupil, "ADAM_BLOCK", 2**15)
        yield pupil.Pupil(SHAPE, state, DEVICE)


def as_python_chess(found, turns):
    for (own, *bits), turn in zip(found.tolist(), turns.tolist(), strict=True):
        board = chess.Board(None)
        for square in range(64):
            kind = sum((word >> square & 1) << place for place, word in enumerate(bits))
            board.set_piece_at(square, chess.Piece(kind, own >> square & 1 == 1) if kind else None)
        yield board if turn else board.mirror()


def within_two_plies(board):
    yield board.board_fen(), board.turn
    for move in list(board.legal_moves):
        board.push(move)
        yield board.board_fen(), board.turn
        for reply in list(board.legal_moves):
            board.push(reply)
            yield board.board_fen(), board.turn
            board.pop()
        board.pop()


def test_varied_boards_are_at_rest_and_within_two_legal_moves_of_their_samples(samples):
    torch.manual_seed(1)
    before, after = (list(as_python_chess(*boards.boards_of(samples, tries))) for tries in (0, 4))
    changed = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    assert len(changed) > 64 and {old.turn == new.turn for old, new in changed} == {False, True}
    for old, new in changed:
        assert new.is_valid() and not new.is_check() and (new.board_fen(), new.turn) in within_two_plies(old)
        for move in new.generate_legal_captures():
            assert new.is_attacked_by(not new.turn, move.to_square)


def test_the_engine_scores_a_pupils_file_as_the_pupil_does(samples, learner, tmp_path):
    found, turns = boards.boards_of(samples)
    (tmp_path / "net").write_bytes(learner.network())
    searcher = Searcher(read_network(tmp_path / "net"))
    scores = [searcher.static_score(Position(board.fen())) for board in as_python_chess(found, turns)]
    assert max(scores) - min(scores) > 100
    assert scores == pytest.approx((learner.logits(found) * SEARCH_SCALE).tolist(), abs=3)


class RoundingDescent(gpu.GpuDescent):
    """It rounds products as the pupil does, or a unit near its clip could fall on the other side."""

    def _layer(self, weights, name, inputs, buckets):
        if name in ("output", "first"):
            step = pupil.layers.BY_PRODUCT.value
            inputs = inputs + ((inputs / step + 0.5001).floor() * step - inputs).detach()
        return super()._layer(weights, name, inputs, buckets)


def test_the_gradient_is_that_of_pytorch(samples, learner):
    judge = RoundingDescent(SHAPE, DEVICE)
    weights, slopes = (
        torch.zeros_like(judge.gradient),
        torch.linspace(-0.02, 0.03, len(samples), device=DEVICE),
    )
    for name, part in learner.parts.items():
        weights[part.span] = learner.rounded[name].float() / part.one
    logits = judge._logits(weights.requires_grad_(), samples.view(torch.uint8).long())
    (expected,) = torch.autograd.grad(logits @ slopes, weights)
    learner.logits(boards.boards_of(samples)[0])
    learner.add_gradient(slopes)
    for name, part in learner.parts.items():
        error = learner.gradient[name] / pupil.SLOPE_SCALE - expected[part.span]
        share = 0.15 if name in ("hidden", "biases") else 0.005  # they differ on a sum at its clip
        assert error.norm() < share * expected[part.span].norm(), name


def test_a_step_is_that_of_the_other_trainers(learner):
    judge = gpu.GpuDescent(SHAPE, DEVICE)
    learner.values[1], learner.values[2] = 0, pupil.SLOPE_SCALE**2
    judge.values[0], judge.values[2] = learner.values[0], 1
    for name, part in learner.parts.items():
        learner.gradient[name].normal_(0, pupil.SLOPE_SCALE)
        judge.gradient[part.span] = learner.gradient[name] / pupil.SLOPE_SCALE
        judge.gradient[judge.shared[name]] = judge.gradient[part.span].view(part.groups, -1).sum(0)
    learner.pace[0], learner.pace[1] = 0.01, 1 - 0.01 * 0.5
    learner.step()
    judge.step(0.01, 0.5)
    torch.testing.assert_close(learner.values[0], judge.values[0])
    assert not any(gradient.any() for gradient in learner.gradient.values())


@pytest.mark.parametrize("byte_rows", [False, True])
def test_a_start_loses_its_threats_and_nothing_else(tmp_path, byte_rows):
    tense = Shape(128, 1, deep=True, byte_rows=byte_rows, threats=64)
    weights = array("h", random.Random(1).choices(range(-100, 100), k=tense.size))
    (tmp_path / "tense").write_bytes(pack_network(tense, weights))
    del weights[tense.parts["threats"].span]
    (tmp_path / "plain").write_bytes(pack_network(tense._replace(threats=0), weights))
    assert command.without_threats(*read_weights(tmp_path / "tense")) == read_weights(tmp_path / "plain")


def test_the_teachers_packed_numbers_are_read():
    data = bytes.fromhex("00 02 7e ff00 817f 8001 c0bb78")
    file = BytesIO(teacher.PACKED + len(data).to_bytes(4, "little") + data)
    assert teacher._packed_numbers(file, DEVICE).tolist() == [0, 2, -2, 127, -127, 128, -123456]


def test_a_file_that_is_no_teacher_is_named(tmp_path):
    (tmp_path / "net").write_bytes(b"CWNN")
    with pytest.raises(ValueError, match=r"net is not Stockfish 17\.1's large network"):
        teacher.Teacher(tmp_path / "net", DEVICE)
