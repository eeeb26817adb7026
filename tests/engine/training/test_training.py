import random
import shutil
import sys
from array import array
from operator import sub

import chess
import pytest
from support import STORED, output, random_boards, refusal

from coachwhip.engine import Position, Stop
from coachwhip.engine.core.chess import Searcher, sample_of_line
from coachwhip.engine.core.nnue.shape import SEARCH_SCALE
from coachwhip.engine.core.trainer import Descent
from coachwhip.engine.search.network import read_network, read_weights
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training import games, starts
from coachwhip.engine.training.fitting import Fitting
from coachwhip.engine.training.learner import Learner, Recipe, choose_gpu
from coachwhip.engine.training.samples import read_samples
from coachwhip.engine.training.wdl import fit_model
from coachwhip.engine.training.weights import shared_spans, weight_count

TENSE = Shape(160, 1, deep=True, threats=64)
RECIPE = Recipe(Shape(64, 16, deep=True), batch=16, rate=0.004, decay=0.05, seed=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    output("train", "generate", folder, "--shards", 2, "--shard-size", 700, "--depth", 2)
    output("train", "label", folder, "--lines", 4)
    return folder


def fitting(folder, checkpoint, shape=RECIPE.shape):
    return Fitting(sorted(folder.glob("*.samples")), RECIPE._replace(shape=shape), 4, checkpoint)


def test_games_give_legal_positions_and_trading_down_gives_more_endgames(monkeypatch):
    endgames = []
    for share in (0, starts.ENDGAME_SHARE):
        monkeypatch.setattr(starts, "ENDGAME_SHARE", share)
        boards = [chess.Board(fen) for fen in games.generate_positions("seed", 3000, 2, [], Stop())]
        assert len(boards) == 3000 and all(board.is_valid() for board in boards)
        endgames.append(sum(len(board.piece_map()) < 16 for board in boards))
    assert endgames[1] > 1.3 * endgames[0]


@pytest.mark.parametrize(
    "shape", [Shape(32), Shape(96, 1, deep=True, byte_rows=True), RECIPE.shape, TENSE], ids=str
)
def test_the_engine_agrees_with_the_trainer(folder, tmp_path, shape):
    fit = fitting(folder, tmp_path / "checkpoint", shape)
    epochs = list(fit.epochs(Stop(), lambda *_: None))
    assert epochs[-1].loss < epochs[0].loss / 2
    (tmp_path / "net").write_bytes(fit.network())
    searcher, errors = Searcher(read_network(tmp_path / "net")), []
    for board in random_boards(3, 11, plies=60):
        position = Position(board.fen())
        for move in position.legal_moves[:4]:
            if sample := sample_of_line(position, [move], 0, True):
                fit.descent.measure(fit.descent.use(bytearray(sample)), False)
                position.push(move)
                errors.append(abs(searcher.static_score(position) - fit.descent.last_output * SEARCH_SCALE))
                position.pop()
    assert len(errors) > 20 and max(errors) < 25  # the rounding of the weights, in the search's units


@pytest.mark.parametrize("shape", [RECIPE.shape, TENSE], ids=str)
def test_a_family_scores_as_its_samples_do_alone(folder, tmp_path, shape):
    fit = fitting(folder, tmp_path / "checkpoint", shape)
    list(fit.epochs(Stop(), lambda *_: None))
    samples = bytearray((folder / "1-000000.samples").read_bytes()[32:])
    loners = samples.copy()
    loners[27::32] = b"\1" * (len(samples) // 32)
    measured = [fit.descent.measure(fit.descent.use(either), False) for either in (samples, loners)]
    assert measured[0] == pytest.approx(measured[1], rel=1e-5)


@pytest.mark.parametrize("threads", [2, 5])
def test_threads_take_the_steps_of_one_and_the_same_ones_on_every_run(folder, tmp_path, threads):
    def after_steps(count):
        learner = Learner(RECIPE._replace(threads=count), {}, tmp_path / "none", None)
        families, measured = learner.descent.use(bytearray(read_samples(folder / "1-000000.samples"))), []
        for batch in (families[:200], families[200:400], families[400:401]):
            measured += learner.descent.measure(batch, True)
            learner.descent.step(0.001, 0.5)
        return measured, learner.descent.state()

    (expected, alone), (measured, together) = after_steps(1), after_steps(threads)
    assert measured == pytest.approx(expected, rel=1e-4)
    assert max(map(abs, map(sub, together, alone))) < 1e-3 < max(alone[weight_count(RECIPE.shape) :])
    assert after_steps(threads) == (measured, together)


def test_a_resumed_fit_ends_as_an_unbroken_one(folder, tmp_path):
    whole, stop = fitting(folder, tmp_path / "a"), Stop()
    list(whole.epochs(stop, lambda *_: None))
    assert (
        len(
            list(
                fitting(folder, tmp_path / "b").epochs(
                    stop, lambda done, total: done > 0.6 * total and stop.set()
                )
            )
        )
        == 2
    )
    resumed = fitting(folder, tmp_path / "b")
    assert [epoch.number for epoch in resumed.epochs(Stop(), lambda *_: None)] == [3, 4]
    assert resumed.network() == whole.network()


def test_the_commands_resume_and_refuse_another_jobs_checkpoint(folder):
    before = (folder / "1-000001.samples").read_bytes()
    (folder / "1-000001.samples").unlink()
    assert output("train", "label", folder, "--lines", 4).count("samples\n") == 1
    assert (folder / "1-000001.samples").read_bytes() == before
    output("train", "fit", folder, "--hidden", 32, "--epochs", 1, "--fit-threads", 2)
    assert "error" not in output(stdin=f"setoption name EvalFile value {folder / 'network.nnue'}\neval\n")
    assert "other samples or settings" in refusal("train", "fit", folder, "--hidden", 64, "--epochs", 1)


def test_a_gpu_is_optional_but_not_when_asked_for(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert choose_gpu("auto") is None
    with pytest.raises(ValueError, match="PyTorch is not installed"):
        choose_gpu("gpu")


@pytest.mark.parametrize(
    ("start", "shape"),
    [
        (STORED / "format-1.nnue", Shape(32, 8)),
        (STORED / "format-2.nnue", Shape(96, 16)),
        (STORED / "format-2.nnue", Shape(64, 8, deep=True)),
        (STORED / "format-3.nnue", Shape(128, 16, deep=True)),
        (STORED / "format-3.nnue", Shape(128, 8, deep=True, threats=64)),
    ],
)
def test_a_grown_network_starts_by_scoring_as_it_did(tmp_path, start, shape):
    learner = Learner(RECIPE._replace(shape=shape, start=start), {}, tmp_path / "checkpoint", None)
    (tmp_path / "net").write_bytes(learner.network())
    positions = [Position(board.fen()) for board in random_boards(2, 3)]
    old, new = (
        [Searcher(network).static_score(position) for position in positions[::9]]
        for network in map(read_network, (start, tmp_path / "net"))
    )
    assert max(map(abs, old)) > 40 and new == pytest.approx(old, abs=6)


def test_a_network_cannot_shrink(tmp_path):
    with pytest.raises(ValueError, match="can only grow"):
        Learner(RECIPE._replace(shape=Shape(64), start=STORED / "format-3.nnue"), {}, tmp_path / "a", None)


def stored_fit(checkpoint):
    return Fitting([STORED / "format-1.samples"], Recipe(Shape(32), 16, 0.002, 0.05, 1), 3, checkpoint)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_checkpoint_keeps_its_weights_and_carries_on(tmp_path, version):
    path = shutil.copy(STORED / f"format-{version}-fit.checkpoint", tmp_path / "checkpoint")
    fit, shape = stored_fit(path), Shape(32)
    stored, state = array("f", path.read_bytes().partition(b"\n")[2]), fit.descent.state()
    zones, length = shape.parts["hidden"].span, len(stored) // 3
    for third in range(3):
        new = state[third * weight_count(shape) :]
        in_old_order = new[shared_spans(shape)["hidden"]] + new[zones.stop : shape.size] + new[zones]
        assert in_old_order[:length] == stored[third * length :][:length]
    assert any(state[zones]) == (version == 2)
    epochs = list(fit.epochs(Stop(), lambda *_: None))
    assert [epoch.number for epoch in epochs] == [2, 3] and epochs[1].loss < epochs[0].loss < 0.0211
    assert stored_fit(path).network() == fit.network()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-4], "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: b"[]\n", "damaged"),
        (lambda data: data.replace(b'_done": 1', b'_done": "1"', 1), "damaged"),
        (lambda data: data.replace(b'_done": 1', b'_done": 4', 1), "damaged"),
        (lambda data: data.replace(b'_fit": 1', b'_fit": 2', 1), "damaged"),
        (lambda data: data.replace(b'_fit": 1', b'_fit": 4', 1), "newer"),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_kept(tmp_path, damage, cause):
    data = damage((STORED / "format-1-fit.checkpoint").read_bytes())
    (tmp_path / "checkpoint").write_bytes(data)
    with pytest.raises(ValueError, match=cause):
        stored_fit(tmp_path / "checkpoint")
    assert (tmp_path / "checkpoint").read_bytes() == data


def test_stored_samples_of_format_1_are_read_whole():
    descent = Descent(Shape(32), shared_spans(Shape(32)))
    families = descent.use(bytearray(read_samples(STORED / "format-1.samples")))
    assert (len(families), descent.measure(families, False)[1]) == (121, 200)


def test_a_stored_checkpoint_of_format_3_gives_the_stored_network(tmp_path):
    path = shutil.copy(STORED / "format-3-fit.checkpoint", tmp_path / "checkpoint")
    fit = Fitting([STORED / "format-1.samples"], Recipe(Shape(32, 1, True), 16, 0.01, 0.05, 1), 9, path)
    (tmp_path / "net").write_bytes(fit.network())
    assert fit.passes_done == 9 and read_weights(tmp_path / "net") == read_weights(STORED / "format-4.nnue")


def test_the_win_model_is_recovered_from_games_that_follow_it():
    rng, seen = random.Random(12), []
    for _ in range(20_000):
        score, share = 20 * rng.randint(-25, 25), rng.choice([0.0, 0.5, 1.0])
        win, loss = (1 / (1 + 2.718281828 ** ((150 + 100 * share - side * score) / 60)) for side in (1, -1))
        seen.append((score, share, rng.choices([1, -1, 0], [win, loss, 1 - win - loss])[0]))
    centre, spread = fit_model(seen)
    assert [*centre, *spread] == pytest.approx([150, 250, 60, 60], abs=8)
