"""Reads PGN for as long as it is plain, as nearly all is. Python reads whatever stops these, and goes on.

Each function reads `text[at:end]`, takes only what lies wholly there, and returns where it stopped.
"""

from typing import Any

import cython

if not cython.compiled:
    from ..notation.san import fitting_moves, read_pattern
    from ..rules.baseposition import BasePosition
    from ..rules.moveobject import known_move
    from ..rules.types import MoveBuffer, Pattern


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
    text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t, tokens: list[Any]
) -> cython.Py_ssize_t:
    """A comment with a line that begins like a tag is not plain: it may never have been closed."""
    close: cython.Py_ssize_t = start + 1
    while close < end and text[close] != "}":
        if text[close] == "\n" and close + 2 < end and text[close + 1] == "[" and text[close + 2] != "%":
            return start
        close += 1
    if close == end:
        return start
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


def read_plain_moves(
    text: str,
    at: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    position: BasePosition,
    tokens: list[Any],
    max_plies: cython.Py_ssize_t,
) -> int:
    """Makes legal moves in English notation, and adds them and their comments to `tokens`."""
    said, moves = cython.declare(Pattern), cython.declare(MoveBuffer)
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
        elif position.top < max_plies:
            while after < end and after < at + 8 and is_in_plain_move(text[after]):
                after += 1
            if (
                after == end
                or text[after] not in " \n)!?"
                or not read_pattern(text[at:after], cython.address(said))
                or fitting_moves(position.current(), cython.address(said), position.is_960, moves) != 1
            ):
                break
            position._advance(moves[0])
            tokens.append(known_move(position.plies[position.top].move))
        if after == at:
            break
        at = after
    return at
