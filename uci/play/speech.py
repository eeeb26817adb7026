"""Chess in words: for a screen reader to say, and as people type it."""

import re

from coachwhip.engine import KING, PAWN, Move, Position, parse_square, square_name
from coachwhip.engine.core.chess import COLOR_NAMES, SQUARE_NAMES
from coachwhip.engine.rules.pieces import PIECE_NAMES

_LETTERS = dict(zip(PIECE_NAMES[1:], "PNBRQK", strict=True))
_NAMES = {letter: name for name, letter in _LETTERS.items()}
_CHECKS = {"+": " with check", "#": " with checkmate"}
_FILLERS = {"from", "to", "on", "takes", "captures", "promotes", "promoting", "with", "check", "checkmate"}
_NUMBER = r"(?:(\d+)\.(?:\.\.| ))?"
_SAN = _NUMBER + r"(?:(O-O-O|O-O)|([NBRQK]?)([a-h]?[1-8]?)(x?)([a-h][1-8])(?:=([NBRQ]))?)([+#]?)[?!]*"
_MOVE = re.compile(_SAN)
_LINE = re.compile(rf"(?<![^\s(]){_SAN}(?: {_SAN})*(?![\w/-]|\.\w)")


def sentence(message: str) -> str:
    """With a capital, unless it begins with a move or a square."""
    return message if _LINE.match(message) else message[:1].upper() + message[1:]


def _san_in_words(san: re.Match[str]) -> str:
    number, castling, letter, origin, takes, target, promotion, check = san.groups("")
    if castling:
        words = ["castles", "kingside" if castling == "O-O" else "queenside"]
    else:
        words = [_NAMES[letter or "P"], origin, "takes" if takes else "to", target]
    ending = (f" promoting to {_NAMES[promotion]}" if promotion else "") + _CHECKS.get(check, "")
    return " ".join(filter(None, [number and f"{number}.", *words])) + ending


def in_words(text: str) -> str:
    """With each move in SAN spelled out. A square alone stays a square, and coordinates stay as they are."""

    def line(found: re.Match[str]) -> str:
        if re.fullmatch(r"([a-h][1-8]){1,2}[?!]*", found[0]):
            return found[0]
        return ", ".join(map(_san_in_words, _MOVE.finditer(found[0])))

    return _LINE.sub(line, text)


def move_in_words(position: Position, move: Move) -> str:
    """`knight from f3 takes pawn on e5 with check`"""
    if not move:
        return "a pass"
    san, target = position.san(move), square_name(move.to_square)
    if position.is_castling(move):
        return in_words(san)
    if position.is_en_passant(move):
        goal = f"takes pawn en passant on {target}"
    elif taken := position.piece_type_at(move.to_square):
        goal = f"takes {PIECE_NAMES[taken]} on {target}"
    else:
        goal = f"to {target}"
    piece = PIECE_NAMES[position.piece_type_at(move.from_square) or PAWN]
    promotion = f" promoting to {PIECE_NAMES[move.promotion]}" if move.promotion else ""
    return f"{piece} from {square_name(move.from_square)} {goal}{promotion}{_CHECKS.get(san[-1], '')}"


def move_from_words(text: str) -> str | None:
    """`Nxe5` for `knight takes pawn on e5`, and so on for all that is said here. None for other text."""
    words: list[str] = re.findall(r"[^\s,-]+", text.replace("en passant", "").replace(" side", "side"))
    if len(words) == 2 and {"castle", "castles"} & set(words):
        sides = {"kingside": "O-O", "short": "O-O", "queenside": "O-O-O", "long": "O-O-O"}
        return next((sides[word] for word in words if word in sides), None)
    kept = [word for word in words if word not in _FILLERS]
    places = [word for word in kept if re.fullmatch("[a-h]?[1-8]?", word)]
    if len(words) < 2 or not places or any(word not in _LETTERS and word not in places for word in kept):
        return None
    promotion = f"={_LETTERS[kept[-1]]}" if kept[-1] in _LETTERS else ""
    takes = "x" if {"takes", "captures"} & set(words) else ""
    return _LETTERS.get(kept[0], "") + "".join(places[:-1]) + takes + places[-1] + promotion


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _men(position: Position, color: bool, kinds: list[int]) -> str:
    groups = [
        f"{PIECE_NAMES[kind]}{'s' * (len(squares) > 1)} on {_listed(squares)}"
        for kind in kinds
        if (squares := sorted(map(square_name, position.pieces(kind, color))))
    ]
    if not groups:
        return f"{COLOR_NAMES[color]} has no {' or '.join(PIECE_NAMES[kind] for kind in kinds)}."
    return f"{COLOR_NAMES[color]}: {'; '.join(groups)}."


def _occupant(position: Position, square: str) -> str:
    piece = position.piece_at(parse_square(square))
    if piece is None:
        return f"There is nothing on {square}."
    return f"A {COLOR_NAMES[piece.color].lower()} {PIECE_NAMES[piece.piece_type]} is on {square}."


def answer_about(position: Position, question: str, own_color: bool) -> str:
    """What stands on the squares that the question names; else where the men that it names are, or all."""
    words = re.findall(r"[a-z]+\d*", question.lower())
    if squares := [word for word in words if word in SQUARE_NAMES]:
        return " ".join(_occupant(position, square) for square in squares)
    if stray := next((word for word in words if word[-1].isdigit()), None):
        return f"{stray[:20]!r} is not a square: those go from a1 to h8"
    sides = {"white": True, "black": False, "my": own_color, "your": not own_color, "their": not own_color}
    colors = [sides[word] for word in words if word in sides] or [True, False]
    stems = [word.removesuffix("s") for word in words]
    kinds = [PIECE_NAMES.index(stem) for stem in stems if stem in _LETTERS] or list(range(KING, 0, -1))
    return "\n".join(_men(position, color, kinds) for color in colors)


def prose(comment: str) -> str:
    """Without the commands, such as `[%clk 0:05:00]`, that are meant for programs."""
    return " ".join(re.sub(r"\[%[^\[\]]*\]", "", comment).split())
