"""Turns the cursor, clicks and typed moves into a move, or into a word on why there is none."""

from typing import NamedTuple

from coachwhip.engine import QUEEN, Move, Position, parse_square, square_name
from coachwhip.engine.core.chess import SQUARE_NAMES, moves_named
from coachwhip.engine.rules.explain import name_piece, objection_to
from coachwhip.uci.play.speech import move_from_words

CASTLING_LETTERS = {"k": "O-O", "q": "O-O-O"}


class Picked(NamedTuple):
    move: Move | None = None
    message: str = ""
    needs_piece: bool = False  # the move is a promotion, and the player has yet to say to what
    unreadable: bool = False  # the text is no move at all


class Selection:
    def __init__(self, cursor: int) -> None:
        self.cursor = cursor
        self.selected: int | None = None

    def step(self, east: int, north: int) -> None:
        file, rank = (max(0, min(at, 7)) for at in (self.cursor % 8 + east, self.cursor // 8 + north))
        self.cursor = 8 * rank + file

    def moves_shown(self, position: Position) -> list[Move]:
        origin = self.cursor if self.selected is None else self.selected
        return [move for move in position.legal_moves if move.from_square == origin]

    def marks(self, position: Position, active: bool) -> dict[int, str]:
        """A later mark covers an earlier one."""
        last = position.move_stack[-1:]
        marks = {square: "last" for move in last if move for square in (move.from_square, move.to_square)}
        if position.is_check():
            marks[position.king(position.turn)] = "check"
        if active:
            marks |= {move.to_square: "target" for move in self.moves_shown(position)} | {
                self.cursor: "cursor"
            }
            if self.selected is not None:
                marks[self.selected] = "selected"
        return marks

    def pick(self, position: Position, square: int) -> Picked:
        self.cursor, piece = square, position.piece_at(square)
        is_own = piece is not None and piece.color == position.turn
        if square == self.selected:
            self.selected = None
            return Picked()
        if self.selected is not None and (not is_own or position.is_legal(Move(self.selected, square))):
            return _read(position, square_name(self.selected) + square_name(square))
        if not is_own:
            return Picked(
                message=f"{name_piece(position, square)} is not yours"
                if piece
                else f"there is no piece on {square_name(square)}"
            )
        moves = sorted(position.san(move) for move in position.legal_moves if move.from_square == square)
        self.selected = square if moves else None
        choice = f"can play: {' '.join(moves)}" if moves else "has no legal move"
        return Picked(message=f"{name_piece(position, square)} {choice}")

    def type(self, position: Position, text: str) -> Picked:
        words = " ".join(text.lower().split())
        if words in SQUARE_NAMES:
            piece = position.piece_at(parse_square(words))
            if self.selected is not None or (piece and piece.color == position.turn):
                return self.pick(position, parse_square(words))
        if words in ("castle", "castles"):
            return _castle(position)
        return _read(position, CASTLING_LETTERS.get(words) or move_from_words(words) or text.replace(" ", ""))


def _castle(position: Position) -> Picked:
    moves = [move for move in position.legal_moves if position.is_castling(move)]
    if len(moves) == 2:
        return Picked(message="type castle kingside or castle queenside")
    return Picked(moves[0]) if moves else _read(position, "O-O")


def _read(position: Position, text: str) -> Picked:
    """People at a keyboard do not mind their capitals, so other spellings are tried if the first fails."""
    for spelling in (text, text.lower(), text.capitalize()):
        for promotion in ("", "=Q"):
            moves = moves_named(position, spelling + promotion)
            if len(moves) == 1:
                return Picked(moves[0], needs_piece=bool(promotion) and moves[0].promotion == QUEEN)
    reason, message = objection_to(position, text)
    return Picked(message=message, unreadable=reason == "unreadable")
