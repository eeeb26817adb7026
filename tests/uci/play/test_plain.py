"""The real program on a pipe."""

import chess.pgn
import pytest
from support import STORED, output, refusal

from coachwhip.uci.play import saves

FRIENDS = ("--black", "human")


def plain(lines, *flags, **options):
    return output("play", "--plain", *flags, stdin=lines.replace("; ", "\n") + "\n", **options)


def test_a_script_plays_the_computer_and_hears_words():
    said = plain(
        "e4; knight to f3; what f3; where my knights; e6?; exit; d4", "--black", "400", "--names", "Ada"
    )
    assert "Ada played pawn from e2 to e4.\nCoachwhip (400) played " in said
    assert said.count("Coachwhip (400) played") == 2 and "d2 to d4" not in said and "\x1b" not in said
    assert "A white knight is on f3.\nWhite: knights on b1 and f3.\n" in said
    with saves.saved_files()[0].open() as file:
        game = chess.pgn.read_game(file)
    assert (game.headers["White"], game.end().ply()) == ("Ada", 4)


def test_questions_take_a_word_and_another_line_drops_them():
    said = plain("a8; knight; resign; fen; resign; yes", "--fen", "4k3/P6p/8/8/8/8/8/4K3 w", *FRIENDS)
    assert "pawn from a7 to a8 promoting to knight" in said and "dropped\nFEN: N3k3/" in said
    assert said.count("do you really resign? Type yes or no.") == 2 and said.count("Black resigns") == 1


def test_a_file_of_games_is_chosen_from_and_stepped_through(tmp_path):
    (tmp_path / "my game.pgn").write_text("1. d4 *\n\n1. e4 {\x1b[2J bold [%clk 0:01:00]} e5 1-0")
    said = plain(
        "load my game; 2; start; forward; load my other game", "--names", "\x1b[31mA\nB", cwd=tmp_path
    )
    assert "Move 1, White: pawn from e2 to e4.\n\\x1b[2J bold\n" in said
    assert (
        "my other game.pgn: No such file" in said and "\\x1b[31mA B as White" in said and "\x1b" not in said
    )


def test_a_watched_game_goes_on_after_the_input_ends():
    said = plain("", "--white", "easy", "--black", "easy", "--fen", "k7/8/1K6/8/8/8/8/7R w")
    assert "rook from h1 to h8 with checkmate.\n1-0  White wins by checkmate" in said


def test_names_replace_those_of_a_loaded_game():
    said = plain("clock", "--load", STORED / "format-1-game.pgn", "--names", ",Deep Blue")
    assert "Zoë as White against Deep Blue as Black." in said and "Black 5:01" in said


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--plain does without"),
        (["--black", "399"], "from 400 to 2500"),
        (["--names", "a,b,c"], "one or two names"),
        (["--drill", "p.pgn", "--tc", "60"], "--drill does not go with --tc"),
        (["--drill", STORED / "format-1-game.pgn"], "game 1 is no puzzle"),
    ],
)
def test_refusals_name_their_cause(flags, cause):
    assert cause in refusal("play", *flags)
