"""Splits a typed line into words, much as a shell would, except that backslashes are literal."""

import re
from collections.abc import Iterator

_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")


def words_with_ends(line: str) -> Iterator[tuple[str, int]]:
    """Each word without its quotes, and where in the line it ends."""
    for word in _WORD.finditer(line):
        yield _QUOTED.sub(lambda quoted: quoted[1] or quoted[2] or "", word[0]), word.end()


def split_words(line: str) -> list[str]:
    return [word for word, _ in words_with_ends(line)]
