"""The checksum that ends a Syzygy file: CityHash 1.0.3 of each 16 MB, and then of those hashes."""

import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

from coachwhip.engine.core.tabler import city_crc_256, mix_words
from coachwhip.engine.lookup.tablefile import CHECKSUM_SIZE, Table

CHUNK = 1 << 24
WORD = (1 << 64) - 1
K0, K1, K3 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0xC949D7C7509E6557


def _mix(low: int, high: int) -> int:
    return mix_words(low & WORD, high & WORD)


def _rotated(word: int, bits: int) -> int:
    return ((word & WORD) >> bits | word << 64 - bits) & WORD


def _stirred(word: int) -> int:
    word = word * K1 & WORD
    return (word ^ word >> 47) * K1 & WORD


def _hash_few(a: int, b: int, words: Sequence[int]) -> tuple[int, int]:
    if len(words) == 2:
        a, c = _stirred(a), b * K1 + (_mix(words[0], _rotated(words[1] + 16, 16)) ^ words[1])
        d = (a + words[0]) & WORD
        d ^= d >> 47
    else:
        c = _mix(words[-1] + K1, a)
        d = _mix(b + 8 * len(words), c + words[-2])
        a += d
        for low, high in zip(words[:-2:2], words[1:-2:2], strict=True):
            a, c = (a ^ _stirred(low)) * K1, (c ^ _stirred(high)) * K1
            b, d = b ^ a, d ^ c
    a, b = _mix(a, c), _mix(d, b)
    return a ^ b, _mix(b, a)


def _absorb(words: Sequence[int], a: int, b: int) -> tuple[int, int]:
    a += words[0]
    total = a + words[1] + words[2]
    return (total + words[3]) & WORD, (_rotated(b + a + words[3], 21) + _rotated(total, 44) + a) & WORD


def _hash_many(x: int, y: int, words: Sequence[int]) -> tuple[int, int]:
    z, whole = 8 * len(words) * K1, len(words) // 16 * 16
    start = _rotated(y ^ K1, 49) * K1 + words[0]
    v = start, _rotated(start, 42) * K1 + words[1]
    w = _rotated(y + z, 35) * K1 + x, _rotated(x + words[11], 53) * K1
    for at in range(0, whole, 8):
        row = words[at : at + 8]
        z, x = _rotated(x + y + v[0] + row[1], 37) * K1 ^ w[1], _rotated(z + w[0], 33) * K1
        y = _rotated(y + v[1] + row[6], 42) * K1 + v[0] + row[5]
        v, w = _absorb(row, v[1] * K1, z + w[0]), _absorb(row[4:], x + w[1], y + row[2])
    x, z = x + _rotated(v[0] + z, 49) * K0, z + _rotated(w[0], 37) * K0
    for end in range(len(words), whole, -4):
        row = words[end - 4 : end]
        y, z = _rotated(x + y, 42) * K0 + v[1], z + w[1] + row[0]
        w = w[0] + row[2], w[1] + v[0]
        x, v = x * K0 + w[0], _absorb(row, v[0] + z, v[1])
    x, y = _mix(x, v[0]), _mix(y + z, w[0])
    return (_mix(x + v[1], w[1]) + y) & WORD, _mix(x + w[1], y + v[1])


def checksum_of(hashes: Sequence[int]) -> bytes:
    """From the four words of each chunk."""
    if len(hashes) > 112:
        return struct.pack("<2Q", *city_crc_256(struct.pack(f"<{len(hashes)}Q", *hashes))[2:])
    finish = _hash_few if len(hashes) < 18 else _hash_many
    return struct.pack("<2Q", *finish(hashes[0] ^ K3, hashes[1], hashes[2:]))


def check_table(path: Path) -> Iterator[int]:
    """Yields the size of each part as it is read, and raises ValueError or OSError unless all is sound."""
    Table(path)
    hashes: list[int] = []
    with open(path, "rb") as file:
        for left in range(path.stat().st_size - CHECKSUM_SIZE, 0, -CHUNK):
            hashes += city_crc_256(file.read(min(left, CHUNK)))
            yield min(left, CHUNK)
        if file.read() != checksum_of(hashes):
            raise ValueError("its checksum is wrong")
