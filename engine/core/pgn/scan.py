"""Cuts PGN text into games: tags, the words of the main line, and what is said about them."""

import re

import cython

MAX_NESTING = 200
MAX_WORD = 100
RESULT_SPELLINGS = {
    "1-0": "1-0",
    "0-1": "0-1",
    "1/2-1/2": "1/2-1/2",
    "1/2": "1/2-1/2",
    "½-½": "1/2-1/2",
    "0.5-0.5": "1/2-1/2",
    "*": "*",
}
GLYPHS = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
ASIDES = frozenset(["e.p.", "e.p", "ep", "N", "TN"])
WHOLE_TAG = re.compile(r'\[\w+[ \t]+"[^\n]*"\][ \t]*\n')
TAG_ESCAPE = re.compile(r'\\(["\\])')
LOOSE_TAG = re.compile(r"""\[\s*(\w+)[ \t]*["“„']?([^\n]*?)["”“']?[ \t]*(?:\]|(?=\n))""")


def read_result(text: str) -> str | None:
    return RESULT_SPELLINGS.get(text.replace("–", "-").replace("−", "-").replace(":", "-"))


@cython.final
@cython.cclass
class GameScan:
    """The game that begins at `start`. If it `ran_out` of text, more text may hold more of it."""

    tags = cython.declare(dict[str, str], visibility="readonly")
    words = cython.declare(list[str], visibility="readonly")
    offsets = cython.declare(list[int], visibility="readonly")  # of each word
    comments = cython.declare(dict[int, str], visibility="readonly")  # by the number of words before
    annotations = cython.declare(dict[int, str], visibility="readonly")  # glyphs and variations, as PGN
    result = cython.declare(str, visibility="readonly")
    fault = cython.declare(str, visibility="readonly")  # what is broken; no word after it is kept
    fault_offset = cython.declare(cython.Py_ssize_t, visibility="readonly")
    first = cython.declare(cython.Py_ssize_t, visibility="readonly")  # where the game's text begins
    at = cython.declare(cython.Py_ssize_t, visibility="readonly")  # and where it ends
    ran_out = cython.declare(cython.bint, visibility="readonly")
    text: str
    size: cython.Py_ssize_t
    nesting: cython.Py_ssize_t
    opened: cython.Py_ssize_t
    after_blank_line: cython.bint

    def __init__(self, text: str, start: cython.Py_ssize_t) -> None:
        self.text, self.size, self.at, self.first = text, len(text), max(start, 0), -1
        self.tags, self.words, self.offsets, self.comments, self.annotations = {}, [], [], {}, {}
        self.result = self.fault = ""
        while self._skip_space() and self._take_token():
            pass
        self.ran_out = self.at >= self.size
        if self.nesting:
            self._note_fault("a variation is never closed", self.opened)

    @cython.cfunc
    def _note_fault(self, fault: str, offset: cython.Py_ssize_t) -> object:
        if not self.fault:
            self.fault, self.fault_offset = fault, offset
        return None

    @cython.cfunc
    def _skip_space(self) -> cython.bint:
        text, at = self.text, self.at
        line_ends: cython.int = 0
        while at < self.size and (text[at] in " \n.,…" or text[at].isspace()):
            line_ends += text[at] == "\n"
            at += 1
        self.at, self.after_blank_line = at, line_ends > 1
        return at < self.size

    @cython.cfunc
    def _line_end(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        while at < self.size and self.text[at] != "\n":
            at += 1
        return at

    @cython.cfunc
    def _add(self, notes: dict[int, str], note: str) -> object:
        if note and not self.nesting and not self.fault:
            ply = len(self.words)
            notes[ply] = notes[ply] + " " + note if ply in notes else note
        return None

    @cython.cfunc
    def _take_token(self) -> object:
        """False once the game is over."""
        text, start = self.text, self.at
        letter = text[start]
        if letter == "[":
            return self._take_tag()
        if letter == "{":
            return self._take_comment()
        if letter == ";" or (letter == "%" and (start == 0 or text[start - 1] == "\n")):
            self.at = self._line_end(start)
            self._add(self.comments, text[start + 1 : self.at].strip() if letter == ";" else "")
        elif letter == "(":
            self.opened = self.opened if self.nesting else start
            self.at, self.nesting = start + 1, self.nesting + 1
            if self.nesting > MAX_NESTING:
                self._note_fault(f"variations are nested more than {MAX_NESTING} deep", start)
        elif letter == ")" and self.nesting:
            self.at, self.nesting = start + 1, self.nesting - 1
            if not self.nesting:
                self._add(self.annotations, text[self.opened : self.at])
        else:
            return self._take_word()
        return True

    @cython.cfunc
    def _take_tag(self) -> object:
        """A tag after the moves, or one that the game already has, belongs to the next game."""
        text, start = self.text, self.at
        end = self._line_end(start)
        quote = start
        while quote < end and text[quote] not in '"]':
            quote += 1
        close = quote + 1
        while close + 1 < end and not self._closes_tag(close, end):
            close += 1
        if close + 1 < end and text[quote] == '"':
            name, value, end = text[start + 1 : quote].strip(), text[quote + 1 : close], close + 2
        elif loose := LOOSE_TAG.match(text, start, min(end + 1, start + 4096)):
            name, value, end = loose[1], loose[2], loose.end()
        else:
            return self._take_word()
        if (
            self.words
            or self.fault
            or self.nesting
            or (name in self.tags and (self.after_blank_line or name == "Event"))
        ):
            return False
        if not self.tags:
            self.first, self.comments = start, {}
        self.tags[name] = TAG_ESCAPE.sub(r"\1", value) if "\\" in value else value
        self.at = end
        return True

    @cython.cfunc
    def _closes_tag(self, at: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
        """People leave quotes in a value unescaped, so it ends at `"]`: the last on the line if escaped."""
        if self.text[at] != '"' or self.text[at + 1] != "]":
            return False
        before = at - 1
        while self.text[before] == "\\":
            before -= 1
        return (at - before) % 2 == 1 or self.text.find('"]', at + 2, end) < 0

    @cython.cfunc
    def _take_comment(self) -> object:
        text, start = self.text, self.at
        at = start + 1
        while at < self.size and text[at] != "}":
            if text[at] == "[" and text[at - 1] == "\n" and WHOLE_TAG.match(text, at):
                break
            at += 1
        if at == self.size or text[at] != "}":
            self.at = at
            self._note_fault("a comment is never closed", start)
            return False
        self.at = at + 1
        self._add(self.comments, text[start + 1 : at].strip())
        return True

    @cython.cfunc
    def _take_word(self) -> object:
        text, start = self.text, self.at
        digits = start
        while digits < self.size and text[digits] in "0123456789":
            digits += 1
        end = max(digits, start + 1)
        numbered: cython.bint = (
            digits > start and (digits == self.size or text[digits] in ".… \n\t") and text[start] != "0"
        )
        while (
            not numbered and end < self.size and text[end] not in " \n{}();$[,*" and not text[end].isspace()
        ):
            end += 1
        if (
            numbered
            and self.after_blank_line
            and self.words
            and not self.nesting
            and text[start : end + 1] == "1."
            and text[end : end + 2] != ".."
        ):
            return False  # games without tags or results
        self.at = end
        self.first = start if self.first < 0 else self.first
        if end - start > MAX_WORD:
            self._note_fault(f"a word is longer than {MAX_WORD} characters", start)
        if numbered or self.nesting or end - start > MAX_WORD:
            return True
        word = text[start:end]
        if text[start] in "01½*" and (result := read_result(word)):
            self.result = result
            return False
        if text[start] == "$" or word in GLYPHS:
            self._add(self.annotations, GLYPHS.get(word, word))
        elif (
            not self.fault
            and word not in ASIDES
            and (text[start].isalnum() or word == "--" or word.strip("+-=/±∓⩲⩱∞~!?#"))
        ):
            self.words.append(word)
            self.offsets.append(start)
            if text[end - 1] in "!?":
                self._add(self.annotations, GLYPHS.get(word[len(word.rstrip("!?")) :], ""))
        return True
