"""The position that a game or a line of EPD starts from, and whether it is Chess960."""

import re

from coachwhip.engine.core.rules.errors import InvalidFenError
from coachwhip.engine.rules.position import Position

_STANDARD = ("", "?", "-", "standard", "chess", "normal", "classical", "from position")
_CHESS960 = r"(chess ?)?960|fischer ?r?andom( chess)?|frc|dfrc|freestyle( chess)?|wild/fr"
_START = Position()


def read_fen_of_either_kind(fen: str, chess960: bool = False) -> Position:
    """As Chess960 if only that explains its castling rights.

    People also leave `KQkq` in a FEN whose men have moved. So every right must hold, and unless the rooks are
    named by their files or no move is made yet, the two sides must mirror each other.
    """
    position = Position(fen, chess960=chess960)
    rights = "".join(fen.split()[2:3])
    if chess960 or not rights.isalpha() or position.castling_rights.bit_count() == len(rights):
        return position
    shuffled = Position(fen, chess960=True)
    rooks = shuffled.castling_rights
    if rooks.bit_count() != len(rights):
        return position
    white, black = rooks & 255, rooks >> 56
    kings = shuffled.king(True), shuffled.king(False)
    is_mirrored = white and black and kings[0] == kings[1] ^ 56 and (white | black).bit_count() <= 2
    is_start = shuffled.occupied == _START.occupied
    return shuffled if rights.strip("KQkq") or is_start or is_mirrored else position


def starting_position(tags: dict[str, str]) -> Position:
    if "FEN" not in tags and "Variant" not in tags:
        return _START.copy()
    variant, fen = tags.get("Variant", "").strip().lower(), tags.get("FEN", "").strip() or _START.fen()
    if variant not in _STANDARD and not re.fullmatch(_CHESS960, variant):
        raise ValueError(f"the variant {tags['Variant'][:40]!r} is neither standard chess nor Chess960")
    names_rooks = re.search(r"\s[wb]\s+[KQkq]*[A-Ha-h][A-Ha-hKQkq]*\s", fen[:200])
    try:
        return read_fen_of_either_kind(fen, variant not in _STANDARD or bool(names_rooks))
    except InvalidFenError as error:
        raise ValueError(f"the FEN tag is wrong: {error}") from None


def may_be_chess960(tags: dict[str, str]) -> bool:
    """Whether the tags leave it to the moves: they name no variant, and Chess960 would give more rights."""
    if "Variant" in tags or not tags.get("FEN", "").strip():
        return False
    try:
        return Position(tags["FEN"], chess960=True).castling_rights != Position(tags["FEN"]).castling_rights
    except InvalidFenError:
        return False
