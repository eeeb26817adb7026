"""The screen of a game: what it shows, and how the turn passes. Its commands are in game.py."""

from functools import partial
from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.geometry import Size
from textual.screen import Screen
from textual.widgets import Input, Static

from coachwhip.engine import BISHOP, KNIGHT, QUEEN, ROOK, Engine, Limits, Line, Move
from coachwhip.engine.review.review import review, score_text, white_share
from coachwhip.uci.cli.output import describe
from coachwhip.uci.match.pairing import forfeit
from coachwhip.uci.match.players import Allowance, Forfeit
from coachwhip.uci.play import panels, saves
from coachwhip.uci.play.board import Board, Scene
from coachwhip.uci.play.computer import Computer, Errands
from coachwhip.uci.play.dialogs import Choice, Notice
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.picking import Picked, Selection
from coachwhip.uci.play.prompt import Prompt

SIDE_COLUMNS = 35  # the least that the bar and the panel beside the board take
FOOT_ROWS = 6
REPLY_SECONDS = 0.3  # the least that a computer takes over a move against a person
THINKING_SECONDS = 1.0
MARGIN_SECONDS = 2.0  # generous, as a laptop may stall
BAR_LIMITS = Limits(nodes=100_000)
REVIEW_LIMITS = Limits(nodes=40_000)
PROMOTIONS = {"Queen": QUEEN, "Rook": ROOK, "Bishop": BISHOP, "Knight": KNIGHT}


