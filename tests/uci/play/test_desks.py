"""The commands, at a desk whose front only listens."""

import queue

import pytest
from support import PATIENCE

from coachwhip.engine import Game, Limits, Position
from coachwhip.engine.review.analysis import review_game
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.play import ladder, saves
from coachwhip.uci.play.desks import desk, study
from coachwhip.uci.play.desks.drill import Drill
from coachwhip.uci.play.desks.table import Table
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.puzzles import in_order_of_need, read_puzzles
from coachwhip.uci.play.seats import seat_for

ANNOTATED = '[White "A"]\n[Result "1-0"]\n\n1. e4 $1 {best by test} (1. d4 d5) e5 2. Nf3 (2. f4) 1-0'
PUZZLES = """
[FEN "6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1"]
{Mate in 1.} 1. Ra8# {The back rank.} *

[FEN "r3k3/8/8/3N4/8/8/P7/4K3 w - - 0 1"]
[Theme "fork"]
1. Nc7+ Kd7 2. Nxa8 *

[FEN "r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1"]
1... Ra1# *

[FEN "r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1"]
1... Rb2 *
"""


@pytest.fixture(autouse=True)
def quick_advice(monkeypatch):
    monkeypatch.setattr(desk, "ADVICE_LIMITS", Limits(nodes=5000))
    monkeypatch.setattr(
        study, "review_game", lambda game, stop: review_game(game, Limits(nodes=5000), stop=stop)
    )


class Person:
    is_drawn = False

    def __init__(self, desk):
        self.actions, self.said = queue.SimpleQueue(), []
        self.soon, self.tell, self.narrate = self.actions.put, self.said.append, self.said.append
        self.redraw, self.own_commands, self.name_move = lambda: None, dict, Position.san
        self.sit_at(desk)

    def sit_at(self, desk):
        self.desk = desk
        desk.open(self)

    def ask(self, question, answers, then, keys=""):
        then(0)

    def show(self, heading, body, verbatim=False):
        self.tell(body)

    def types(self, lines):
        """Returns what is said to the last line."""
        for line in lines.split("; "):
            self.said.clear()
            self.desk.submit(line)
            while self.desk.is_busy:
                self.actions.get(timeout=PATIENCE)()
        return " ".join(self.said)


def at_table(black="human", clock=None):
    seats = [seat_for(black, False), seat_for("human", True)]
    return Person(Table(LiveGame(Game(), seats, clock and parse_time_control(clock))))


def records():
    games = [saves.first_game(path).game for path in saves.saved_files()]
    return sorted(" ".join([*game.san_moves(), game.verdict().result]) for game in games)


def test_stepping_and_trying_moves_leave_the_record_alone():
    you = at_table()
    assert you.types("e4; e5; Nf3; back; back; fen").startswith("FEN: rnbqkbnr/pppppppp/8/8/4P3/")
    assert "Type forward to follow 2. " in you.types("c5")
    you.types("forward")
    assert len(you.desk.view.tried) == 2 and you.desk.status().startswith("Only trying 1...c5 2. ")
    assert "Move 1, Black: e5." in you.types("undo; back; forward")
    assert "this is the start" in you.types("start; back") and "this is the end" in you.types("end; forward")
    assert "Move 2, White: Nf3." in you.types("start; goto 2")
    assert records() == ["e4 e5 Nf3 *"]


def test_the_game_goes_on_while_its_player_looks_back():
    you = at_table("easy")
    you.types("e4")
    you.desk.submit("a3")
    you.types("back")
    assert (you.desk.view.plies, you.desk.game.plies) == (2, 4) and "awaits your move" in you.desk.status()


def test_redo_brings_back_moves_clocks_and_notes_until_a_new_move(tmp_path):
    you = at_table(clock="300+5")
    you.types("e4; e5")
    clocks = [node.clock() for node in you.desk.game.mainline()]
    you.types("undo; undo; redo; redo")
    assert [node.clock() for node in you.desk.game.mainline()] == clocks and 300 < clocks[0] <= 305
    assert "nothing to redo" in you.types("undo; c5; redo") and records() == ["e4 c5 *"]
    (tmp_path / "a.pgn").write_text(ANNOTATED)
    before = you.types(f"load {tmp_path / 'a'}; pgn")
    assert you.types("undo; undo; undo; redo; redo; redo; pgn") == before and "(2. f4) 1-0" in before
    assert "best by test" in you.types("goto 1") and records() == ["e4 c5 *"]


