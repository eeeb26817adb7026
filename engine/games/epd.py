"""Reads files with a position a line: EPD with its operations, or plain FENs."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine.core.rules.errors import InvalidFenError
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.files import numbered_lines

_FEN = re.compile(
    r"""[^\s;]+ (?:\s+[^\s;]+)?
    (?:\s+[KQA-Hkqa-h-]+(?![^\s;]))? (?:\s+(?:-|[a-h][1-8])(?![^\s;]))? (?:\s+\d+(?![^\s;])){0,2}""",
    re.VERBOSE,
)
_OPERATION = re.compile(r'([^\s;]+)((?:"[^"]*"|[^;])*)')


class Record(NamedTuple):
    position: Position
    operations: dict[str, str]  # `bm Nf3 e4; id "one";` gives {"bm": "Nf3 e4", "id": "one"}
    place: str  # file:line, for messages


def read_epd(path: str | Path, *, chess960: bool = False) -> Iterator[Record]:
    for number, line in numbered_lines(path):
        match = _FEN.match(line)
        end = match.end() if match else len(line)
        try:
            position = Position(line[:end], chess960=chess960)
        except InvalidFenError as error:
            raise InvalidFenError(f"{path}:{number}: {error}") from None
        operations = {name: value.strip().strip('"') for name, value in _OPERATION.findall(line, end)}
        yield Record(position, operations, f"{path}:{number}")
