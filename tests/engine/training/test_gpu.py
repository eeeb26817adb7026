"""Where there is no GPU, PyTorch's CPU stands in. Its automatic gradients also judge the compiled trainer's."""

import random

import pytest

from coachwhip.engine import Position, Stop
from coachwhip.engine.core.trainer import Descent
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.fitting import Fitting
from coachwhip.engine.training.games import generate_positions
from coachwhip.engine.training.learner import Recipe, choose_gpu
from coachwhip.engine.training.samples import family, write_samples
from coachwhip.engine.training.weights import first_state, shared_spans, weight_count
from coachwhip.uci.cli.context import Context
from coachwhip.uci.commands import run_command

torch = pytest.importorskip("torch", reason="PyTorch is the extra `gpu`")
gpu = pytest.importorskip("coachwhip.engine.training.gpu")

DEVICE = gpu.find_gpu() or "cpu"
DEEP = Shape(64, 16, deep=True)
TENSE = Shape(128, 1, deep=True, threats=64)
RECIPE = Recipe(DEEP, batch=64, rate=0.002, decay=0.1, seed=1)


@pytest.fixture(scope="module")
def samples():
    """Families of every size, with lines of one and two plies."""
    rng, found = random.Random(1), bytearray()
    for fen in generate_positions("gpu", 500, 1, [], Stop()):
        position, lines = Position(fen), []
        for move in position.legal_moves[: rng.randint(1, 40)]:
            position.push(move)
            lines.append((rng.randint(-500, 500), [str(move), *map(str, position.legal_moves[:1])]))
            position.pop()
        found += family(position, lines)
    return found


def one_step(descent, shape, samples):
    rng, state, size = random.Random(2), first_state(shape, random.Random(3)), weight_count(shape)
    for name, part in shape.parts.items():  # no two zones or buckets alike
        spread = 0.5 if name == "last" else 0.05
        state[part.span] = type(state)("f", [rng.gauss(0, spread) for _ in state[part.span]])
    # On this grid the first layer's sums are exact, so no rounding decides on which side of a clip they fall.
    state[:size] = type(state)("f", [round(weight * 1024) / 1024 for weight in state[:size]])
    biases = shape.parts["biases"].span
    state[biases] = type(state)("f", [bias + 1 / 2048 for bias in state[biases]])
    families = descent.use(samples)[::-1]
    state[2 * size :] = type(state)("f", [1e-4]) * size
    descent.restore(state)
    measured = descent.measure(families, True)
    descent.step(0.01, 0.5)
    return measured, torch.tensor(descent.state()).view(3, -1)


@pytest.mark.parametrize("damaged", [False, True])
@pytest.mark.parametrize("shape", [Shape(32), DEEP, TENSE], ids=str)
def test_both_trainers_take_the_same_step(samples, shape, damaged):
    if damaged:
        samples = samples.copy()
        samples[9::64] = random.Random(4).choices([0x01, 0xEF, 0x2F], k=len(samples[9::64]))
    expected, expected_state = one_step(Descent(shape, shared_spans(shape)), shape, samples)
    measured, state = one_step(gpu.GpuDescent(shape, DEVICE), shape, samples)
    assert measured == pytest.approx(expected, rel=1e-4)
    assert expected_state[1].abs().max() > 0.1
    torch.testing.assert_close(state, expected_state, rtol=2e-3, atol=2e-4)


@pytest.mark.parametrize("shape", [DEEP, TENSE])
def test_no_tensor_is_left_on_the_default_device(samples, shape):
    """With a default that holds no data, a tensor that was not sent to the device cannot be used."""
    with torch.device("meta"):
        descent = gpu.GpuDescent(shape, DEVICE)
        families = descent.use(samples)[:50]
        descent.restore(before := first_state(shape, random.Random(1)))
        assert descent.measure(families, True)[0] > 0
        descent.step(0.01, 0)
        assert descent.state() != before


@pytest.mark.parametrize(("first", "second"), [(DEVICE, None), (None, DEVICE)])
def test_each_trainer_carries_on_from_the_others_checkpoint(samples, tmp_path, first, second):
    write_samples(path := tmp_path / "a.samples", samples)
    unbroken = list(Fitting([path], RECIPE, 2, tmp_path / "whole").epochs(Stop(), lambda *_: None))
    next(Fitting([path], RECIPE, 2, tmp_path / "parts", first).epochs(Stop(), lambda *_: None))
    (last,) = Fitting([path], RECIPE, 2, tmp_path / "parts", second).epochs(Stop(), lambda *_: None)
    assert last == pytest.approx(unbroken[-1], rel=1e-3)


def test_a_gpu_is_used_if_there_is_one(samples, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: True)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda: torch.device("cpu"))
    assert choose_gpu("cpu") is None
    write_samples(tmp_path / "a.samples", samples)
    assert run_command(["train", "fit", str(tmp_path), "--hidden", "32", "--epochs", "1"], Context()) == 0
    assert "on the GPU" in capfd.readouterr().err and (tmp_path / "network.nnue").exists()


def test_a_gpu_that_is_asked_for_and_missing_is_named(monkeypatch):
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: False)
    assert choose_gpu("auto") is None
    with pytest.raises(ValueError, match="PyTorch finds none"):
        choose_gpu("gpu")


@pytest.mark.parametrize(("version", "gpu_used"), [("2.9.1", None), ("2.10.0", "mps")])
def test_apples_gpu_is_used_only_where_pytorch_can_train_on_it(monkeypatch, version, gpu_used):
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: True)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda: torch.device("mps"))
    monkeypatch.setattr(torch, "__version__", type(torch.__version__)(version))
    assert choose_gpu("auto") == gpu_used
