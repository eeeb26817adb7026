"""Reads text as people save it, and writes files so that a failure never costs the old one."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

CHUNK = 1 << 16
MAX_LINE = 1 << 20
LOCKED_BYTE = (1 << 31) - 2  # Windows bars others from reading a locked byte, so it is one past any real end
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_WINDOWS_1252 = [bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)]
# Marks of joined files, DOS's end of file, and the invisible characters that come with copied text.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a\x00]")


def _read_as_latin(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _WINDOWS_1252[error.object[error.start]], error.start + 1


codecs.register_error("coachwhip-latin", _read_as_latin)


def decode(data: bytes) -> str:
    """UTF-8, with any byte that is not part of it read as Latin-1 (as Windows extends it)."""
    return data.decode("utf-8", "coachwhip-latin")


def _encoding_of(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:64:2].count(0), head[1:64:2].count(0)
    if max(even, odd) > len(head[:64]) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def text_chunks(source: BinaryIO) -> Iterator[str]:
    """The text of a stream in UTF-8, UTF-16 or Latin-1, in pieces, with every line ending as \\n."""
    read = getattr(source, "read1", source.read)
    data = source.read(4) + read(CHUNK)
    encoding = _encoding_of(data)
    errors = "coachwhip-latin" if encoding == "utf-8" else "replace"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=True)
    while True:
        text = decoder.decode(data, final=not data)
        plain = text.isascii() and "\0" not in text and "\x1a" not in text
        yield text if plain else _INVISIBLE.sub("", text)
        if not data:
            return
        data = read(CHUNK)


def numbered_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """A text file's lines, stripped, with their numbers. Blank lines and `#` comments are left out."""
    number, rest = 0, ""
    with open(path, "rb") as source:
        for chunk in text_chunks(source):
            *lines, rest = (rest + chunk).split("\n")
            for line in map(str.strip, lines):
                number += 1
                if line and line[0] != "#":
                    yield number, line
            if len(rest) > MAX_LINE:
                raise ValueError(f"{path}:{number + 1}: the line is longer than {MAX_LINE} characters")
    if rest.strip() and rest.strip()[0] != "#":
        yield number + 1, rest.strip()


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Writes beside `path`, and takes its place only if the block ends well. A device is written directly."""
    target = Path(path).resolve() if Path(path).is_file() else Path(path)
    direct = target.exists() and not target.is_file()
    draft = target if direct else target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "wb") as file:
            yield file
            if not direct:
                file.flush()
                os.fsync(file.fileno())
        if not direct:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        if error.filename not in (None, str(draft)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if not direct:
            draft.unlink(missing_ok=True)


@contextmanager
def exclusively(path: Path) -> Iterator[BinaryIO]:
    """Opens a file to read from its start and to append to, unless another run is doing just that."""
    with open(path, "a+b") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                os.lseek(file.fileno(), LOCKED_BYTE, os.SEEK_SET)
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise ValueError(f"another run is writing to {path}") from None
        except OSError:
            pass  # a file system without locks
        file.seek(0, os.SEEK_END)
        file.seek(0)
        if path.is_file() and _encoding_of(file.read(64)) != "utf-8":
            raise ValueError(f"{path} cannot be added to: it is not text in UTF-8")
        file.seek(0)
        yield file
