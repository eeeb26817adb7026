"""Reads the words of `position`, `go` and `setoption`."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from coachwhip.engine import IllegalMoveError, InvalidFenError, Limits, Move, Position
from coachwhip.engine.rules.fen import dropped_castling

_NUMBERED = ("wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft")
_KEYWORDS = (*_NUMBERED, "searchmoves", "ponder", "infinite")
_LIMITS = ("wtime", "btime", "depth", "nodes", "mate", "movetime", "perft")
_SETOPTION = re.compile(r"(?:^|\s)name\s+(.*?)(?:\s+value(?:\s+(.*))?)?$", re.IGNORECASE)
_MOVE_NUMBER = re.compile(r"^\d*\.+")
_HUGE = 10**15


def read_move(position: Position, text: str) -> Move:
    """Coordinates, or castling as old versions of Arena write it in Chess960."""
    side = text.upper().replace("0", "O")
    if side not in ("O-O", "O-O-O"):
        return position.parse_uci(text.lower())
    for move in position.legal_moves:
        if position.is_castling(move) and (move.to_square > move.from_square) == (side == "O-O"):
            return move
    raise IllegalMoveError(f"{text} is not a legal move in {position.fen()}")


def _push_typed(position: Position, word: str) -> None:
    """A move as people write it, perhaps after its number; or the number alone."""
    if text := _MOVE_NUMBER.sub("", word):
        try:
            position.push(read_move(position, text))
        except ValueError:
            try:
                position.push_san(text)
            except ValueError as error:
                raise ValueError(f"move {position.fullmove_number}, {text[:30]}: {error}") from None


def read_position(
    words: list[str], chess960: bool, *, san: bool = False, remark: Callable[[str], object] = lambda _: None
) -> Position:
    """With `san` the moves may be written as in a game's record. `remark` hears what was left out."""
    end = words.index("moves") if "moves" in words else len(words)
    start, moves = words[:end], words[end + 1 :]
    if "fen" in start:
        fen = " ".join(start[start.index("fen") + 1 :])
        try:
            position = Position(fen, chess960=chess960)
        except InvalidFenError as error:
            raise InvalidFenError(f"bad FEN: {error}") from None
        if dropped := dropped_castling(fen, chess960):
            remark(f"castling rights {dropped} are dropped: the king or the rook is not on its square")
    elif "startpos" in start:
        if stray := next((word for word in start if re.fullmatch("([a-h][1-8]){2}", word)), None):
            raise ValueError(f"the word 'moves' must come before {stray}")
        position = Position(chess960=chess960)
    else:
        raise ValueError("position needs 'startpos' or 'fen FEN'")
    for text in moves:
        try:
            position.push_uci(text)
        except ValueError:
            if san:
                _push_typed(position, text)
            else:
                position.push(read_move(position, text))
    return position


def read_setoption(text: str) -> tuple[str, str]:
    """The name and the value. The value keeps its inner spacing, as it may be a path."""
    found = _SETOPTION.search(text.strip())
    if not found:
        raise ValueError("setoption needs 'name NAME' and, unless it is a button, 'value VALUE'")
    return " ".join(found[1].split()), found[2] or ""


class Go(NamedTuple):
    numbers: dict[str, int]
    search_moves: list[str]
    ponder: bool
    infinite: bool  # also when no limit is given
    errors: list[str]

    def limits(self, position: Position, root_moves: list[Move]) -> Limits:
        numbers = self.numbers
        counted = Limits(
            numbers.get("depth"), numbers.get("nodes"), mate=numbers.get("mate"), root_moves=root_moves
        )
        if self.infinite:
            return counted
        ours, theirs = "wb" if position.turn else "bw"
        clock = numbers.get(f"{ours}time")
        if clock is None and counted.is_endless() and "movetime" not in numbers:
            clock = numbers.get(f"{theirs}time")  # the only hint there is of the game's pace
        return counted._replace(
            time=numbers["movetime"] / 1000 if "movetime" in numbers else None,
            clock=None if clock is None else clock / 1000,
            increment=numbers.get(f"{ours}inc", 0) / 1000,
            moves_to_go=max(numbers.get("movestogo", 0), 0),
        )


def _number(text: str) -> int | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) else int(max(-_HUGE, min(number, _HUGE)))


def read_go(words: list[str]) -> Go:
    """Never raises, since every `go` must be answered. An unreadable limit is taken as the smallest."""
    numbers: dict[str, int] = {}
    moves, errors, keyword = [], [], ""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _KEYWORDS:
            keyword = word
        elif keyword == "searchmoves":
            moves.append(word)
        if word in _NUMBERED:
            number = _number(following)
            if number is None:
                errors.append(f"go {word} needs a number, not {following[:20]!r}")
            numbers[word] = number or 0
    infinite = "infinite" in words or not any(limit in numbers for limit in _LIMITS)
    return Go(numbers, moves, "ponder" in words, infinite, errors)
