"""Reads the moves of one game, with their notes and variations, and plays them as it goes."""

import re
from functools import cache
from typing import NamedTuple

from coachwhip.engine.core.chess import Move, moves_named, read_plain_moves, rewind
from coachwhip.engine.games import spelling
from coachwhip.engine.games.cursor import REACH, Cursor
from coachwhip.engine.games.heading import at_comment, match_tag, read_comment, title_end
from coachwhip.engine.games.node import move_number
from coachwhip.engine.games.tree import CLOSE, OPEN, Token
from coachwhip.engine.rules.explain import Objection, objection_to
from coachwhip.engine.rules.pieces import parse_square
from coachwhip.engine.rules.position import Position

MAX_PLIES = 100_000  # the 75-move rule ends every game within 18,000
MAX_NESTING = 200
MAX_WORD = 100
MAX_WARNINGS = 20

_PASSED_OVER = (0, 0, None)
PLAIN_END = re.compile(r"(1-0|0-1|1/2-1/2|\*)\n\n")


class Break(NamedTuple):
    """Where the moves cannot be followed."""

    offset: int
    word: str
    objection: Objection


@cache
def _token() -> re.Pattern[str]:
    glyphs = "|".join(
        re.escape(glyph) + r"\b" * glyph.isalpha() for glyph in sorted(spelling.GLYPHS, key=len)[::-1]
    )
    kinds = {
        "space": r"[\s.,…]+",
        "result": spelling.RESULT,
        "null": spelling.NULL_MOVE,
        "move": spelling.MOVE,
        "number": r"\d{1,9}(?=[\s.…a-hKQRBN{])",
        "nag": r"\$\d{1,9}",
        "glyph": glyphs,
        "capitals": spelling.CAPITAL_MOVE,
        "markup": spelling.MARKUP,
        "remark": spelling.REMARK,
        "aside": r"e\.?p\b|[-+#†‡/:]",
        "bracket": r"[()}]",
        "word": r"\S[^\s{}();$[,*]*",
    }
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()))


