"""A place in a text that arrives in pieces. Only the current game's part of it is kept."""

import re
from collections.abc import Iterable

MAX_GAME = 1 << 24  # characters
REACH = 1 << 16  # how far a pattern may look ahead, which is also the longest tag

_SPACE = re.compile(r"\s*")


def codes_of(text: str) -> bytes:
    return text.encode("latin-1", "replace")


class Cursor:
    """Before `safe`, the text is there to the end of the line, or for `REACH` characters."""

    def __init__(self, chunks: Iterable[str], name: str = "the text", is_live: bool = False) -> None:
        self.name, self.is_live = name, is_live  # a live text is not waited for once a game has its result
        self.text, self.at, self.safe = "\n", 1, 1
        self.codes = b"\n"  # the text for the core
        self._chunks, self._has_more = iter(chunks), True
        self._game = 1  # where the current game begins
        self._line, self._line_at = 1, 1

    def read_more(self) -> bool:
        """False at the end of the text. What is kept of a long game doubles, to be copied seldom."""
        if not self._has_more:
            return False
        if len(self.text) - self._game > MAX_GAME + 2 * REACH:
            self.end_game(len(self.text))
        pieces, missing = [self.text], len(self.text) - self._game - REACH
        while self._has_more and (len(pieces) == 1 or missing > 0):
            piece = next(self._chunks, None)
            pieces.append("\n" if piece is None else piece)
            self._has_more, missing = piece is not None, missing - len(pieces[-1])
        self.text = "".join(pieces)
        self.codes = codes_of(self.text)
        self.safe = max(self.text.rfind("\n") + 1, len(self.text) - REACH)
        return True

    def has_text(self) -> bool:
        while self.at >= self.safe:
            if not self.read_more():
                return False
        return True

    def skip_space(self) -> bool:
        """False at the end of the text."""
        while self.has_text():
            if not self.text[self.at].isspace():
                return True
            self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
        return False

    def begin_game(self) -> bool:
        """Forgets all before the next word, and so voids every offset. False at the end of the text."""
        while True:
            self.at = self._game = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
            if self.at >= self.safe or self.at > len(self.text) * 3 // 4:
                gone = self.at - 1  # one character stays, to tell the start of a line by
                self._line, self._line_at = self.line_of(self.at), 1
                self.text, self.at, self.safe, self._game = self.text[gone:], 1, self.safe - gone, 1
                self.codes = self.codes[gone:]
            if self.at < self.safe:
                return True
            if not self.read_more():
                return False

    def end_game(self, end: int) -> None:
        """Refuses a game that is too long, if it ends here."""
        if end - self._game > MAX_GAME and len(self.text[self._game : end].rstrip()) > MAX_GAME:
            raise ValueError(
                f"{self.name}:{self.line_of(self._game)}: the game is longer than {MAX_GAME} characters"
            )

    def line_of(self, offset: int) -> int:
        low, high = sorted((offset, self._line_at))
        self._line += self.text.count("\n", low, high) * (1 if offset > low else -1)
        self._line_at = offset
        return self._line

    def match(self, pattern: re.Pattern[str], at: int | None = None) -> re.Match[str] | None:
        at = self.at if at is None else at
        return pattern.match(self.text, at, at + REACH)

    def find(self, letter: str, start: int) -> int:
        """The offset of the next such letter, or -1."""
        while (found := self.text.find(letter, start)) < 0:
            start = len(self.text)
            if not self.read_more():
                break
        return found

    def _space_before(self) -> str:
        before = self.text[max(self.at - 200, 0) : self.at]
        return before[len(before.rstrip()) :]

    def starts_line(self) -> bool:
        return "\n" in self._space_before()

    def follows_blank_line(self) -> bool:
        return self._space_before().count("\n") > 1
