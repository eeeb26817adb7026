"""Says why a move is illegal, in a sentence that a beginner understands."""

from typing import Literal, NamedTuple

from coachwhip.engine.core.chess import (
    COLOR_NAMES,
    SQUARE_NAMES,
    Move,
    NotatedPosition,
    move_pattern,
    moves_named,
)
from coachwhip.engine.core.rules.constants import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from coachwhip.engine.rules.pieces import PIECE_NAMES, SquareSet

Reason = Literal[
    "unreadable",
    "ambiguous",
    "not_your_piece",
    "wrong_pattern",
    "path_blocked",
    "king_in_check",
    "castling_not_allowed",
    "bad_promotion",
]

# Of several pieces that a text could mean, the one that comes nearest to a legal move is explained.
_NEAREST_FIRST = ("bad_promotion", "king_in_check", "castling_not_allowed", "path_blocked", "wrong_pattern")
_RULES = {
    PAWN: "a pawn moves one square straight ahead, or two from its first square",
    KNIGHT: "a knight moves two squares one way and one to the side",
    BISHOP: "a bishop moves along diagonals",
    ROOK: "a rook moves along ranks and files",
    QUEEN: "a queen moves along ranks, files and diagonals",
    KING: "a king moves one square at a time",
}


class Objection(NamedTuple):
    reason: Reason
    message: str


def name_piece(position: NotatedPosition, square: int) -> str:
    return f"the {PIECE_NAMES[position.piece_type_at(square) or 0]} on {SQUARE_NAMES[square]}"


def _name_all(position: NotatedPosition, squares: SquareSet) -> str:
    return " and ".join(name_piece(position, square) for square in squares)


def _between(origin: int, target: int) -> list[int]:
    """In the order in which a man would pass them."""
    return sorted(SquareSet.between(origin, target), reverse=target < origin)