def test_playing_on_from_a_finished_game_makes_a_new_save(tmp_path):
    you = at_table()
    you.types(f"e4; e5; resign; save {tmp_path / 'g'}; undo; c5; save")
    assert records() == ["e4 c5 *", "e4 c5 *", "e4 e5 0-1"]
    assert saves.first_game(tmp_path / "g.pgn").game.verdict().result == "0-1"


def test_play_on_keeps_the_moves_tried_and_the_old_game():
    you = at_table()
    assert "type back first" in you.types("f3; e5; g4; Qh4; play on")
    you.types("back; back; e4; play on; Nf6")
    assert records() == ["f3 e5 e4 Nf6 *", "f3 e5 g4 Qh4# 0-1"]


def test_the_review_goes_to_each_mistake_and_judges_a_try():
    you = at_table()
    assert "played 2...Ke7??, a blunder" in you.types(
        "e4; e5; Qh5; Ke7; Qxe5; review; previous; goto 3; previous"
    )
    assert "That is a blunder" in you.types("g5; back; Qh4")
    best = you.desk.study.mistake.best[0]
    assert "That is the best move" in you.types(f"back; {best}")
    assert "2...Ke7 3. Qxe5#" in you.types("why")
    you.types("forward")
    assert you.desk.view.position.is_checkmate() and records() == ["e4 e5 Qh5 Ke7 Qxe5# 1-0"]


def test_unknown_text_is_echoed_as_it_was_typed():
    you = at_table()
    assert "'open my game' is neither a command nor a move" in you.types("open my game")
    assert "did you mean resign?" in you.types("resing")


def test_new_and_level_change_the_players():
    you = at_table("easy")
    assert "'wizard' is not a level" in you.types("level wizard") and "from 400 to 2500" in you.types(
        "new 99"
    )
    assert "You play Coachwhip (600)" in you.types("level 600; level")
    you.types("level easy; new black")
    assert [seat.name for seat in you.desk.live.seats] == ["Black", "Coachwhip (easy)"]
    assert you.desk.game.plies == 1


@pytest.mark.parametrize(
    ("newest_first", "rung"),
    [
        ([], "400"),
        ([("easy", 1)], "400"),
        ([("1000", 1), ("1000", 0)], "medium"),
        ([("600", 0), ("400", 1)], "600"),
        ([("600", 0.5), ("600", 0.5)], "600"),
        ([("hard", 0), ("hard", 0)], "1600"),
        ([("easy", 0), ("easy", 0)], "easy"),
        ([("max", 1)], "max"),
    ],
)
def test_the_next_rung(newest_first, rung):
    assert ladder.suggestion(ladder.Result(*result) for result in newest_first)[0] == rung


def test_a_game_counts_for_the_ladder_once_and_not_when_played_on():
    you = at_table("easy")
    assert "you lost to easy" in you.types("a3; h3; resign")
    you.types("save; undo; resign")
    assert list(ladder.results()) == [("easy", 0)] and len(saves.saved_files()) == 3


def test_a_drill_brings_back_what_was_failed_now_and_next_time(tmp_path):
    (path := tmp_path / "p.pgn").write_text(PUZZLES)
    you = Person(Drill(*read_puzzles(path)))
    assert "Mate in 1.\nLeft out: 1" in you.said[-1] and "The back rank" not in " ".join(you.said)
    assert "Solved. The back rank." in you.types("Rb8")
    assert "not Nf6+" in you.types("next; Nf6") and "The theme is: fork" in you.types("hint")
    assert "The reply is Kd7" in you.types("Nc7") and "it will come back" in you.types("Nxa8")
    assert "Puzzle 2 of 3, again" in you.types("next; Ra1; next")
    assert "Puzzle 2 of 3, again" in you.types("solution; next")
    assert "You solved 2 of 3" in you.types("Nc7; Nxa8")
    assert [puzzle.theme for puzzle in in_order_of_need(read_puzzles(path)[0])] == ["fork", "", ""]


def test_a_suite_in_epd_is_a_drill_too(tmp_path):
    (path := tmp_path / "p.epd").write_text(
        "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7 Ke2;\n4k3/8/8/8/8/8/8/R3K3 b - -\n"
    )
    you = Person(Drill(*read_puzzles(path)))
    assert "has no bm" in you.said[-1] and "You solved 1 of 1" in you.types("Ke2")
