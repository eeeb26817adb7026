"""The text of a file or a stream, as people save it: compressed or not, in any usual encoding."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Any, Protocol

from coachwhip.engine.runtime.files import MAX_LINE

CHUNK = 1 << 16
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# With their weights. One short name says little, and most such files are Western: Høi is likelier than Hři.
CODE_PAGES = {"cp1252": 2, "cp1251": 1, "cp1250": 1, "cp1253": 1}
# Marks of joined files, DOS's end of file, and the invisible characters that come with copied text.
_INVISIBLE = "\ufeff\u200b\x1a\0"


class Readable(Protocol):
    def read(self, size: int, /) -> str | bytes: ...


Source = str | os.PathLike[str] | Readable


class _Replay(io.RawIOBase):
    """Pieces of bytes as a file that can be peeked into, whatever they come from."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._rest = pieces, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._rest or next(self._pieces, b"")
        size = min(len(data), len(buffer))
        buffer[:size], self._rest = data[:size], data[size:]
        return size


def name_of(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.fspath(name).replace("<stdin>", "stdin") if isinstance(name, str | os.PathLike) else "the text"


def _pieces(file: Any, is_binary: bool = True) -> Iterator[Any]:
    """From a pipe, each comes as soon as it is there."""
    read = getattr(file, "read1", file.read) if is_binary else file.read
    while piece := read(CHUNK):
        yield piece


def _unpacked(pieces: Iterator[bytes], name: str, packing: str | None) -> Iterator[bytes]:
    from xopen import xopen

    try:
        with xopen(io.BufferedReader(_Replay(pieces), CHUNK), "rb", threads=0, format=packing) as file:
            yield from _pieces(file)
    except Exception as error:  # each decompressor has errors of its own
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            raise
        raise ValueError(f"{name} is damaged or cut off: {error}") from None


def _with_code_page(text: str) -> str:
    """Collections join files of several encodings, so only the lines that are not UTF-8 get another."""
    from chardet import detect_all

    lines = text.split("\n")
    raw = {
        at: line.encode(errors="surrogateescape")
        for at, line in enumerate(lines)
        if re.search("[\udc80-\udcff]", line)
    }
    # Neither the moves nor a letter on its own, such as ½ or à, tells the language.
    words = re.sub(rb"(?<![\w\x80-\xff])[\x80-\xff](?![\w\x80-\xff])", b"", b"\n".join(raw.values()))
    sample = b" ".join(re.findall(rb".{0,20}[\x80-\xff]+.{0,20}", words)) or b" "
    found = detect_all(sample, True, include_encodings=CODE_PAGES, prefer_superset=True, compat_names=False)
    best = max(found, key=lambda guess: guess["confidence"] * CODE_PAGES.get(guess["encoding"] or "", 0))
    encoding = best["encoding"] or "cp1252"
    return "\n".join(
        raw[at].decode(encoding, "replace") if at in raw else line for at, line in enumerate(lines)
    )


def _wide_encoding(head: bytes, name: str) -> str:
    """Of a file with zeros in it: UTF-16, UTF-32, text with padding, or no text."""
    from chardet import detect

    found = detect(head, include_encodings=UNICODE, no_match_encoding="utf-8")
    kind = found["mime_type"] or "text/"
    if not kind.startswith(("text/", "application/octet-stream")):
        raise ValueError(f"{name} is not PGN or EPD: it holds {kind}")
    return found["encoding"] or "utf-8"


def _decoded(pieces: Iterator[bytes], name: str) -> Iterator[str]:
    """The detector takes longer to load than 10 MB take to read, so plain UTF-8 never meets it."""
    head = next(pieces, b"")
    encoding = _wide_encoding(head, name) if b"\0" in head else "utf-8"
    errors = "surrogateescape" if encoding.lower().startswith("utf-8") else "replace"
    for text in codecs.iterdecode(chain([head], pieces), encoding, errors):
        try:
            text.encode()
        except UnicodeEncodeError:  # it has escaped bytes
            text = _with_code_page(text)
        yield text


def _tidied(texts: Iterable[str]) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in texts:
        for mark in _INVISIBLE:
            text = text.replace(mark, "") if mark in text else text
        yield newlines.decode(text)


def text_chunks(source: Source) -> Iterator[str]:
    """The text in pieces, with every line ending as \\n. A file that was given open is left open."""
    name = name_of(source)
    with open(source, "rb") if isinstance(source, str | os.PathLike) else nullcontext(source) as file:
        head: Any = file.read(6)  # the longest mark of a compressed format
        pieces = _pieces(file, isinstance(head, bytes))
        pieces = chain([head + next(pieces, head[:0])], pieces)
        if isinstance(head, bytes):
            # Lichess compresses with pzstd, whose files begin with a frame that xopen does not know.
            packing = "zst" if head.startswith(b"P*M\x18") else None
            pieces = _decoded(_unpacked(pieces, name, packing), name)
        yield from _tidied(pieces)


def numbered_lines(chunks: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """The lines, stripped, with their numbers. Blank lines and `#` comments are left out."""
    number, rest = 0, ""
    for chunk in chain(chunks, ["\n"]):
        *lines, rest = (rest + chunk).split("\n")
        for line in [*lines, rest] if len(rest) > MAX_LINE else lines:
            number += 1
            if len(line) > MAX_LINE:
                raise ValueError(f"{name}:{number}: the line is longer than {MAX_LINE} characters")
            if line.strip() and line.lstrip()[0] != "#":
                yield number, line.strip()
