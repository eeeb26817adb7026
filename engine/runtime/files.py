"""Writes files so that a failure never costs the old one, and names the file if it fails."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

MAX_LINE = 1 << 20
_WINDOWS_1252 = [bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)]


def _read_as_latin(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _WINDOWS_1252[error.object[error.start]], error.start + 1


codecs.register_error("coachwhip-latin", _read_as_latin)


def decode(data: bytes) -> str:
    """A line of the protocol: UTF-8, with any byte that is not part of it read as Windows-1252."""
    return data.decode("utf-8", "coachwhip-latin")


@contextmanager
def _naming(path: object) -> Iterator[None]:
    """The system's own error for a failed write does not say which file it was."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


class _NamedFile(io.FileIO):
    def write(self, data: Any) -> int:
        with _naming(self.name):
            return super().write(data)


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Writes beside `path`, and takes its place only if the block ends well. A device is written directly."""
    target = Path(path).resolve() if Path(path).is_file() else Path(path)
    direct = target.exists() and not target.is_file()
    draft = target if direct else target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with io.BufferedWriter(_NamedFile(os.fspath(draft), "w")) as file:
            yield file
            if not direct:
                file.flush()
                with _naming(draft):
                    os.fsync(file.fileno())
        if not direct:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        if error.filename != str(draft):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if not direct:
            draft.unlink(missing_ok=True)


def _lock_holder(file: BinaryIO, path: Path) -> Any:
    """A lock on Windows bars readers too, so there it is held on a file beside that goes when closed."""
    if sys.platform == "win32" and path.is_file():
        return open(os.open(f"{path.resolve()}.lock", os.O_RDWR | os.O_CREAT | os.O_TEMPORARY), "rb")
    return nullcontext(file)


@contextmanager
def exclusively(path: Path) -> Iterator[BinaryIO]:
    """Opens a file to read from its start and to append to, unless another run is doing just that."""
    from filelock import lock_descriptor

    with io.BufferedRandom(_NamedFile(os.fspath(path), "a+")) as file, _lock_holder(file, path) as holder:
        with suppress(OSError):  # a file system without locks
            if not lock_descriptor(holder.fileno(), blocking=False):
                raise ValueError(f"another run is writing to {path}")
        file.seek(0)
        if path.is_file() and b"\0" in file.read(64):
            raise ValueError(f"{path} cannot be added to: it is not text in UTF-8")
        file.seek(0)
        yield file