def _fits_pattern(kind: int, origin: int, target: int, white: bool) -> bool:
    across, ahead = abs(target % 8 - origin % 8), (target // 8 - origin // 8) * (1 if white else -1)
    straight, diagonal = (across == 0) != (ahead == 0), across == abs(ahead) != 0
    return {
        PAWN: (ahead == 1 and across <= 1)
        or ((ahead, across) == (2, 0) and origin // 8 == (1 if white else 6)),
        KNIGHT: across * abs(ahead) == 2,
        BISHOP: diagonal,
        ROOK: straight,
        QUEEN: straight or diagonal,
        KING: max(across, abs(ahead)) == 1,
    }[kind]


def _object_to_castling(position: NotatedPosition, side: int) -> Objection:
    us, king = position.turn, position.king(position.turn)
    wing = "kingside" if side > 0 else "queenside"
    rights = [
        rook for rook in SquareSet(position.castling_rights) if (rook < 8) == us and (rook - king) * side > 0
    ]
    if not rights:
        why = "the king or that rook has moved, or the rook is gone"
    elif position.is_check():
        why = f"the king is in check from {_name_all(position, position.checkers())}"
    else:
        rook, home = rights[0], king & 56
        king_to, rook_to = (home + 6, home + 5) if side > 0 else (home + 2, home + 3)
        walk = [*_between(king, king_to), king_to]
        needed = [
            square for square in (*walk, *_between(rook, rook_to), rook_to) if square not in (king, rook)
        ]
        blocker = next((square for square in needed if position.piece_at(square)), None)
        attacked = next((square for square in walk if position.attackers(not us, square)), None)
        if blocker is not None:
            why = f"{name_piece(position, blocker)} is in the way"
        elif attacked is not None:
            attackers = _name_all(position, position.attackers(not us, attacked))
            why = f"{SQUARE_NAMES[attacked]} is attacked by {attackers}"
        else:
            why = "the king would end in check"
    return Objection("castling_not_allowed", f"{COLOR_NAMES[us]} cannot castle {wing}: {why}")


def _object_for_king(position: NotatedPosition, origin: int, target: int) -> Objection:
    us, king = position.turn, position.king(position.turn)
    captured = target ^ 8 if position.is_en_passant(Move(origin, target)) else target
    after = position.occupied & ~(1 << origin | 1 << captured) | 1 << target
    threats = position.attackers(not us, target if origin == king else king, after)
    threats.discard(captured)
    named = _name_all(position, threats)
    if origin == king:
        message = f"the king would be in check on {SQUARE_NAMES[target]}, from {named}"
    elif threats & position.checkers():
        checkers = _name_all(position, position.checkers())
        message = f"the king is in check from {checkers}, and this move does not end that"
    else:
        message = f"{name_piece(position, origin)} is pinned to its king by {named}"
    return Objection("king_in_check", message)


def _object_to_move(
    position: NotatedPosition, origin: int, target: int, promotion: int, in_full: bool
) -> Objection:
    """The king onto its rook is castling only if the text is `in_full`, with the square of origin."""
    us, kind, piece = position.turn, position.piece_type_at(origin) or 0, name_piece(position, origin)
    goal, occupant = SQUARE_NAMES[target], position.piece_at(target)
    home = 4 if us else 60
    if kind == KING and origin == home and abs(target - origin) == 2 and not position.chess960:
        if position.is_legal(Move(origin, target)) and not promotion:
            return Objection(
                "wrong_pattern", f"{_RULES[KING]}; castling is written {position.san(Move(origin, target))}"
            )
        return _object_to_castling(position, 1 if target > origin else -1)
    if kind == KING and in_full and target in SquareSet(position.castling_rights) and (target < 8) == us:
        return _object_to_castling(position, 1 if target > origin else -1)
    if not _fits_pattern(kind, origin, target, us):
        return Objection("wrong_pattern", f"{piece} cannot go to {goal}: {_RULES[kind]}")
    pushes = kind == PAWN and origin % 8 == target % 8
    path = [] if kind == KNIGHT else _between(origin, target)
    for square in [*path, *([target] if pushes else [])]:
        if position.piece_at(square):
            return Objection(
                "path_blocked", f"{piece} cannot go to {goal}: {name_piece(position, square)} is in the way"
            )
    if occupant and occupant.color == us:
        return Objection(
            "path_blocked",
            f"{piece} cannot go to {goal}: your own {PIECE_NAMES[occupant.piece_type]} stands there",
        )
    if kind == PAWN and not pushes and not occupant and target != position.ep_square:
        return Objection(
            "wrong_pattern", f"{piece} cannot go to {goal}: a pawn moves diagonally only to capture"
        )
    promotes = kind == PAWN and target // 8 in (0, 7)
    if not position.is_legal(Move(origin, target, QUEEN if promotes else None)):
        return _object_for_king(position, origin, target)
    if promotes:
        return Objection(
            "bad_promotion",
            f"a pawn that reaches {goal} must become a queen, rook, bishop or knight, as in {goal}=Q",
        )
    return Objection("bad_promotion", "only a pawn that reaches the last rank is promoted")


def objection_to(position: NotatedPosition, text: str) -> Objection:
    """Why `text`, in SAN or coordinates, does not name exactly one legal move."""
    pattern = move_pattern(text)
    if pattern is None:
        return Objection("unreadable", f"{text[:30]!r} is not a move like e4, Nf3, O-O or e2e4")
    if meanings := moves_named(position, text):
        return Objection("ambiguous", f"{text} could be {' or '.join(map(position.san, meanings))}")
    kind, file, rank, target, promotion, castling = pattern
    if castling:
        return _object_to_castling(position, castling)
    mover = COLOR_NAMES[position.turn]
    men = position.piece_map()
    origins = [
        square
        for square, piece in men.items()
        if piece.color == position.turn
        and kind in (0, piece.piece_type)
        and file in (-1, square % 8)
        and rank in (-1, square // 8)
    ]
    if origins:
        in_full = file >= 0 and rank >= 0
        objections = [_object_to_move(position, origin, target, promotion, in_full) for origin in origins]
        return min(objections, key=lambda objection: _NEAREST_FIRST.index(objection.reason))
    if file < 0 or rank < 0:
        where = (
            f" on the {'abcdefgh'[file]}-file" if file >= 0 else f" on rank {rank + 1}" if rank >= 0 else ""
        )
        return Objection("not_your_piece", f"{mover} has no {PIECE_NAMES[kind]}{where}")
    origin = 8 * rank + file
    if origin in men and men[origin].color != position.turn:
        owner = COLOR_NAMES[not position.turn]
        return Objection(
            "not_your_piece", f"{name_piece(position, origin)} is {owner}'s, and it is {mover}'s turn"
        )
    return Objection(
        "not_your_piece", f"{mover} has no {PIECE_NAMES[kind] or 'piece'} on {SQUARE_NAMES[origin]}"
    )
