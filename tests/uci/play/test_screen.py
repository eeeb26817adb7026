import asyncio
import fcntl
import os
import pty
import select
import shutil
import struct
import subprocess
import termios
import time

import pytest
from support import COMMAND, PATIENCE, STORED
from textual.widgets import Input, OptionList, Select

from coachwhip.engine import Game, Position, parse_square, read_pgn, square_name
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.play import saves
from coachwhip.uci.play.desks.drill import Drill
from coachwhip.uci.play.desks.table import Table
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.puzzles import Puzzle
from coachwhip.uci.play.screen.app import ChessApp
from coachwhip.uci.play.screen.dialogs import Choice
from coachwhip.uci.play.screen.game import GameScreen
from coachwhip.uci.play.seats import seat_for

FOOLS_MATE = ["f3", "e5", "g4", "Qh4#"]


def live(white="human", black="human", fen=None, clock=None, name="", moves=()):
    game = Game(fen and Position(fen))
    for san in moves:
        game.push(game.position.parse_san(san))
    seats = [seat_for(black, False), seat_for(white, True, name)]
    return Table(LiveGame(game, seats, clock and parse_time_control(clock)))


class Player:
    """A person in front of the app."""

    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    @property
    def screen(self):
        return next(screen for screen in self.app.screen_stack if isinstance(screen, GameScreen))

    @property
    def table(self):
        return self.screen.desk

    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def marked(self, mark):
        return sorted(
            square_name(square) for square, found in self.screen.board.scene.marks.items() if found == mark
        )

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.text()
            await self.pilot.pause(0.02)

    async def sees(self, text):
        await self.until(lambda: text in self.text())

    async def types(self, *lines):
        for line in lines:
            self.app.screen.query_one(Input).value = line
            await self.press("enter")

    async def clicks_on(self, text):
        y, line = next((y, line) for y, line in enumerate(self.text().splitlines()) if text in line)
        await self.pilot.click(offset=(line.index(text), y))

    async def clicks(self, name):
        board, square = self.screen.board, parse_square(name)
        await self.pilot.click(
            board, offset=(4 + (2 * board.rows + 1) * (square % 8), board.rows * (7 - square // 8) + 1)
        )


def plays(first=None, size=(80, 24)):
    """Runs the decorated coroutine at once, against an app that starts with `first`."""

    async def session(script):
        async with ChessApp(first).run_test(size=size) as pilot:
            await pilot.pause()
            await script(Player(pilot))

    return lambda script: asyncio.run(session(script))


def test_the_cursor_shows_moves_selects_and_lets_go():
    @plays(live())
    async def _(you):
        assert (you.marked("cursor"), you.marked("target")) == (["e2"], ["e3", "e4"])
        await you.press("down", "enter")
        assert not you.marked("selected") and "The king on e1 has no legal move" in you.text()
        await you.press("right", "right", "enter", "up")
        assert (you.marked("selected"), you.marked("target")) == (["g1"], ["f3", "h3"])
        await you.press("escape")
        assert (you.marked("selected"), you.marked("target")) == ([], ["g3", "g4"])
        await you.press("enter", "up", "up", "enter")
        assert (
            you.table.game.san_moves() == ["g4"]
            and "g4" not in you.marked("target")
            and "g2" in you.marked("last")
        )


@pytest.mark.parametrize("size", [(80, 24), (130, 50)])
def test_clicks_move_and_the_board_grows_with_the_window(size):
    @plays(live(fen="4k3/8/8/8/8/8/8/R3K3 w"), size)
    async def _(you):
        await you.clicks("a1")
        await you.clicks("a8")
        assert you.marked("check") == ["e8"] and "Black to move, in check" in you.text()
        assert you.screen.board.rows == (2 if size == (80, 24) else 5) and "help · undo" in you.text()


def test_typing_moves_squares_castling_and_promotion():
    @plays(live(fen="r3k3/6P1/8/8/8/8/8/4K1NR w Kq"))
    async def _(you):
        await you.types("k")
        assert "the knight on g1 is in the way" in you.text()
        await you.types("g1")
        assert "can play: Ne2 Nf3 Nh3" in you.text() and you.marked("target") == ["e2", "f3", "h3"]
        await you.types("f3", "queenside castle", "K", "c8b7", "g8")
        assert isinstance(you.app.screen, Choice)
        await you.press("n")
        await you.types("fen")
        assert (
            you.table.game.san_moves() == ["Nf3", "O-O-O", "O-O", "Kb7", "g8=N"]
            and "FEN: 3r2N1/1k6" in you.text()
        )
        await you.types("move log")
        assert "1. Nf3 O-O-O 2. O-O Kb7 3. g8=N" in you.text()


def test_an_ending_is_announced_and_reviewed_and_names_are_not_markup():
    @plays(live(name="[b]Al[/]"))
    async def _(you):
        assert "[b]Al[/] to move (White)" in you.text()
        await you.types(*FOOLS_MATE)
        await you.sees("2. g4??")
        assert "0-1  Black wins by checkmate" in you.text() and "accuracy" in you.text()
        await you.press("shift+tab")
        assert "[b]Al[/] played 2. g4??, a blunder" in you.text() and "mate in 1" in you.text()
        assert "g4" in you.marked("mistake") and len(you.marked("better")) == 2
        await you.types("best")
        assert "Only trying 2. " in you.text() and not you.marked("better")
        await you.press("left", "enter", "up", "down", "enter", "up", "enter")
        assert "Only trying 2. " in you.text() and you.table.game.san_moves() == FOOLS_MATE
        await you.press("end")
        await you.clicks_on("best ")
        assert you.marked("mistake")


def test_keys_and_clicks_step_through_a_game():
    @plays(live(fen="4k3/8/8/8/8/8/8/R3K3 b - - 0 7", moves=["Kd7", "Ra2", "Kc6", "Rb2"]))
    async def _(you):
        for key, plies in [
            ("pageup", 3),
            ("left", 2),
            ("right", 3),
            ("home", 0),
            ("pagedown", 1),
            ("end", 4),
        ]:
            await you.press(key)
            assert you.table.view.plies == plies
        for san, square in [("Kd7", "d7"), ("Kc6", "c6"), ("Ra2", "a2")]:
            await you.clicks_on(san)
            assert square in you.marked("last") and "Looking back" in you.text()
        await you.types("fen")
        assert "FEN: 8/3k4/8/8/8/8/R7/4K3 b" in you.text() and you.table.game.plies == 4


def test_the_prompt_outlasts_a_shrinking_window():
    @plays(live(), (150, 48))
    async def _(you):
        await you.types("eval")
        await you.sees("██")
        await you.pilot.resize_terminal(80, 24)
        await you.sees("Type a move or a command")
        assert "White to move" in you.text() and you.text().count("██") == 17


def test_help_fits_the_smallest_window():
    @plays(live())
    async def _(you):
        await you.types("?")
        assert "Arrows move the cursor" in you.text() and "eval, menu, quit" in you.text()


def test_control_characters_never_reach_the_screen(tmp_path):
    path = tmp_path / "\x1b[2Jg.pgn"
    path.write_text('[White "A\x1b[31m"]\n\n1. e4 {\x1b]0;title\x07 good} e5 *\n\n[White "B\x9b"]\n\n1. d4 *')

    @plays(path)
    async def _(you):
        seen = you.text()
        await you.press("enter")
        await you.sees("to move")
        for line in ("back", f"load {path}x", f"save {path}", "pgn"):
            await you.types(line)
            seen += you.text()
            if isinstance(you.app.screen, Choice):
                await you.press("escape")
        assert "good" in seen and "Replace it?" in seen and not set(seen) & set("\x1b\x07\x9b")


def test_a_drill_shows_the_board_from_the_solvers_side():
    start = Position("r5k1/8/8/8/8/8/5PPP/6K1 b")

    @plays(Drill([Puzzle(start, [start.parse_san("Ra1")], "Mate in 1.", "", "")], []))
    async def _(you):
        assert "Mate in 1." in you.text() and "h    g    f" in you.text()
        await you.types("Ra1")
        assert "You solved 1 of 1" in you.text()


def test_against_the_computer_with_hint_undo_bar_draw_and_resignation():
    @plays(live(black="medium"))
    async def _(you):
        await you.types("e4", "eval", "flip")
        await you.until(lambda: you.table.game.plies == 2)
        await you.sees("██")
        assert "h    g    f" in you.text()
        await you.types("undo", "hint")
        await you.sees("Hint: ")
        await you.types("draw")
        await you.sees("declines the draw")
        await you.types("resign")
        assert not you.table.game.is_over()
        await you.press("y")
        assert you.table.game.plies == 0 and "White resigns" in you.text()
        await you.types("new black 400")
        await you.sees("Coachwhip (400) played")


def test_watching_can_be_paused():
    @plays(live("easy", "easy"))
    async def _(you):
        await you.types("faster", "faster", "faster")
        await you.until(lambda: you.table.game.plies > 2)
        await you.types("pause")
        plies = you.table.game.plies
        await you.pilot.pause(0.3)
        assert you.table.game.plies == plies and "Paused" in you.text()


def test_a_flag_falls_and_friends_agree_a_draw():
    @plays(live(clock="300"))
    async def _(you):
        await you.types("e5")
        assert "cannot go to e5" in you.text()
        you.table.live.spent = 300
        await you.sees("White runs out of time")
        assert "cannot go" not in you.text()

    @plays(live())
    async def _(you):
        await you.types("draw")
        await you.press("y")
        await you.sees("Draw by agreement")


def test_without_colour_letters_and_brackets_tell_everything(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")

    @plays(live())
    async def _(you):
        assert all(mark in you.text() for mark in ("[P]", "* *", " q ", " Q "))


def test_the_menu_starts_a_game_from_a_fen_and_offers_to_resume_it():
    @plays()
    async def _(you):
        await you.press("down", "down", "enter")
        you.app.screen.query_one("#mode", Select).value = "friend"
        await you.sees("White's name")
        await you.pilot.click("#start")
        await you.sees("The FEN is empty")
        for key, value in {"fen": "4k3/8/8/8/8/8/8/R3K3 w", "white": 'Zoë "Z"', "clock": "300+2"}.items():
            you.app.screen.query_one(f"#{key}", Input).value = value
        you.app.screen.query_one("#start").press()
        await you.sees('Zoë "Z" to move')
        await you.types("Ra2")
        await you.press("ctrl+c")

    @plays()
    async def _(you):
        assert 'Resume: Zoë "Z" - Black, move 1' in you.text()
        await you.press("enter")
        await you.sees("Black to move")
        assert you.table.game.san_moves() == ["Ra2"] and 240 < you.table.live.time_left(True) <= 302


def test_the_menu_offers_each_rung_and_suggests_the_next():
    won = live("600", moves=FOOLS_MATE)
    saves.save(won.live, won.autosave)

    @plays()
    async def _(you):
        await you.press("enter")
        await you.sees("Try 800, as you beat 600.")
        you.app.screen.query_one("#level").focus()
        await you.press("enter")
        await you.sees("won 1")
        assert all(rung in you.text() for rung in ("easy", "400", "1200 (medium)", "2400", "max"))


def test_saving_asks_before_it_replaces_a_file(tmp_path):
    (tmp_path / "old.pgn").write_text("mine")

    @plays(live())
    async def _(you):
        await you.types("e4", f"save {tmp_path / 'old'}")
        await you.press("n")
        await you.types("save /nowhere/game")
        assert (tmp_path / "old.pgn").read_text() == "mine" and "Not saved" in you.text()


def test_a_stored_game_of_format_1_opens_whole():
    path = STORED / "format-1-game.pgn"
    stored = saves.restore(saves.games_in(path)[0], path)
    assert [tuple(seat) for seat in stored.seats] == [("hard", "Coachwhip (hard)"), ("human", "Zoë")]
    assert stored.game.san_moves() == ["e4", "c5"] and (
        stored.time_left(True),
        stored.time_left(False),
    ) == pytest.approx((290, 301))


def test_a_damaged_game_gets_a_message_and_is_left_as_it_is():
    whole, path = (STORED / "format-1-game.pgn").read_bytes(), saves.new_path("autosave")
    path.parent.mkdir(parents=True)
    for cut in range(whole.index(b" c5") + 2):
        path.write_bytes(whole[:cut])
        with pytest.raises(ValueError, match=r"damaged|no game"):
            saves.restore(saves.games_in(path)[0], path)

    @plays()
    async def _(you):
        assert "cannot be resumed" in you.text() and you.app.screen.query_one(OptionList).option_count == 4

    assert path.read_bytes() == whole[:cut]


def test_a_file_alone_never_starts_a_program(tmp_path):
    path = shutil.copy(STORED / "format-1-game.pgn", tmp_path / "g.pgn")
    path.write_text(path.read_text().replace('"human"', f'"touch {tmp_path / "ran"}"'))

    @plays(path)
    async def _(you):
        await you.sees("asks to run this program")
        await you.press("enter")
        await you.sees("Zoë to move")

    assert not (tmp_path / "ran").exists()


class Terminal:
    def __init__(self, *words):
        self.ours, self.theirs = pty.openpty()
        fcntl.ioctl(self.theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.modes = termios.tcgetattr(self.theirs)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs)
        self.process = subprocess.Popen(
            [*COMMAND, "play", *map(str, words)], env=os.environ | {"TERM": "xterm-256color"}, **streams
        )

    def keys(self, keys, expected):
        os.write(self.ours, keys.encode())
        seen, deadline = b"", time.monotonic() + PATIENCE
        while expected.encode() not in seen:
            if time.monotonic() > deadline:
                self.process.kill()
                pytest.fail(f"{expected!r} is not in {seen[-2000:]}")
            seen += os.read(self.ours, 65536) if select.select([self.ours], [], [], 1)[0] else b""

    def leave(self, keys):
        self.keys(keys, "\x1b[?1049l")
        status = self.process.wait(PATIENCE)
        assert termios.tcgetattr(self.theirs) == self.modes
        return status


def test_whole_games_in_a_real_terminal(tmp_path):
    arrows = str.maketrans({"u": "\x1b[A", "d": "\x1b[B", "r": "\x1b[C", "l": "\x1b[D"})
    terminal = Terminal("--black", "human")
    terminal.keys("", "to move")
    for way, origin, onward, san in zip(
        ("r", "luuuu", "rrddd", "llluuuu"),
        ("f2", "e7", "g2", "d8"),
        ("u", "dd", "uu", "rrrrdddd"),
        FOOLS_MATE,
        strict=True,
    ):
        terminal.keys(way.translate(arrows) + "\r", f"on {origin} can play")
        terminal.keys(onward.translate(arrows) + "\r", san)
    assert terminal.leave("\x03") == 130
    assert next(read_pgn(saves.saved_files()[0])).san_moves() == FOOLS_MATE

    terminal = Terminal("--black", "human")
    terminal.keys("", "to move")
    terminal.keys(f"f3\re7e5\rsave {tmp_path / 'g.pgn'}\r", "Saved to")
    assert terminal.leave("quit\r") == 0
    terminal = Terminal("--load", tmp_path / "g.pgn")
    terminal.keys("", "to move")
    terminal.keys("g4\rQh4\r", "Black wins by checkmate")
    assert terminal.leave("\x03") == 130
