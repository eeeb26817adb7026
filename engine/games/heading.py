"""Reads what stands before a game's moves: titles, comments and tags.

Most files need none of the patterns here, so they are compiled where they are used, and `re` keeps them.
"""

import re

from coachwhip.engine.core.chess import read_plain_tags
from coachwhip.engine.games.cursor import REACH, Cursor
from coachwhip.engine.games.spelling import MARKUP, MOVE, NULL_MOVE, RESULT, TAG_NAME, TAG_START

ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
TITLE_STEP = 500  # a longer title is skipped in parts

# People leave quotes in a value unescaped, so it ends only at `"]`.
_TAG = rf'\[[ \t]*+({TAG_NAME})[ \t]*+"((?:[^"\\\n[]++|\\.|"(?![ \t]*+\])|(?!{TAG_START})\[)*)"[ \t]*+\]'
_LOOSE_TAG = rf"""\[[ \t]*+(?=[^\W\d])({TAG_NAME})(?=[\s"“„'])[ \t]*+([^]\n]*+)(?:\]|(?=\n))"""
PROPER_NAMES = {
    spelling: name
    for name in (*ROSTER, "Result", "FEN", "SetUp", "Variant")
    for spelling in {name.lower(), name.upper(), name.capitalize()} - {name}
}


def _comment_end(cursor: Cursor) -> int:
    """Its brace, a line that begins like a tag, or the end of the text."""
    at, tag_line = cursor.at, re.compile(rf"\n{TAG_START}")
    while True:
        text = cursor.text
        brace = text.find("}", at)
        if tag := tag_line.search(text, at, len(text) if brace < 0 else brace):
            return tag.start()
        at = max(at, cursor.safe - 1)
        if brace >= 0 or not cursor.read_more():
            return len(text) if brace < 0 else brace


def read_comment(cursor: Cursor) -> str | None:
    """Reads `{...}`, `;...` or a `%` line. None is a comment that is never closed: the next game follows.

    A line like a tag belongs to a comment only if its closing brace comes soon, and before any opening one.
    """
    start = cursor.at
    if cursor.text[start] != "{":
        cursor.at = cursor.find("\n", start)
        return cursor.text[start + 1 : cursor.at].strip() if cursor.text[start] == ";" else ""
    cursor.at = end = _comment_end(cursor)
    while not (brace := re.compile("[{}]").search(cursor.text, end, end + REACH)):
        if len(cursor.text) >= end + REACH or not cursor.read_more():
            return None
    if brace[0] == "{":
        return None
    cursor.at = brace.end()
    return cursor.text[start + 1 : brace.start()].strip()


def at_comment(cursor: Cursor) -> bool:
    letter = cursor.text[cursor.at]
    return letter in "{;" or (letter == "%" and cursor.text[cursor.at - 1] == "\n")


def match_tag(cursor: Cursor) -> tuple[str, str, int] | None:
    """The name, the value and the end of the tag at the cursor."""
    if found := cursor.match(re.compile(_TAG)):
        return found[1], re.sub(r'\\(["\\])', r"\1", found[2]), found.end()
    if found := cursor.match(re.compile(_LOOSE_TAG)):
        value = found[2].rstrip()
        value = value[1:] if value.startswith(tuple("\"“„'”")) else value
        return found[1], value[:-1] if value.endswith(tuple("\"”“'")) else value, found.end()
    return None


def title_end(cursor: Cursor) -> int | None:
    """Where the text at the cursor ends, if it is a title and not the start of a game without tags."""
    if cursor.match(re.compile(r"1\. ?N?[a-h][34]")):
        return None
    if markup := cursor.match(re.compile(MARKUP)):
        return markup.end()
    line = cursor.text[cursor.at : cursor.at + TITLE_STEP].partition("\n")[0]
    if re.match(rf"(?:\d+[.…\s]+)?(?:(?!00){MOVE}|{NULL_MOVE}\s*\w)|(?:{RESULT})\s*(?:$|[{{[]|1\.)", line):
        return None
    game = re.search(rf"{TAG_START}|(?<!\d)1\.\s*{MOVE}\s*{MOVE}\s*2\.", line)
    if game and game.start():
        return cursor.at + game.start()
    moves = len(re.findall(r"(?<![^\W\d])\w?[a-h]?[1-8]?[-x]?[a-h][1-8](?!\w)|[A-H][1-8]-?[A-H][1-8]", line))
    is_numbered = re.match(r"\d{1,3}\.(?!\d)|[A-H][1-8]-?[A-H][1-8]", line)
    if (moves and is_numbered) or (moves > 1 and 2 * moves > len(re.findall(r"[^\W\d]\w*", line))):
        return None
    if is_numbered and re.match(r"\d+\.+\s*(?:[{$]|[A-Z]?[A-H][1-8]\b)", line):
        return None
    return cursor.at + len(line)


class Heading:
    """What comes before the moves. It `has_moves` unless it is a mere title, or the next game follows."""

    __slots__ = ("comments", "fault", "has_moves", "tags")

    def __init__(self, cursor: Cursor, *, has_title: bool = True) -> None:
        self.tags: dict[str, str] = {}
        self.comments: list[str] = []
        self.fault: tuple[int, str] | None = None
        self.has_moves = False
        while self._read_next(cursor, has_title):
            pass
        if not PROPER_NAMES.keys().isdisjoint(self.tags):
            self.tags = {
                name if PROPER_NAMES.get(name) in self.tags else PROPER_NAMES.get(name, name): value
                for name, value in self.tags.items()
            }

    def _read_next(self, cursor: Cursor, has_title: bool) -> bool:
        tags = self.tags
        cursor.at = read_plain_tags(cursor.text, cursor.codes, cursor.at, cursor.at + REACH, tags)
        if not cursor.skip_space():
            return False
        start = cursor.at
        if cursor.text[start] == "[" and (tag := match_tag(cursor)):
            name, value, end = tag
            if name in tags and (name == "Event" or cursor.follows_blank_line()):
                return False
            tags[name], cursor.at = value, end
        elif cursor.text[start] == "[" and cursor.match(re.compile(TAG_START)):
            self.fault = self.fault or (start, f"a tag is longer than {REACH} characters")
            cursor.at = cursor.find("\n", start)
        elif at_comment(cursor):
            comment = read_comment(cursor)
            if comment is None:
                self.fault = self.fault or (start, "a comment is never closed")
                return False
            if comment:
                self.comments.append(comment)
        elif not (tags or self.fault) and has_title and (after := title_end(cursor)):
            cursor.at = after
            return False
        else:
            self.has_moves = True
            return False
        return True
