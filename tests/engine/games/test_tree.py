import copy
import gc
import io
import json
import pickle
import random

import chess
import chess.pgn
import pytest
from support import data

from coachwhip.engine import Game, IllegalMoveError, Move, Position, read_pgn, write_pgn
from coachwhip.engine.games.notes import Score

TEXT = "{start} 1. e4 $1 {a} {b} ({or} $142 1. d4 d5 (1... Nf6) 2. c4) (1. c4) 1... e5 2. Nf3 1-0"
E4, D4, E5 = map(Move.from_uci, ["e2e4", "d2d4", "e7e5"])


def read(text):
    (game,) = read_pgn(io.StringIO(text))
    return game


def moves_text(game):
    return write_pgn(game).split("\n\n")[1].replace("\n", " ")


def outline(game):
    """Of our tree or of python-chess's. Where a long comment is broken into lines is left open."""
    found, waiting = [], [game]
    while waiting:
        node = waiting.pop()
        waiting += node.variations
        if node.parent:
            said = [" ".join(" ".join(notes).split()) for notes in (node.starting_comments, node.comments)]
            found.append((node.ply(), node.move.uci(), len(node.variations), node.nags, said))
    return found


def test_a_game_is_the_root_of_its_variations():
    game = read(TEXT)
    e4, d4, c4 = game.variations
    assert [node.san() for node in (e4, d4, c4, *d4.variations, d4.end())] == [
        "e4",
        "d4",
        "c4",
        "d5",
        "Nf6",
        "c4",
    ]
    assert (e4.nags, e4.comments, d4.starting_comments, game.comment) == ({1}, ["a", "b"], ["or"], "start")
    assert (e4.parent, e4.move, game.parent, game.move, d4.end().game()) == (game, E4, None, None, game)
    assert (e4.is_mainline(), d4.next().is_mainline(), d4.starts_variation()) == (True, False, True)
    assert game.mainline_moves() == game.position.move_stack and game.end().board() == game.position
    assert d4.end().board().move_stack == [D4, *d4.mainline_moves()]
    assert game[D4] is d4 and E5 not in game and (game.end().ply(), game.end().next()) == (3, None)
    assert moves_text(game) == TEXT.replace("{or} $142", "$142 {or}")


def test_the_position_follows_the_main_line():
    game = read(TEXT)
    game.end().add_variation(Move.from_uci("b8c6"), comment="new", nags=[5])
    assert (game.plies, game.comments[4], game.recorded) == (4, "new", "1-0")
    game.promote_to_main(D4)
    assert (game.san_moves(), game.comments, game.recorded) == (["d4", "d5", "c4"], {0: "start"}, "*")
    game.remove_variation(0)
    assert (game.san_moves(), game.comments[1]) == (["e4", "e5", "Nf3", "Nc6"], "a b")
    with pytest.raises(IllegalMoveError):
        game.add_line([D4, D4])
    assert len(game.variations) == 2


def test_the_tree_follows_the_position_and_the_comments_by_ply():
    game = read(TEXT)
    comments = game.comments
    assert json.dumps(comments) == '{"0": "start", "1": "a b"}'
    game.position.pop()
    game.position.push_san("f4")
    comments[3] = "gambit"
    del comments[0]
    game.push(Move.from_uci("e5f4"), "taken")
    assert comments[4] == "taken" and moves_text(game).endswith("2. f4 {gambit} 2... exf4 {taken} 1-0")
    assert (game.comment, game.next().comments, game.end().parent.comments) == ("", ["a", "b"], ["gambit"])
    game.next().comments.append("c")
    assert game.comments[1] == "a b c"
    for _ in range(4):
        game.pop()
    assert (moves_text(game), game.comments) == ("*", {})


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_give_python_chesss_tree_and_survive_writing_and_pickling(seed):
    rng, ours, theirs = random.Random(seed), Game(), chess.pgn.Game()
    for step in range(250):
        mine, other = ours, theirs
        while mine.variations and rng.random() < 0.85:
            index = rng.randrange(len(mine.variations))
            mine, other = mine[index], other[index]
        if mine.variations and rng.random() < 0.25:
            edit = rng.choice(["promote_to_main", "promote", "demote"] * 3 + ["remove_variation"])
            index = rng.randrange(len(mine.variations))
            getattr(mine, edit)(index), getattr(other, edit)(index)
        elif moves := sorted(map(str, mine.board().legal_moves)):
            move, notes = (
                rng.choice(moves),
                {"comment": "so %d [x] " * (step % 3 * 6), "nags": [step % 5 + 1]},
            )
            added = mine.add_variation(Move.from_uci(move), **notes)
            assert added.san() == other.add_variation(chess.Move.from_uci(move), **notes).san()
        assert ours.position.fen() == theirs.end().board().fen()
    text = write_pgn(ours)
    copies = (
        read(text),
        read(str(theirs)),
        chess.pgn.read_game(io.StringIO(text)),
        pickle.loads(pickle.dumps(ours)),
    )
    assert [outline(game) for game in (ours, *copies)] == [outline(theirs)] * 5
    assert max(map(len, text.splitlines())) <= 79


