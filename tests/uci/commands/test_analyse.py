import io

import chess
import chess.pgn
from support import output


def test_analyse_shows_lines_in_san():
    said = output("analyse", "--fen", "r6k/6pp/7N/8/8/1Q6/8/6K1 w", "--depth", 10)
    assert "#2  1. Qg8+ Rxg8 2. Nf7#" in said and said.endswith("Best move: Qg8+\n")


def test_analyse_marks_a_blunder_and_keeps_the_games_own_notes():
    said = output(
        "analyse",
        "-",
        "--nodes",
        5000,
        stdin='[White "A"]\n1. e4 {mine} (1. d4 d5) e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0',
    )
    game = chess.pgn.read_game(io.StringIO(said))
    nodes = list(game.mainline())
    assert (
        not game.errors
        and game.headers["White"] == "A"
        and "mine" in said
        and game.variations[1].san() == "d4"
    )
    assert (
        nodes[5].nags == {chess.pgn.NAG_BLUNDER}
        and len(nodes[4].variations) == 2
        and nodes[5].eval().white().mate() == 1
    )