class Table(Screen[None]):
    AUTO_FOCUS = "Input"

    def __init__(self, live: LiveGame, source: Path | None = None, *, letters: bool = False) -> None:
        super().__init__()
        self.live, self.game = live, live.game
        self.autosave = source if source and saves.is_autosave(source) else saves.new_path("autosave")
        self.flipped, self.letters = live.humans == [False], letters
        self.paused = self.shows_bar = False
        self.pace = 1.0  # seconds a move, when watching
        self.selection = Selection(52 if self.flipped else 12)
        self.board, self.adviser = Board(), Engine()
        self.computers = {
            color: Computer(seat.who) for color, seat in enumerate(live.seats) if not seat.is_human
        }
        self.thinking, self.advice = Errands(self.call_later), Errands(self.call_later)

    def compose(self) -> ComposeResult:
        with Horizontal(id="table"):
            yield self.board
            yield Static(id="bar")
            with Vertical(id="side"):
                yield Static(id="far")
                with VerticalScroll(id="log", can_focus=False):
                    yield Static(id="moves")
                yield Static(id="near")
        yield Static(id="status")
        yield Static(id="message")
        yield Prompt(
            placeholder="Type a move or a command, or use the arrows and Enter", compact=True, max_length=500
        )
        yield Static("help · undo · hint · flip · draw · resign · save · menu · quit", classes="keys")

    def on_mount(self) -> None:
        self.set_interval(0.1, self._tick)
        if not self.live.humans:
            self.tell("Type pause, faster or slower.")
        self.begin_turn()

    def on_unmount(self) -> None:
        self.thinking.call_off()
        self.advice.call_off()
        for computer in self.computers.values():
            computer.close()
        if self.live.control and self.game.plies and not self.game.is_over():
            self._autosave()  # the clock has run since the last move

    def on_resize(self, event: events.Resize) -> None:
        self.board.fit(Size(event.size.width - SIDE_COLUMNS, event.size.height - FOOT_ROWS))

    def _set(self, name: str, content: object) -> None:
        for widget in self.query(f"#{name}").results(Static):
            widget.update(content)  # type: ignore[arg-type]

    def tell(self, message: str) -> None:
        self._set("message", Text(message[:1].upper() + message[1:]))

    @property
    def awaits_a_person(self) -> bool:
        return self.live.mover.is_human and not self.game.is_over() and not self.paused

    def _draw_players(self) -> None:
        for name, color in (("far", self.flipped), ("near", not self.flipped)):
            self._set(name, panels.player_card(self.live, color, self.letters or self.app.no_color))

    def draw_board(self) -> None:
        position = self.game.position
        marks = self.selection.marks(position, self.awaits_a_person)
        self.board.show(Scene(position.piece_map(), marks, self.flipped, self.letters))

    def draw(self) -> None:
        self.draw_board()
        self._draw_players()
        self._set("moves", panels.move_list(self.game))
        self.query_one("#log").scroll_end(animate=False)
        self._set("status", panels.status_line(self.live, self.paused))
        if self.shows_bar:
            position = self.game.position.copy()
            self.advice.start(
                lambda stop: self.adviser.search(position, BAR_LIMITS, stop=stop), self._draw_bar
            )
        else:
            self._set("bar", "")
            self.query_one("#log").border_title = ""

    def _draw_bar(self, line: Line) -> None:
        turn = self.game.position.turn
        if self.shows_bar:
            height = self.board.size.height - 1
            self._set(
                "bar",
                panels.evaluation_bar(white_share(line, turn), height, self.flipped, not self.app.no_color),
            )
            self.query_one("#log").border_title = score_text(line, turn)

    def _tick(self) -> None:
        if self.live.flag_has_fallen():
            self.game_changed()
        elif self.live.control:
            self._draw_players()

    def _autosave(self) -> None:
        try:
            saves.save(self.live, self.autosave)
        except OSError as error:
            self.tell(f"the game could not be saved: {describe(error)}")

    def game_changed(self) -> None:
        self.live.run_clock(False)
        self._autosave()
        self.begin_turn()
        if self.game.is_over() and self.game.plies:
            self.start_review()

    def begin_turn(self) -> None:
        """Calls off what was being worked out for the position before, and asks the mover to move."""
        live, position = self.live, self.game.position.copy()
        self.thinking.call_off()
        self.advice.call_off()
        self.selection.selected = None
        goes_on = not self.game.is_over() and not self.paused
        live.run_clock(goes_on)
        self.draw()
        if goes_on and not live.mover.is_human:
            clocks = (live.clock(False), live.clock(True)) if live.control else None
            thinking, least = (THINKING_SECONDS, REPLY_SECONDS) if live.humans else (self.pace, self.pace)
            allowance = Allowance(clocks, thinking, None, MARGIN_SECONDS)
            self.thinking.start(
                partial(self.computers[position.turn].move, position, allowance, least), self._computer_moved
            )

    def _computer_moved(self, answer: tuple[Move, float] | Forfeit) -> None:
        if isinstance(answer, Forfeit):
            self.tell(f"{self.live.mover.name}: {answer.detail.splitlines()[-1]}")
            forfeit(self.game, self.game.position.turn, answer)
        else:
            if self.live.humans:
                self.tell(f"{self.live.mover.name} played {self.game.position.san(answer[0])}.")
            self.live.play(*answer)
        self.game_changed()

    def start_review(self) -> None:
        game = type(self.game)(self.game.position.copy())
        heading = panels.status_line(self.live, False).plain.strip() if self.game.is_over() else "Review"
        self.advice.start(
            lambda stop: panels.review_text(self.live, list(review(game, REVIEW_LIMITS, stop))),
            lambda text: self._show_review(heading, text),
        )

    def _show_review(self, heading: str, text: str) -> None:
        if self.is_active and not self.query_one(Input).value:
            self.app.push_screen(Notice(heading, text))
        else:
            self.tell("the review is ready: type review")

    def why_not_now(self) -> str:
        if self.game.is_over():
            return "the game is over: type review, undo, save or menu"
        return "the game is paused" if self.paused else f"it is {self.live.mover.name}'s turn"

    def act_on(self, picked: Picked) -> None:
        self.tell(picked.message)
        if picked.move is None:
            self.draw_board()
        elif picked.needs_piece:
            self.app.push_screen(
                Choice("Promote to which piece?", list(PROMOTIONS), "qrbn"),
                partial(self._promote, picked.move),
            )
        elif self.live.flag_has_fallen():
            self.game_changed()
        else:
            self.live.play(picked.move)
            self.game_changed()

    def _promote(self, move: Move, answer: int | None) -> None:
        if answer is not None and self.awaits_a_person:
            self.act_on(Picked(Move(move.from_square, move.to_square, list(PROMOTIONS.values())[answer])))

    def pick(self, square: int) -> None:
        self.act_on(
            self.selection.pick(self.game.position, square)
            if self.awaits_a_person
            else Picked(message=self.why_not_now())
        )

    def on_board_clicked(self, event: Board.Clicked) -> None:
        self.pick(event.square)

    def on_prompt_stepped(self, event: Prompt.Stepped) -> None:
        sign = -1 if self.flipped else 1
        self.selection.step(sign * event.east, sign * event.north)
        self.draw_board()

    def on_prompt_escaped(self) -> None:
        self.selection.selected = None
        self.act_on(Picked())
