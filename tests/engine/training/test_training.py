import random
import shutil
import sys
from array import array

import chess
import pytest
from support import STORED, output, random_boards, refusal

from coachwhip.engine import Position, Stop
from coachwhip.engine.core.chess import Searcher, sample_of_line
from coachwhip.engine.core.nnue.shape import SEARCH_SCALE
from coachwhip.engine.core.trainer import Descent
from coachwhip.engine.search.network import read_network
from coachwhip.engine.training import games
from coachwhip.engine.training.fitting import Fitting, Recipe, choose_gpu
from coachwhip.engine.training.samples import read_samples
from coachwhip.engine.training.wdl import fit_model
from coachwhip.engine.training.weights import layout

RECIPE = Recipe(width=32, epochs=4, batch=16, rate=0.004, decay=0.05, seed=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    output("train", "generate", folder, "--shards", 2, "--shard-size", 700, "--depth", 2)
    output("train", "label", folder, "--lines", 4)
    return folder


def fitting(folder, checkpoint):
    return Fitting(sorted(folder.glob("*.samples")), RECIPE, checkpoint)


def test_games_give_legal_positions_and_trading_down_gives_more_endgames(monkeypatch):
    endgames = []
    for share in (0, games.ENDGAME_SHARE):
        monkeypatch.setattr(games, "ENDGAME_SHARE", share)
        boards = [chess.Board(fen) for fen in games.generate_positions("seed", 3000, 2, [], Stop())]
        assert len(boards) == 3000 and all(board.is_valid() for board in boards)
        endgames.append(sum(len(board.piece_map()) < 16 for board in boards))
    assert endgames[1] > 1.3 * endgames[0]


def test_the_engine_agrees_with_the_trainer(folder, tmp_path):
    fit = fitting(folder, tmp_path / "checkpoint")
    epochs = list(fit.epochs(Stop(), lambda *_: None))
    assert epochs[-1].loss < epochs[0].loss / 2
    (tmp_path / "net").write_bytes(fit.network())
    searcher, errors = Searcher(read_network(tmp_path / "net")), []
    for board in random_boards(3, 11, plies=60):
        position = Position(board.fen())
        for move in position.legal_moves[:4]:
            if sample := sample_of_line(position, [move], 0, True):
                single = Descent(RECIPE.width, bytearray(sample))
                single.restore(fit.descent.state())
                single.measure(array("I", [0]), False)
                position.push(move)
                errors.append(abs(searcher.static_score(position) - single.last_output * SEARCH_SCALE))
                position.pop()
    assert len(errors) > 20 and max(errors) < 25  # the rounding of the weights, in the search's units


def test_a_family_scores_as_its_samples_do_alone(folder, tmp_path):
    fit = fitting(folder, tmp_path / "checkpoint")
    list(fit.epochs(Stop(), lambda *_: None))
    samples = bytearray((folder / "1-000000.samples").read_bytes()[32:])
    loners = samples.copy()
    loners[27::32] = b"\1" * (len(samples) // 32)
    measured = []
    for descent in (Descent(RECIPE.width, samples), Descent(RECIPE.width, loners)):
        descent.restore(fit.descent.state())
        measured.append(descent.measure(descent.families(), False))
    assert measured[0] == pytest.approx(measured[1], rel=1e-5)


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
    output("train", "fit", folder, "--hidden", 32, "--epochs", 1)
    assert "error" not in output(stdin=f"setoption name EvalFile value {folder / 'network.nnue'}\neval\n")
    assert "other samples or settings" in refusal("train", "fit", folder, "--hidden", 64, "--epochs", 1)


def test_a_gpu_is_optional_but_not_when_asked_for(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert choose_gpu("auto") is None
    with pytest.raises(ValueError, match="PyTorch is not installed"):
        choose_gpu("gpu")


def stored_fit(checkpoint):
    return Fitting([STORED / "format-1.samples"], Recipe(32, 3, 16, 0.002, 0.05, 1), checkpoint)


def test_a_stored_checkpoint_of_format_1_keeps_its_weights_and_carries_on(tmp_path):
    path = shutil.copy(STORED / "format-1-fit.checkpoint", tmp_path / "checkpoint")
    fit = stored_fit(path)
    stored, zones = array("f", path.read_bytes().partition(b"\n")[2]), layout(32).zones
    state = fit.descent.state()
    for part in range(3):
        assert state[part * zones.stop :][: zones.start] == stored[part * zones.start :][: zones.start]
    assert not any(state[zones])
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
        (lambda data: data.replace(b'_fit": 1', b'_fit": 3', 1), "newer"),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_kept(tmp_path, damage, cause):
    data = damage((STORED / "format-1-fit.checkpoint").read_bytes())
    (tmp_path / "checkpoint").write_bytes(data)
    with pytest.raises(ValueError, match=cause):
        stored_fit(tmp_path / "checkpoint")
    assert (tmp_path / "checkpoint").read_bytes() == data


def test_stored_samples_of_format_1_are_read_whole():
    descent = Descent(32, bytearray(read_samples(STORED / "format-1.samples")))
    assert (len(descent.families()), descent.measure(descent.families(), False)[1]) == (121, 200)


def test_the_win_model_is_recovered_from_games_that_follow_it():
    rng, seen = random.Random(12), []
    for _ in range(20_000):
        score, share = 20 * rng.randint(-25, 25), rng.choice([0.0, 0.5, 1.0])
        win, loss = (1 / (1 + 2.718281828 ** ((150 + 100 * share - side * score) / 60)) for side in (1, -1))
        seen.append((score, share, rng.choices([1, -1, 0], [win, loss, 1 - win - loss])[0]))
    centre, spread = fit_model(seen)
    assert [*centre, *spread] == pytest.approx([150, 250, 60, 60], abs=8)