class Movetext:
    """Reads from the cursor to the end of the game. `position` is left after the last move that was legal."""

    __slots__ = (
        "_cursor", "_forfeit", "_has_lost_spaces", "_is_over", "_is_tagged", "_language", "_outer",
        "_skipped", "_start", "broken", "end", "names_pawns", "position", "result", "tokens", "warnings",
    )  # fmt: skip

    def __init__(self, cursor: Cursor, position: Position, language: str, tags: dict[str, str]) -> None:
        self._cursor, self.position, self._language = cursor, position, language
        self._is_tagged, self._forfeit = bool(tags), tags.get("Result") == "0-0"
        self.tokens: list[Token] = []
        self.result = ""
        self.broken: Break | None = None  # of the main line
        self.warnings: list[tuple[int, str]] = []  # with their offsets
        self.names_pawns = False  # as in `Pf3`, which is a knight's move in Dutch
        self._start = self.end = cursor.at  # of the moves, which end before the result
        # For each open variation: its offset, and the plies before and the move that it stands for.
        self._outer: list[tuple[int, int, Move | None]] = []
        self._skipped: tuple[int, int] | None = (
            None  # the offset and the depth of a fault that is passed over
        )
        self._has_lost_spaces = self._is_over = False

    def read(self, *, is_trial: bool = False) -> None:
        """A trial ends at the first fault in the main line, wherever the game does."""
        cursor, is_english = self._cursor, self._language == "en"
        while not (self._is_over or (is_trial and self.broken)) and cursor.has_text():
            if is_english and not self._skipped:
                cursor.at = read_plain_moves(
                    cursor.text,
                    cursor.codes,
                    cursor.at,
                    cursor.at + REACH,
                    self.position,
                    self.tokens,
                    MAX_PLIES,
                )
                if not self._outer and (end := PLAIN_END.match(cursor.text, cursor.at)):
                    self.result, self.end, cursor.at = end[1], cursor.at, end.end(1)
                    return
            if cursor.has_text():
                self._read_token()
        if not self.result:
            self.end = cursor.at
        if self._outer:
            self._give_up(self._outer[0][0], "a variation is never closed")

    def pass_over(self, why: Break) -> str:
        """Finds the end of a game that cannot be played at all, and returns its moves."""
        self._refuse(*why)
        self.read()
        return self._cursor.text[self._start : self.end]

    def _warn(self, offset: int, message: str) -> None:
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings.append((offset, message))

    def _note(self, note: str | int | None) -> None:
        if note is not None and note != "" and not self._skipped:
            self.tokens.append(note)

    def _refuse(self, offset: int, word: str, objection: Objection) -> None:
        """Passes over the rest of the variation, or of the game."""
        self._skipped = offset, len(self._outer)
        if self._outer:
            move = f", {move_number(self.position.ply())}{word}" if word else ""
            self._warn(offset, f"in a variation{move}: {objection.message}")
        else:
            self.broken = Break(offset, word, objection)

    def _give_up(self, offset: int, message: str) -> None:
        """For a fault after which the main line cannot be told from the rest."""
        if self.broken:
            return
        while self._outer:
            self._close(offset)
        self._refuse(offset, "", Objection("unreadable", message))

    def _open(self, start: int) -> None:
        position, depth = self.position, len(self._outer)
        if self._skipped:
            self._outer.append(_PASSED_OVER)
        elif depth == MAX_NESTING:
            self._give_up(start, f"variations are nested more than {MAX_NESTING} deep")
            self._outer = [_PASSED_OVER] * (depth + 1)
        elif position._moves_made == (self._outer[-1][1] if depth else 0):
            self._outer.append((start, 0, None))
            self._refuse(start + 1, "", Objection("unreadable", "no move stands before it"))
        else:
            move = position.pop()
            self._outer.append((start, position._moves_made, move))
            self.tokens.append(OPEN)

    def _close(self, end: int) -> None:
        """What was passed over is kept as a comment."""
        if self._skipped and self._skipped[1] == len(self._outer):
            rest, self._skipped = self._cursor.text[self._skipped[0] : end], None
            self._note(as_comment(rest))
        _, plies, move = self._outer.pop()
        if move is not None:
            rewind(self.position, plies)
            self.position.push(move)
            self.tokens.append(CLOSE)

    def _begins_next_game(self) -> bool:
        """At `1.`, in games that have no result to end them."""
        cursor = self._cursor
        if self._outer or not (self.position._moves_made or self.broken) or cursor.at == self._start:
            return False
        if cursor.follows_blank_line():
            return bool(cursor.match(re.compile(r"1\.(?!\s*[.…])")))
        opening = cursor.match(re.compile(r"1\.\s*(?:[A-Z♘]?(?:[a-h][12]-?)?[a-h][34])"))
        return bool(opening) and (cursor.starts_line() or not self._is_tagged)

    def _finish(self, result: str, start: int) -> None:
        """What follows the result before an empty line is the game's last comment."""
        cursor = self._cursor
        self.result, self.end, self._is_over = result, start, True
        while True:
            end = cursor.at
            if cursor.is_live and cursor.text[end : end + 2] == "\n":
                return
            if not cursor.skip_space() or cursor.follows_blank_line():
                break
            start = cursor.at
            if cursor.text[start] == "{" or (cursor.text[start] == ";" and not cursor.starts_line()):
                comment = read_comment(cursor)
                if comment is None or (comment and cursor.text[start - 1] == "\n" and self._leads_moves()):
                    break
                self._note(comment)
            elif cursor.starts_line() or cursor.text[start] in "[<`" or not (after := title_end(cursor)):
                break
            else:
                self._note(cursor.text[start:after].strip(" \t.,"))
                cursor.at = after
        cursor.at = end

    def _leads_moves(self) -> bool:
        return bool(self._cursor.match(re.compile(r"[ \t]*1\.")))

    def _read_token(self) -> None:
        cursor = self._cursor
        start = cursor.at
        if at_comment(cursor):
            comment = read_comment(cursor)
            self._note(comment)
            if comment is None:
                self._give_up(start, "a comment is never closed")
                self._is_over = True
            return
        if cursor.text[start] == "[" and (
            cursor.match(re.compile(spelling.TAG_START)) or (cursor.starts_line() and match_tag(cursor))
        ):
            self._is_over = True
            return
        found = cursor.match(_token())
        assert found
        kind, word = found.lastgroup, found[0]
        if kind == "markup" or (word == "1" and self._begins_next_game()):
            self._is_over = word == "1" or word.startswith(("[/", "```", "</pre"))
            cursor.at = start if word == "1" else found.end()
            return
        cursor.at = found.end()
        if kind == "bracket":
            self._read_bracket(word, start)
        elif kind == "result" and not self._outer:
            self._finish(spelling.read_result(word), start)
        elif kind in ("result", "remark"):
            self._note(word)
        elif kind in ("nag", "glyph"):
            self._note(int(word[1:]) if kind == "nag" else spelling.GLYPHS[word])
        elif kind in ("null", "move", "capitals", "word") and not self._skipped:
            self._read_move(kind, word, start)

    def _read_bracket(self, bracket: str, start: int) -> None:
        if bracket == "(":
            self._open(start)
        elif bracket == ")" and self._outer:
            self._close(start)
        elif not self._skipped:
            self._warn(start, f"a '{bracket}' closes nothing")

    def _meaning(self, word: str) -> Move | None:
        for text in spelling.in_english(word, self._language):
            if len(moves := moves_named(self.position, text)) == 1:
                self.names_pawns |= text[0] == "P"
                return moves[0]
        return None

    def _mended(self, word: str, start: int) -> tuple[Move | None, int]:
        """`e2 e4` is one move, and in `1.e4e52.Nf3` there are two. Also gives the end of the move."""
        cursor = self._cursor
        if pair := cursor.match(
            re.compile(r"(?i)([a-h][1-8])(?: +| ?[-x] ?)([a-h][1-8][qrbn]?)(?!\w)"), start
        ):
            piece = self.position.piece_at(parse_square(pair[1].lower()))
            if piece and piece.color == self.position.turn:
                return self._meaning((pair[1] + pair[2]).lower()), pair.end()
        self._has_lost_spaces |= cursor.text[cursor.at].isdigit()
        first = re.match(spelling.SHORT_MOVE, word) if self._has_lost_spaces else None
        if first and (move := self._meaning(first[0])):
            return move, start + first.end()
        return None, cursor.at

    def _read_move(self, kind: str | None, word: str, start: int) -> None:
        cursor, position = self._cursor, self.position
        if position._moves_made >= MAX_PLIES:
            self._give_up(start, f"the game has more than {MAX_PLIES} half-moves")
            return
        if kind == "null":
            move = None if position.is_check() else Move.null()
        elif kind == "word":
            move = None
        elif not (move := self._meaning(word)):
            move, cursor.at = self._mended(word, start)
        if move is not None:
            position.push(move)
            self.tokens.append(move)
        elif word == "0-0" and self._forfeit and not self._outer:
            self._finish("*", start)
        else:
            end = cursor.match(re.compile(r"[+#!?]*"))
            assert end
            word = cursor.text[start : end.end()]
            self._refuse(start, word[:MAX_WORD], self._objection(kind, word))

    def _objection(self, kind: str | None, word: str) -> Objection:
        if len(word) > MAX_WORD:
            return Objection("unreadable", f"a word is longer than {MAX_WORD} characters")
        if self._outer and len(self.warnings) == MAX_WARNINGS:
            return Objection("unreadable", "")
        if kind == "null":
            return Objection("unreadable", "a side that is in check cannot pass")
        spellings = [] if kind == "word" else spelling.in_english(word.rstrip("+#!?"), self._language)
        if not spellings:
            return Objection("unreadable", f"{word[:30]!r} is not a move like e4, Nf3, O-O or e2e4")
        text = re.sub(r"(?i)^([a-h][1-8]) ?[-x]? ?", r"\1", spellings[0])
        objection = objection_to(self.position, text)
        if not self.position.legal_moves:
            ending = "checkmate" if self.position.is_check() else "stalemate"
            return objection._replace(message=f"the game is already over, by {ending}")
        return objection


def as_comment(movetext: str) -> str:
    return " ".join(movetext.replace("{", "(").replace("}", ")").split())
