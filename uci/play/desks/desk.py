"""What a game and a drill share: the position shown, picking a move, and the commands that only look."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import partial
from typing import Protocol

from coachwhip.engine import BISHOP, KNIGHT, QUEEN, ROOK, Engine, Limits, Line, Move, Position
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.review.result import Review
from coachwhip.uci.play.computer import Errands
from coachwhip.uci.play.desks.picking import Picked, Selection
from coachwhip.uci.play.desks.view import View
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.speech import answer_about

ADVICE_LIMITS = Limits(nodes=400_000)
PROMOTIONS = {"Queen": QUEEN, "Rook": ROOK, "Bishop": BISHOP, "Knight": KNIGHT}
SYNONYMS = {
    "?": "help",
    "h": "help",
    "exit": "quit",
    "moves": "move log",
    "history": "move log",
    "first": "start",
    "last": "end",
    "prev": "previous",
    "takeback": "undo",
    "take back": "undo",
    "new game": "new",
    "restart": "new",
    "play": "play on",
    "give up": "resign",
    "analyse": "review",
    "analyze": "review",
    "time": "clock",
    "skip": "next",
}
_QUESTION = re.compile(r"(what|where|pieces|board|square)\b|[a-h][1-8] ?\?$")
_GO_TO = re.compile(r"(?:go ?to|move)(?: move)? (\d{1,7})")

Action = Callable[[], object]
Answered = Callable[[int | None], object]


class Front(Protocol):
    """How a desk reaches the person. All text may hold users' own, and must stay text."""

    is_drawn: bool

    def tell(self, message: str) -> None:
        """Takes the place of the last message."""

    def narrate(self, message: str) -> None:
        """Says what a drawn board shows by itself."""

    def ask(self, question: str, answers: list[str], then: Answered, keys: str = "") -> None:
        """`then` gets the index of the answer, or None for none. `keys` has a letter for each answer."""

    def show(self, heading: str, body: str, *, verbatim: bool = False) -> None: ...

    def name_move(self, position: Position, move: Move) -> str: ...

    def redraw(self) -> None: ...

    def soon(self, action: Action, /) -> object:
        """From any thread: has the front's own thread do it."""

    def sit_at(self, desk: "Desk") -> None: ...

    def own_commands(self) -> Mapping[str, Action]:
        """`help`, `quit`, and what else depends on the front."""


