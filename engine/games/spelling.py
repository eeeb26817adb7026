"""How people spell the words of a game: moves, results, glyphs and the pieces of other languages."""

import re
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    letters: str  # for the king, queen, rook, bishop and knight


LANGUAGES = {
    "en": Language("English", "KQRBN"),
    "de": Language("German", "KDTLS"),
    "fr": Language("French", "RDTFC"),
    "es": Language("Spanish", "RDTAC"),
    "it": Language("Italian", "RDTAC"),
    "nl": Language("Dutch", "KDTLP"),
}
GLYPHS = {
    spelling: number
    for number, spellings in {
        1: "!", 2: "?", 3: "!! ‼", 4: "?? ⁇", 5: "!? ⁉", 6: "?! ⁈", 7: "□", 10: "=", 13: "∞ ~",
        14: "⩲ += +/=", 15: "⩱ =+ =/+", 16: "± +/-", 17: "∓ -/+", 18: "+- +− +–", 19: "-+ −+ –+",
        22: "⨀", 32: "⟳", 36: "↑", 40: "→", 44: "=/∞ =∞", 132: "⇆", 140: "∆ Δ", 142: "⌓", 146: "N TN",
    }.items()
    for spelling in spellings.split()
}  # fmt: skip

_DASH = "[-–−—\u2011:]"
_HALF = r"(?:1/2|½|0[.,]5)"
RESULT = rf"(?:1 ?{_DASH} ?0|0 ?{_DASH} ?1|{_HALF} ?{_DASH} ?{_HALF}|1/2|½)(?:(?!\d)|(?=1\.))|\*"
NULL_MOVE = r"(?<![-+])(?:--|Z0|<>|0000|@@@@)(?![-+\w])"
_PIECE = "[A-Z♔-♟nrqk]"
_SQUARE = "[a-h][1-8]"
_CASTLING = r"[Oo0](?:[-–−\u2011]?[Oo0]){1,2}"
_PROMOTION = rf"(?:[=/]{_PIECE}|[=/]b|\({_PIECE}\)|(?:{_PIECE}|b)(?![a-hx1-8-])|{_PIECE}(?=\d+\.))"
# Where spaces were lost, a move is followed at once by a number, a result or another move.
_MOVE_END = rf"(?:(?![^\W_])|(?=\d+[.…]|{RESULT}|e\.?p|{_PIECE}?[a-h]?x?{_SQUARE}|O-O))"
SHORT_MOVE = rf"{_PIECE}?[a-h]??[1-8]??x?{_SQUARE}"
MOVE = rf"(?:{_CASTLING}|{_PIECE}?[a-h]?[1-8]?[-x:X×–]?{_SQUARE}{_PROMOTION}?){_MOVE_END}"
CAPITAL_MOVE = r"[A-Z]?[A-H]?[1-8]?[-X]?[A-H][1-8](?:=?[A-Z])?(?!\w)"
REMARK = r"\(=\)|\[#\]|(?i:(?:white |black )?resign(?:s|ed)|(?:check|stale)?mate|drawn?(?: agreed)?)\b"
TAG_NAME = r"[^\W_][\w+#=:-]{0,254}+"
TAG_START = rf'\[[ \t]*+{TAG_NAME}[ \t]*+"'
MARKUP = r"\[/?(?i:pgn|code|quote)(?:=[^]\n]{0,200})?\]|</?[a-z]+>|```\w*"  # of forums and pages


def read_result(text: str) -> str:
    """In the standard's spelling. What is no result is `*`."""
    if text in ("1-0", "0-1", "1/2-1/2"):
        return text
    text = text.strip()
    if text == "*" or not re.fullmatch(RESULT, text):
        return "*"
    return {"0": "1-0", "1": "0-1"}.get(text[-1], "1/2-1/2")


def in_english(word: str, language: str) -> list[str]:
    """What a move may be in English, the likeliest first. There is none if it has a letter of no piece."""
    letters = LANGUAGES[language].letters
    spellings = [word]
    if word.isupper() and word[0] != "O":
        promotion = word[-1] if word[-1].isalpha() else ""
        lower = word.removesuffix(promotion).lower() + promotion
        spellings = [word[0] + lower[1:], lower] if len(word) > 2 else [lower]
    elif language != "en":
        spellings = [word[0].upper() + word[1:] if word[0] in letters.lower() and word[0] > "h" else word]
    known = letters + ("O" if word[0] == "X" else "OX") + ("P" if language == "en" else "")
    table = str.maketrans(letters, "KQRBN")
    return [text.translate(table) for text in spellings if all(c in known for c in text if c.isupper())]
