"""PyTorch's CPU stands in for the GPU. Its automatic gradients also judge those of the compiled trainer."""

import random

import pytest

from coachwhip.engine import Position, Stop
from coachwhip.engine.core.trainer import Descent
from coachwhip.engine.training.fitting import Fitting, Recipe, choose_gpu
from coachwhip.engine.training.games import generate_positions
from coachwhip.engine.training.samples import family, write_samples
from coachwhip.engine.training.weights import first_state, layout
from coachwhip.uci.cli.context import Context
from coachwhip.uci.commands import run_command

torch = pytest.importorskip("torch", reason="PyTorch is the extra `gpu`")
gpu = pytest.importorskip("coachwhip.engine.training.gpu")

RECIPE = Recipe(width=32, epochs=2, batch=64, rate=0.002, decay=0.1, seed=1)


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


def one_step(descent, families):
    rng, state = random.Random(2), first_state(32, random.Random(3))
    size = layout(32).zones.stop
    for index in range(layout(32).output.start, size):
        state[index] += rng.gauss(0, 0.05)  # no two zones or buckets alike
    state[2 * size :] = type(state)("f", [1e-4]) * size
    descent.restore(state)
    measured = descent.measure(families, True)
    descent.step(0.01, 0.5)
    return measured, torch.tensor(descent.state()).view(3, -1)


@pytest.mark.parametrize("damaged", [False, True])
def test_both_trainers_take_the_same_step(samples, damaged):
    if damaged:
        samples = samples.copy()
        samples[9::64] = random.Random(4).choices([0x01, 0xEF, 0x2F], k=len(samples[9::64]))
    compiled = Descent(32, samples)
    families = compiled.families()[::-1]
    expected, expected_state = one_step(compiled, families)
    measured, state = one_step(gpu.GpuDescent(32, samples, "cpu"), families)
    assert measured == pytest.approx(expected, rel=1e-4)
    assert expected_state[1].abs().max() > 0.1
    torch.testing.assert_close(state, expected_state, rtol=2e-3, atol=2e-4)


def test_no_tensor_is_left_on_the_default_device(samples):
    """With a default that holds no data, a tensor that was not sent to the device cannot be used."""
    families = Descent(32, samples).families()[:50]
    with torch.device("meta"):
        descent = gpu.GpuDescent(32, samples, "cpu")
        descent.restore(before := first_state(32, random.Random(1)))
        assert descent.measure(families, True)[0] > 0
        descent.step(0.01, 0)
        assert descent.state() != before


@pytest.mark.parametrize(("first", "second"), [("cpu", None), (None, "cpu")])
def test_each_trainer_carries_on_from_the_others_checkpoint(samples, tmp_path, first, second):
    write_samples(path := tmp_path / "a.samples", samples)
    unbroken = list(Fitting([path], RECIPE, tmp_path / "whole").epochs(Stop(), lambda *_: None))
    next(Fitting([path], RECIPE, tmp_path / "parts", first).epochs(Stop(), lambda *_: None))
    (last,) = Fitting([path], RECIPE, tmp_path / "parts", second).epochs(Stop(), lambda *_: None)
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
