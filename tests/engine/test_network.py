import random
from array import array

import chess
import pytest
from support import STORED, output, random_boards, refusal

from coachwhip.engine import Engine, Move, Position, Stop
from coachwhip.engine.core.chess import HashTable, Searcher, sample_of_line
from coachwhip.engine.core.netshape import SEARCH_SCALE
from coachwhip.engine.core.trainer import Descent
from coachwhip.engine.network import BUILT_IN, built_in_network, read_network
from coachwhip.engine.scale import win_draw_loss
from coachwhip.engine.training.fitting import Fitting, Recipe
from coachwhip.engine.training.samples import read_samples
from coachwhip.engine.training.wdl import fit_model

RECIPE = Recipe(width=32, epochs=4, batch=16, rate=0.004, decay=0.05, seed=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    output("train", "generate", folder, "--shards", 2, "--shard-size", 700, "--depth", 2)
    output("train", "label", folder, "--lines", 4)
    return folder


def fitting(folder, checkpoint):
    return Fitting(sorted(folder.glob("*.samples")), RECIPE, checkpoint)


@pytest.mark.parametrize("chess960", [False, True])
def test_incremental_equals_recomputed(chess960):
    moving, rng = Searcher(built_in_network()), random.Random(9)
    moving.begin(HashTable(1), bytearray(1), 1 << 60, float("inf"))
    for board in random_boards(15, 9, chess960, plies=110):
        if not board.move_stack:
            moving.set_position(Position(board.fen(), chess960=chess960))
        if board.is_check() or rng.random() < 0.8:
            line, fen = board.move_stack, board.fen()
        else:
            line, fen = [*board.move_stack, chess.Move.null()], f"{board.board_fen()} {'wb'[board.turn]}"
        fresh = Searcher(built_in_network()).static_score(Position(fen, chess960=chess960))
        assert moving.score_after([Move.from_uci(move.uci()) for move in line]) == fresh


def test_the_evaluation_ignores_colour_and_wing_and_knows_a_queen():
    engine = Engine()
    for board in random_boards(2, 10):
        twins = board, board.mirror(), board.transform(chess.flip_horizontal)
        assert len({engine.evaluate(Position(twin.fen())) for twin in twins}) == 1
    assert (
        win_draw_loss(
            engine.evaluate(position := Position(chess.STARTING_FEN.replace("rnbq", "rnb1"))), position
        )[0]
        > 950
    )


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
    after = []
    for descent in (Descent(RECIPE.width, samples), Descent(RECIPE.width, loners)):
        descent.restore(fit.descent.state())
        loss, _ = descent.measure(descent.families(), True)
        descent.step(0.01, 0)
        after.append([loss, *descent.state()])
    assert after[0] == pytest.approx(after[1], rel=1e-2, abs=1e-4)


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


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], "damaged"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "checksum"),
        (lambda data: data[:4] + b"\2" + data[5:], "newer"),
        (lambda data: b"", "not a Coachwhip network"),
    ],
)
def test_a_damaged_network_is_refused(tmp_path, damage, cause):
    (tmp_path / "net").write_bytes(damage(BUILT_IN.read_bytes()))
    with pytest.raises(ValueError, match=cause):
        read_network(tmp_path / "net")


def test_a_stored_network_of_format_1_scores_as_it_did():
    searcher = Searcher(read_network(STORED / "format-1.nnue"))
    assert searcher.static_score(Position("4k3/pp6/8/8/8/8/PP6/R3K3 w")) == 11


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