class Desk(ABC):
    """Nothing but `open` may be called before `open`."""

    front: Front
    HELP: str

    def __init__(self, live: LiveGame) -> None:
        self.adviser, self.advice = Engine(), Errands(self.soon)
        self.set_up(live)

    def set_up(self, live: LiveGame) -> None:
        self.live, self.view = live, View(live)
        self.selection = Selection(12 if self.near_side else 52)

    def soon(self, action: Action) -> None:
        self.front.soon(action)

    @property
    def near_side(self) -> bool:
        return self.live.humans != [False]

    @property
    def own_side(self) -> bool:
        """Whose men are "my" men."""
        return self.near_side if self.live.opponent else self.view.position.turn

    @property
    def is_reviewing(self) -> bool:
        return False

    @property
    def review(self) -> Review | None:
        return None

    @property
    def is_busy(self) -> bool:
        """Whether an answer to the person is still being worked out."""
        return self.advice.pending > 0 or self.is_reviewing

    @property
    def is_playing(self) -> bool:
        """Whether moves will come with no word from the person."""
        return False

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @property
    @abstractmethod
    def takes_moves(self) -> bool: ...

    @abstractmethod
    def open(self, front: Front) -> None: ...

    @abstractmethod
    def why_no_move(self) -> str: ...

    @abstractmethod
    def make(self, move: Move) -> None: ...

    @abstractmethod
    def status(self) -> str: ...

    @abstractmethod
    def reminder(self) -> str:
        """The commands that are most use just now."""

    def tick(self) -> None:  # noqa: B027
        """Called ten times a second."""

    def close(self) -> None:
        self.advice.call_off()

    def marks(self, with_cursor: bool) -> dict[int, str]:
        return self.selection.marks(self.view.position, with_cursor and self.takes_moves)

    def commands(self) -> dict[str, Action]:
        return {
            "back": partial(self._step, self.view.back, "this is the start"),
            "forward": partial(self._step, self.view.forward, "this is the end"),
            "start": partial(self.go_to, 0),
            "end": partial(self.go_to, None),
            "fen": lambda: self.front.tell(f"FEN: {self.view.position.fen()}"),
            "move log": self._show_log,
            "status": lambda: self.front.tell(self.status()),
            **self.front.own_commands(),
        }

    def commands_with_text(self) -> dict[str, Callable[[str], object]]:
        return {}

    def submit(self, text: str) -> None:
        words = " ".join(text.lower().split())
        first, *rest = text.split(None, 1) or [""]
        words, with_text = SYNONYMS.get(words, words), self.commands_with_text()
        commands = self.commands()
        if words in commands:
            commands[words]()
        elif first.lower() in with_text:
            with_text[first.lower()]("".join(rest).strip())
        elif found := _GO_TO.fullmatch(words):
            self.go_to(2 * int(found[1]) - 1 - self.live.game.position.root().ply())
        elif _QUESTION.match(words):
            self.front.tell(answer_about(self.view.position, words, self.own_side))
        else:
            self._read_move(text, [*commands, *with_text])

    def _read_move(self, text: str, commands: list[str]) -> None:
        picked = self.selection.type(self.view.position, text)
        if picked.unreadable:
            close = get_close_matches(text[:40].lower(), commands, 1, 0.7)
            advice = f"did you mean {close[0]}?" if close else "type help for both"
            self.front.tell(f"{text[:60]!r} is neither a command nor a move like e4 or Nf3: {advice}")
        else:
            self._act_on(picked)

    def pick(self, square: int) -> None:
        self._act_on(self.selection.pick(self.view.position, square))

    def _act_on(self, picked: Picked) -> None:
        if not self.takes_moves:
            self.selection.selected = None
            self.front.tell(self.why_no_move())
        elif picked.move is None:
            self.front.tell(picked.message)
            self.front.redraw()
        elif picked.needs_piece:
            promote = partial(self._promote, picked.move)
            self.front.ask("Promote to which piece?", list(PROMOTIONS), promote, "qrbn")
        else:
            self.selection.selected = None
            self.front.tell("")
            self.make(picked.move)

    def _promote(self, move: Move, answer: int | None) -> None:
        if answer is not None:
            self._act_on(Picked(Move(move.from_square, move.to_square, list(PROMOTIONS.values())[answer])))

    def _show_log(self) -> None:
        position = self.live.game.position
        self.front.show("Move log", position.root().variation_san(position.move_stack) or "No moves yet.")

    def consult(self, then: Callable[[Line], object]) -> None:
        """Has the position shown searched. If another is shown first, `then` hears nothing."""
        position = self.view.position
        self.advice.start(lambda stop: self.adviser.search(position, ADVICE_LIMITS, stop=stop), then)

    def _step(self, step: Callable[[], bool], otherwise: str) -> None:
        if step():
            self.looked_elsewhere()
        else:
            self.front.tell(otherwise)

    def go_to(self, plies: int | None) -> None:
        self.view.go_to(plies)
        self.looked_elsewhere()

    def last_move(self) -> str:
        """The move that led to the position shown."""
        position = self.view.position
        if not position.move_stack:
            return "The start."
        move = position.pop()
        side = COLOR_NAMES[position.turn]
        return f"Move {position.fullmove_number}, {side}: {self.front.name_move(position, move)}."

    def remark(self) -> str:
        """What there is to say of the position shown."""
        return ""

    def looked_elsewhere(self) -> None:
        self.advice.call_off()
        self.selection.selected = None
        self.front.narrate(self.last_move())
        self.front.tell(self.remark())
        self.front.redraw()
