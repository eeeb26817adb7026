"""The operations that follow the position in a line of EPD, such as `bm Nf3 e4; id "one";`."""

import math
import re
from collections.abc import Iterable, Mapping

from coachwhip.engine.core.chess import Move, NotatedPosition, history_in_san

Operand = str | int | float | Move | list[Move] | None

# As text, so that only a program that reads EPD pays for compiling them.
_FEN = r"""(?x) \s* [^\s;]* (?:\s+[^\s;]+)?
    (?:\s+[KQA-Hkqa-h-]+(?![^\s;]))? (?:\s+(?:-|[a-h][1-8])(?![^\s;]))? (?:\s+\d+(?![^\s;])){0,2}"""
_OPCODE = r'[^\W\d_][^\s;"]*'
_OPERATION = rf'(?s)({_OPCODE})\s*(?:"((?:\\.|[^"\\])*+)"?|([^;]*))'
_MOVE_LISTS = ("am", "bm", "pv")
_UNESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPED = str.maketrans(
    {"\\": "\\\\", '"': '\\"'} | {real: f"\\{sign}" for sign, real in _UNESCAPED.items()}
)


def split_epd(line: str) -> tuple[str, str]:
    """The FEN, with as many fields as it has, and the text of the operations."""
    found = re.match(_FEN, line)
    end = found.end() if found else 0
    return line[:end], line[end:]


def _read_operand(position: NotatedPosition, opcode: str, text: str) -> Operand:
    if opcode in _MOVE_LISTS:
        read = position.copy(stack=False).push_san if opcode == "pv" else position.parse_san
        return [read(word) for word in text.replace(",", " ").split()]
    for parse in (int, float) if text.strip("+-.0123456789eE") == "" else ():
        try:
            return parse(text)
        except ValueError:
            continue
    try:
        return position.parse_san(text)
    except ValueError:
        return text or None


def read_operations(position: NotatedPosition, text: str) -> dict[str, Operand]:
    """`am`, `bm` and `pv` must be legal moves. Another operand is a number or a move if it reads as one."""
    operations: dict[str, Operand] = {}
    for found in re.finditer(_OPERATION, text):
        opcode, quoted, bare = found.groups()
        if quoted is None:
            operations[opcode] = _read_operand(position, opcode, bare.strip())
        else:
            operations[opcode] = re.sub(r"(?s)\\(.)", lambda sign: _UNESCAPED.get(sign[1], sign[1]), quoted)
    return operations


def _write_operand(position: NotatedPosition, opcode: str, operand: object) -> list[str]:
    if operand is None:
        return []
    if isinstance(operand, Move):
        return [position.san(operand)]
    if isinstance(operand, int | float):
        if not math.isfinite(operand):
            raise ValueError(f"the operand of {opcode} must be a finite number, not {operand}")
        return [str(operand)]
    if opcode not in _MOVE_LISTS or isinstance(operand, str) or not isinstance(operand, Iterable):
        return [f'"{str(operand).translate(_ESCAPED)}"']
    return line_in_san(position, operand) if opcode == "pv" else sorted(map(position.san, operand))


def line_in_san(position: NotatedPosition, moves: Iterable[Move]) -> list[str]:
    after = position.copy(stack=False)
    for move in moves:
        after.push(move)
    return history_in_san(after, 0)


def write_operations(position: NotatedPosition, operations: Mapping[str, object]) -> list[str]:
    for opcode in operations:
        if not re.fullmatch(_OPCODE, opcode):
            raise ValueError(f"an opcode is one word that begins with a letter, not {opcode!r:.30}")
    return [
        " ".join([opcode, *_write_operand(position, opcode, operand)]) + ";"
        for opcode, operand in operations.items()
    ]
