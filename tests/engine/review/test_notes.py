import io

import chess.pgn

from coachwhip.engine import Engine, Limits, read_pgn, write_pgn
from coachwhip.engine.review.analysis import review_game
from coachwhip.engine.review.analyst import Analyst
from coachwhip.engine.review.notes import annotate
from coachwhip.engine.review.puzzles import puzzles_of

QUICK = Limits(nodes=3000)
MATED = "1. e4 {} e5 2. Bc4 Nc6 3. Qh5 Nf6 {} 4. Qxf7# 1-0"


def reviewed(text, verdicts=True):
    """Without `verdicts`, it is as if a second run had changed its mind about every move."""
    (game,) = read_pgn(io.StringIO(text))
    review = review_game(game, QUICK)
    for move in [] if verdicts else review.moves:
        object.__setattr__(move, "verdict", None)
    annotate(game, review)
    return write_pgn(game)


def nodes_of(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return list(game.mainline())


def words(node):
    return " ".join(" ".join(node.comments).split())


def test_a_second_run_changes_nothing_and_the_players_notes_outlast_any_run():
    own = MATED.format(
        "! {mine} (1. d4 d5)", "$18 {Blunder. I thought g6 was best. [%clk 0:01:00]} (3... g6)"
    )
    once = reviewed(own)
    assert reviewed(once) == once and nodes_of(once)[5].nags == {4, 18}
    first, *_, blunder, _ = nodes_of(reviewed(once, verdicts=False))
    assert first.nags == {1} and "mine" in words(first) and first.parent.variations[1].san() == "d4"
    assert (
        blunder.nags == {18} and words(blunder) == "Blunder. I thought g6 was best. [%clk 0:01:00] [%eval #1]"
    )
    assert [other.san() for other in blunder.parent.variations] == ["Nf6", "g6"]


def test_the_players_own_glyph_stands_alone_and_stays():
    for glyph, nag in (("!?", 5), ("??", 4), ("?", 2)):
        once = reviewed(MATED.format("", glyph))
        assert "Engine: Blunder" in words(nodes_of(once)[5])
        assert nodes_of(once)[5].nags == nodes_of(reviewed(once, verdicts=False))[5].nags == {nag}
    once = reviewed('[Annotator "Anna"]\n' + MATED.format("?", ""))
    assert nodes_of(reviewed(once))[0].nags == {2} and '[Annotator "Anna"]' in once


def test_what_the_player_adds_to_a_reviews_remark_or_line_is_kept():
    (game,) = read_pgn(io.StringIO(reviewed(MATED.format("", ""))))
    blunder = game.mainline()[5]
    blunder.comment = f"Tired. {blunder.comment} Never again."  # as a GUI joins comments
    blunder.parent.variations[1].comment = "Of course"
    blunder = nodes_of(reviewed(write_pgn(game), verdicts=False))[5]
    assert words(blunder) == "Tired. [%eval #1] Never again." and not blunder.nags
    assert words(blunder.parent.variations[1]) == "Of course"


def test_lichesss_notes_and_the_first_releases_give_way():
    lichess = "?! { (0.2 → 0.9) Inaccuracy. d4 was best. } { [%eval 0.9] [%clk 0:03:00] } (1. d4 d5)"
    database = "? { [%eval 0.9] [%clk 0:03:00] }"
    release = "$2 {[%eval 0.90] Mistake: d4 was better (+0.20 to -0.90) [%clk 0:03:00]} (1. d4 d5)"
    for notes in (lichess, database, release):
        first, *_, blunder, _ = nodes_of(reviewed(MATED.format(notes, "?! { [%eval #1] }")))
        assert words(first).count("%eval") == 1 and "d4" not in words(first) and first.clock() == 180
        assert (first.nags, len(first.parent.variations), blunder.nags) == (set(), 1, {4})


def puzzles(text, colors=(True, False)):
    (game,), engine, limits = read_pgn(io.StringIO(text)), Engine(), Limits(nodes=10_000)
    review = review_game(game, limits, engine=engine)
    return list(puzzles_of(game, review, colors, Analyst(engine, limits, None)))


def test_a_tactic_that_one_side_allows_and_the_other_misses_is_one_puzzle_for_either():
    text = '[White "Anna"]\n[FEN "6k1/pp3ppp/8/8/3n4/8/1P3PPP/R3K3 w"]\n1. h3 h6'
    for colors in ([True], [False], [True, False]):
        (puzzle,) = puzzles(text, colors)
        assert puzzle.san_moves() == ["Nc2+", puzzle.san_moves()[1], "Nxa1"]
        assert (puzzle.tags["White"], puzzle.tags["Theme"]) == ("Anna", "fork")
        assert puzzle.comment == "Black to move and win material." and "a fork" in puzzle.end().comment


def test_a_puzzle_needs_one_clear_answer_and_a_mistake_by_the_player():
    (puzzle,) = puzzles(MATED.format("", ""), [False])
    assert puzzle.san_moves() == ["Qxf7#"] and puzzle.comment == "White to move and mate in 1."
    assert puzzles(MATED.format("", ""), [True]) == []
    assert puzzles('[FEN "6k1/5ppp/8/8/8/8/8/RR4K1 w"]\n1. Kf2') == []  # either rook mates