def test_public_games_lose_nothing_and_are_written_in_export_form():
    for path in [data("pgn/odd/variations.pgn"), *data("pgn/real").glob("[!l]*.pgn")]:
        for game in read_pgn(path):
            text = write_pgn(game)
            assert outline(read(text)) == outline(game) and game.tags.items() - read(text).tags.items() <= {
                item for item in game.tags.items() if item[0] in ("FEN", "Variant")
            }
            assert max(map(len, text.split("\n\n")[1].splitlines())) <= 79


def test_the_roster_comes_first_and_the_other_tags_in_order():
    names = [line[1:].split()[0] for line in write_pgn(read('[Z "1"][White "w"][A "2"] *')).splitlines()[:9]]
    assert names == ["Event", "Site", "Date", "Round", "White", "Black", "Result", "A", "Z"]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("1. f3 e5 2. g4 Qh4 1-0", "1. f3 e5 2. g4 Qh4# 1-0"),
        ("1. e4 Ke7 {odd} 2. d4 0-1", "1. e4 {Ke7 (odd) 2. d4} 0-1"),
        ("Nf3 Nf6 Ng1 Ng8 " * 2 + "*", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *"),
    ],
)
def test_a_record_is_written_back_with_its_own_result_and_what_could_not_be_played(text, written):
    assert moves_text(read(text)) == written


def test_a_game_that_is_played_on_gets_its_new_result():
    game = read("1. f3 e5 2. g4 1/2-1/2")
    game.push(Move.from_uci("d8h4"))
    assert moves_text(game).endswith("Qh4# 0-1")


@pytest.mark.parametrize(
    ("comment", "clock", "emt", "score", "depth"),
    [
        ("[%eval -0.31,12] fine [%clk 1:02:03.5]", 3723.5, None, Score(-31), 12),
        ("[%eval #-3][%emt\n0:00:07] [%clk 4:57]", 297, 7, Score(moves_to_mate=-3), None),
        ("+0.31/12 0.104s", None, 0.104, Score(-31), 12),
        ("-M4/20 1.5s, Black resigns", None, 1.5, Score(moves_to_mate=4), 20),
        ("1.5 pawns up [%clk soon] [%eval nan]", None, None, None, None),
    ],
)
def test_scores_and_times_are_read_from_comments(comment, clock, emt, score, depth):
    node = read(f"1. e4 e5 {{{comment}}}").end()
    assert (node.clock(), node.emt(), node.eval(), node.eval_depth()) == (clock, emt, score, depth)


def test_scores_and_times_are_set_in_place_and_python_chess_reads_them():
    game = read("1. e4 {before [%clk 0:01:00] after} {[%clk 0:02:00]}")
    node = game.end()
    node.set_clock(59.9996), node.set_eval(Score(-7), 9), node.set_emt(1.25)
    assert node.comments == ["before [%clk 0:01:00] after [%eval -0.07,9] [%emt 0:00:01.25]"]
    theirs = chess.pgn.read_game(io.StringIO(write_pgn(game))).end()
    assert (theirs.clock(), theirs.eval().black().score(), theirs.emt()) == (
        60,
        node.eval().black().score(),
        1.25,
    )
    node.set_clock(None), node.set_eval(None), node.set_emt(None)
    assert node.comments == ["before after"]
    assert Score(moves_to_mate=-2).score(mate_score=100) == chess.engine.Mate(-2).score(mate_score=100)


def test_a_long_game_is_copied_pickled_and_freed():
    game = read("Nf3 Nf6 Ng1 Ng8 {again} " * 5000)
    end = pickle.loads(pickle.dumps(game.end()))
    assert (end.ply(), end.comment, end.game().plies) == (20_000, "again", 20_000)
    assert copy.deepcopy(game).comments == game.comments
    del game, end
    assert gc.collect() > 60_000


def test_a_game_may_start_from_a_position_with_history():
    position = Position("4k3/8/8/8/8/8/4P3/4K3 b - - 0 30")
    position.push_san("Kd7")
    game = Game(position)
    game.next().add_variation(E4)
    assert (moves_text(game), game.ply(), game.turn()) == ("30... Kd7 31. e4 *", 59, False)
