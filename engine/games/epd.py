"""Reads files with a position a line: EPD with its operations, or plain FENs."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.errors import InvalidFenError
from coachwhip.engine.games.spelling import MOVE
from coachwhip.engine.games.start import read_fen_of_either_kind
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.reading import Source, name_of, numbered_lines, text_chunks

OnError = Callable[[ValueError], object]

BOARD = r"[pnbrqkPNBRQK1-8]{1,8}(?:/[pnbrqkPNBRQK1-8]{1,8}){7}"
# A number or `fen` may stand before the board, and people lose the spaces around a `-`.
_FEN = r"""(?x) (?:\d+[.):]?\s+ | (?i:fen)\b:?\s*)? "? ([^\s;]+) (?:\s+([^\s;,"]+))?
    (?:\s+([KQA-Hkqa-h]{1,4}(?![^\s;,"-]) | -))? (?:\s*(- | [a-h][1-8](?![^\s;,"])))?
    (?:\s*(\d+)(?![^\s;,"]))? (?:\s+(\d+)(?![^\s;,"]))? "?,?"""
_FREE_TEXT = r"id|[cv]\d"
_OPCODES = rf"{_FREE_TEXT}|[abd]m|pv|[ps]m|ce|ac[dns]|hmvc|fmvn|eco|D\d+"
_MOVE_LISTS = ("bm", "am", "pm", "sm", "pv")


class Record(NamedTuple):
    position: Position
    operations: dict[str, str]  # `bm Nf3 e4; id "one";` gives {"bm": "Nf3 e4", "id": "one"}
    place: str  # file:line, for messages

    def moves(self, operation: str) -> list[Move]:
        """The moves that an operation names, such as `bm` or `am`. Those of `pv` follow one another."""
        position, moves = self.position.copy(stack=False), []
        for word in self.operations.get(operation, "").replace(",", " ").split():
            if word in ("or", "and") or not (word := re.sub(r"^\d*\.+", "", word)):
                continue
            try:
                moves.append(position.push_san(word) if operation == "pv" else position.parse_san(word))
            except ValueError as error:
                raise type(error)(f"{self.place}: {operation} {word[:20]}: {error}") from None
        return moves


def _operations(text: str) -> dict[str, str]:
    """Where a `;` is missing, a known name begins the next operation, except within free text."""
    words: dict[str, list[str]] = {}
    name = before = ""
    for word in re.findall(r'"(?:[^"\\]++|\\.?)*"|;|[^\s;]+', text):
        is_open = name and words[name] and (not re.fullmatch(_FREE_TEXT, name) or words[name][0][0] == '"')
        if word == ";":
            name, before = "", name or before
        elif (
            not name and before in ("bm", "am") and re.match(MOVE, word) and not re.fullmatch(_OPCODES, word)
        ):
            name = before  # bm Be3; Bd2
            words[name].append(word)
        elif not name or (is_open and re.fullmatch(_OPCODES, word) and not _is_square(word, name)):
            name = word.lower() if re.fullmatch(_OPCODES, word.lower()) else word
            words[name] = []
        else:
            words[name].append(word)
    operations = {name: " ".join(value) for name, value in words.items()}
    for name, value in operations.items():
        if name in _MOVE_LISTS:
            value = re.sub(r" (?=[+#!?]+(?: |$))", "", value)
        is_quoted = value.startswith('"') and len(words[name]) == 1
        operations[name] = (
            re.sub(r'\\(["\\])', r"\1", value[1:].removesuffix('"')) if is_quoted else value.strip('"')
        )
    return operations


def _is_square(word: str, operation: str) -> bool:
    """`c4` names a comment, but in `bm d4 c4` it is a move."""
    return operation in _MOVE_LISTS and bool(re.fullmatch("c[1-8]", word))


def _record(line: str, place: str, chess960: bool) -> Record:
    found = re.match(_FEN, line)
    if not found:
        raise InvalidFenError("the line does not begin with a position")
    board, turn, rights, passed, clock, number = found.groups("")
    operations = _operations(line[found.end() :])
    counters = operations.get("hmvc") or clock or "0", operations.get("fmvn") or number or "1"
    fen = " ".join([board, turn, rights or "-", passed or "-", *counters]) if turn else board
    return Record(read_fen_of_either_kind(fen, chess960), operations, place)


def records_in(
    chunks: Iterable[str], name: str, chess960: bool, on_error: OnError | None
) -> Iterator[Record]:
    """Lines before the first that has something like a board are titles."""
    in_title = True
    for number, line in numbered_lines(chunks, name):
        if line.startswith(("//", ";", "%")):
            continue
        if in_title := in_title and not re.search(r"(?:/[^\s/]{1,9}){4}|^\S{1,70}/\S{1,70} [wb]\b", line):
            continue
        try:
            record = _record(line, f"{name}:{number}", chess960)
        except InvalidFenError as error:
            placed = InvalidFenError(f"{name}:{number}: {error}")
            if not on_error:
                raise placed from None
            on_error(placed)
        else:
            yield record


def read_epd(source: Source, *, chess960: bool = False, on_error: OnError | None = None) -> Iterator[Record]:
    """The lines of a file or an open stream. A bad one raises InvalidFenError, unless `on_error` takes it."""
    return records_in(text_chunks(source), name_of(source), chess960, on_error)
