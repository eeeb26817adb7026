"""Reads PGN for as long as it is plain, as nearly all is. Python reads whatever stops these, and goes on.

Each function reads `text[at:end]`, takes only what lies wholly there, and returns where it stopped. It looks
at `codes`, which has a byte for each character of the text: its own up to 255, and `?` above.
"""

from typing import Any

import cython

if not cython.compiled:
    from ..notation.san import fitting_moves, read_pattern
    from ..rules.baseposition import BasePosition
    from ..rules.moveobject import known_move
    from ..rules.types import MoveBuffer
    from .types import NAME_SLOTS, WORD_SLOT_BITS, KnownWordRef, KnownWords

KNOWN_WORDS = cython.declare(KnownWords)
KNOWN_NAMES = cython.declare(list[str], [""] * NAME_SLOTS)
SUFFIXES = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}


@cython.cfunc
@cython.inline
def letter_at(codes: cython.p_uchar, at: cython.Py_ssize_t) -> cython.Py_UCS4:
    return cython.cast(cython.Py_UCS4, codes[at])


@cython.cfunc
def tag_name(text: str, codes: cython.p_uchar, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> str:
    """All games share one string for a name, which is then neither made nor hashed again."""
    slot: cython.Py_ssize_t = (7 * codes[start] + 3 * codes[end - 1] + 31 * (end - start)) % NAME_SLOTS
    known: str = KNOWN_NAMES[slot]
    same: cython.Py_ssize_t = 0
    if len(known) == end - start:
        while same < end - start and known[same] == letter_at(codes, start + same):
            same += 1
    if same < end - start:
        KNOWN_NAMES[slot] = known = text[start:end]
    return known


def read_plain_tags(
    text: str, encoded: bytes, at: cython.Py_ssize_t, end: cython.Py_ssize_t, tags: dict[str, str]
) -> int:
    """Adds tags with a new name and nothing to escape. It stops before the space that follows the last."""
    codes: cython.p_uchar = encoded
    at, end = max(at, 0), min(end, len(text), len(encoded))
    while True:
        start: cython.Py_ssize_t = at
        while start < end and codes[start] == ord("\n"):
            start += 1
        if start >= end or codes[start] != ord("["):
            return at
        space: cython.Py_ssize_t = start + 1
        while space < end and ord("a") <= codes[space] | 32 <= ord("z"):
            space += 1
        if space == start + 1 or space + 1 >= end or codes[space] != ord(" ") or codes[space + 1] != ord('"'):
            return at
        close: cython.Py_ssize_t = space + 2
        while close < end and letter_at(codes, close) not in '"\\\n':
            close += 1
        if close + 1 >= end or codes[close] != ord('"') or codes[close + 1] != ord("]"):
            return at
        count = len(tags)
        tags.setdefault(tag_name(text, codes, start + 1, space), text[space + 2 : close])
        if len(tags) == count:
            return at
        at = close + 2


@cython.cfunc
@cython.inline
def past_comment(
    codes: cython.p_uchar, start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """A comment with a line that begins like a tag is not plain: it may never have been closed."""
    close: cython.Py_ssize_t
    for close in range(start + 1, end):
        if codes[close] == ord("}"):
            return close + 1
        if (
            codes[close] == ord("\n")
            and close + 2 < end
            and codes[close + 1] == ord("[")
            and codes[close + 2] != ord("%")
        ):
            break
    return start


@cython.cfunc
@cython.inline
def past_number(
    codes: cython.p_uchar, start: cython.Py_ssize_t, end: cython.Py_ssize_t, has_moves: cython.bint
) -> cython.Py_ssize_t:
    """After a move, `1.` is not plain: it may begin the next game."""
    dot: cython.Py_ssize_t = start + 1
    while dot < end and dot < start + 6 and ord("0") <= codes[dot] <= ord("9"):
        dot += 1
    if dot + 1 >= end or codes[dot] != ord("."):
        return start
    if has_moves and dot == start + 1 and codes[start] == ord("1") and codes[dot + 1] != ord("."):
        return start
    return dot + 1


@cython.cfunc
def past_glyph(text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """`$14` or `?!`."""
    is_number: cython.bint = text[start] == "$"
    after: cython.Py_ssize_t = start + is_number
    while after < end and (text[after] in "0123456789" if is_number else text[after] in "!?"):
        after += 1
    is_whole = after < end and text[after] in " \n)"
    return after if is_whole and is_number < after - start <= (4 if is_number else 2) else start


@cython.cfunc
@cython.inline
def past_move(
    text: str, codes: cython.p_uchar, start: cython.Py_ssize_t, end: cython.Py_ssize_t, position: BasePosition
) -> cython.Py_ssize_t:
    """A few thousand words make up nearly all games, so each is taken apart only once."""
    letters: cython.ulonglong = 0
    after: cython.Py_ssize_t = start
    while after < end and after < start + 8 and letter_at(codes, after) not in " \n)!?":
        letters = letters << 8 | codes[after]
        after += 1
    if not letters or after == end or text[after] not in " \n)!?":
        return start
    spread: cython.ulonglong = 0x9E3779B97F4A7C15
    word: KnownWordRef = cython.address(KNOWN_WORDS[letters * spread >> 64 - WORD_SLOT_BITS])
    if word.letters != letters:
        spelling = text[start:after]
        word.letters = 0
        if spelling.strip("abcdefgh12345678KQRBNOx-=+#") or not read_pattern(
            spelling, cython.address(word.pattern)
        ):
            return start
        word.letters = letters
    moves = cython.declare(MoveBuffer)
    if fitting_moves(position.current(), cython.address(word.pattern), position.is_960, moves) != 1:
        return start
    position._advance(moves[0])
    return after


@cython.cfunc
def add_note(tokens: list[Any], note: str) -> object:
    if note[0] != "{":
        tokens.append(int(note[1:]) if note[0] == "$" else SUFFIXES[note])
    elif comment := note[1 : len(note) - 1].strip():
        tokens.append(comment)
    return None


def read_plain_moves(
    text: str,
    encoded: bytes,
    at: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    position: BasePosition,
    tokens: list[Any] | None,
    max_plies: cython.Py_ssize_t,
) -> int:
    """Makes legal moves in English notation. They and their notes are added to `tokens`, if that is given."""
    codes: cython.p_uchar = encoded
    at, end = max(at, 0), min(end, len(text), len(encoded))
    while at < end:
        letter = letter_at(codes, at)
        after: cython.Py_ssize_t = at
        if letter in "123456789":
            after = past_number(codes, at, end, position.top > 0)
        elif letter in "{$!?":
            after = past_comment(codes, at, end) if letter == "{" else past_glyph(text, at, end)
            if after > at and tokens is not None:
                add_note(tokens, text[at:after])
        elif position.top < max_plies:
            after = past_move(text, codes, at, end, position)
            if after > at and tokens is not None:
                tokens.append(known_move(position.plies[position.top].move))
        while after < end and letter_at(codes, after) in " \n.":
            after += 1
        if after == at:
            break
        at = after
    return at
