"""Reads PGN for as long as it is plain, as nearly all is. Python reads whatever stops these, and goes on.

Each function reads `text[at:end]`, takes only what lies wholly there, and returns where it stopped.
"""

from typing import Any

import cython

if not cython.compiled:
    from ..notation.san import fitting_moves, read_pattern
    from ..rules.baseposition import BasePosition
    from ..rules.moveobject import known_move
    from ..rules.types import MoveBuffer
    from .types import WORD_SLOT_BITS, KnownWordRef, KnownWords

KNOWN_WORDS = cython.declare(KnownWords)
SUFFIXES = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}


@cython.cfunc
@cython.inline
def is_in_plain_move(letter: cython.Py_UCS4) -> cython.bint:
    return letter in "abcdefgh12345678KQRBNOx-=+#"


@cython.cfunc
@cython.inline
def is_in_tag_name(letter: cython.Py_UCS4) -> cython.bint:
    return "a" <= letter <= "z" or "A" <= letter <= "Z"


def read_plain_tags(text: str, at: cython.Py_ssize_t, end: cython.Py_ssize_t, tags: dict[str, str]) -> int:
    """Adds tags with a new name and nothing to escape. It stops before the space that follows the last."""
    at, end = max(at, 0), min(end, len(text))
    while True:
        start: cython.Py_ssize_t = at
        while start < end and text[start] == "\n":
            start += 1
        space: cython.Py_ssize_t = start + 1
        while space < end and is_in_tag_name(text[space]):
            space += 1
        if space + 1 >= end or text[start] != "[" or space == start + 1:
            return at
        close: cython.Py_ssize_t = space + 2
        while close < end and text[close] not in '"\\\n':
            close += 1
        if close + 1 >= end or text[space] != " " or text[space + 1] != '"':
            return at
        name = text[start + 1 : space]
        if text[close] != '"' or text[close + 1] != "]" or name in tags:
            return at
        tags[name] = text[space + 2 : close]
        at = close + 2


@cython.cfunc
def past_comment(
    text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t, tokens: list[Any] | None
) -> cython.Py_ssize_t:
    """A comment with a line that begins like a tag is not plain: it may never have been closed."""
    close: cython.Py_ssize_t = start + 1
    while close < end:
        letter = text[close]
        if letter == "}":
            break
        if letter == "\n" and close + 2 < end and text[close + 1] == "[" and text[close + 2] != "%":
            return start
        close += 1
    if close == end:
        return start
    if tokens is None:
        return close + 1
    first: cython.Py_ssize_t = start + 1
    last: cython.Py_ssize_t = close
    while first < last and text[first].isspace():
        first += 1
    while first < last and text[last - 1].isspace():
        last -= 1
    if first < last:
        tokens.append(text[first:last])
    return close + 1


@cython.cfunc
def past_number(
    text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t, has_moves: cython.bint
) -> cython.Py_ssize_t:
    """After a move, `1.` is not plain: it may begin the next game."""
    dot: cython.Py_ssize_t = start
    while dot < end and dot < start + 6 and text[dot] in "0123456789":
        dot += 1
    if dot + 1 >= end or text[dot] != ".":
        return start
    if has_moves and dot == start + 1 and text[start] == "1" and text[dot + 1] != ".":
        return start
    return dot + 1


@cython.cfunc
def past_glyph(
    text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t, tokens: list[Any] | None
) -> cython.Py_ssize_t:
    """`$14` or `?!`."""
    is_number: cython.bint = text[start] == "$"
    after: cython.Py_ssize_t = start + 1
    while after < end and (text[after] in "0123456789" if is_number else text[after] in "!?"):
        after += 1
    if after == end or text[after] not in " \n)" or not is_number < after - start <= (4 if is_number else 2):
        return start
    if tokens is not None:
        tokens.append(int(text[start + 1 : after]) if is_number else SUFFIXES[text[start:after]])
    return after


@cython.cfunc
def past_move(
    text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t, position: BasePosition
) -> cython.Py_ssize_t:
    """A few thousand words make up nearly all games, so each is taken apart only once."""
    letters: cython.ulonglong = 0
    after: cython.Py_ssize_t = start
    while after < end and after < start + 8 and is_in_plain_move(text[after]):
        letters = letters << 8 | cython.cast(cython.ulonglong, ord(text[after]))
        after += 1
    if after == start or after == end or text[after] not in " \n)!?":
        return start
    spread: cython.ulonglong = 0x9E3779B97F4A7C15
    word: KnownWordRef = cython.address(KNOWN_WORDS[letters * spread >> 64 - WORD_SLOT_BITS])
    if word.letters != letters:
        word.letters = letters if read_pattern(text[start:after], cython.address(word.pattern)) else 0
    moves = cython.declare(MoveBuffer)
    if (
        not word.letters
        or fitting_moves(position.current(), cython.address(word.pattern), position.is_960, moves) != 1
    ):
        return start
    position._advance(moves[0])
    return after


def read_plain_moves(
    text: str,
    at: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    position: BasePosition,
    tokens: list[Any] | None,
    max_plies: cython.Py_ssize_t,
) -> int:
    """Makes legal moves in English notation. They and their notes are added to `tokens`, if that is given."""
    at, end = max(at, 0), min(end, len(text))
    while at < end:
        letter = text[at]
        after: cython.Py_ssize_t = at
        if letter in " \n.":
            after += 1
        elif letter == "{":
            after = past_comment(text, at, end, tokens)
        elif letter in "123456789":
            after = past_number(text, at, end, position.top > 0)
        elif letter in "$!?":
            after = past_glyph(text, at, end, tokens)
        elif position.top < max_plies:
            after = past_move(text, at, end, position)
            if after > at and tokens is not None:
                tokens.append(known_move(position.plies[position.top].move))
        if after == at:
            break
        at = after
    return at
