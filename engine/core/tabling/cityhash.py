"""CityHashCrc256 in its version 1.0.3, from which a Syzygy file's checksum is made."""

import cython

if not cython.compiled:
    from ..intrinsics import memcpy
    from ..rules.types import Count
    from .types import CrcTables, Lanes

CASTAGNOLI = cython.declare(cython.const[cython.uint], 0x82F63B78)
CITY_PRIME = cython.declare(cython.const[Count], 0xC3A5C85C97CB3127)
MIX_FACTOR = cython.declare(cython.const[Count], 0x9DDFEA08EB382D69)
CRC_TABLES = cython.declare(CrcTables)  # [n] is for a byte with n more after it


def fill_crc_tables() -> None:
    byte: cython.int
    later: cython.int
    for byte in range(256):
        crc: cython.uint = byte
        for later in range(8):
            for _ in range(8):
                crc = crc >> 1 ^ (CASTAGNOLI if crc & 1 else 0)
            CRC_TABLES[later][byte] = crc


@cython.cfunc
@cython.nogil
@cython.inline
def crc_after(crc: Count, word: Count) -> Count:
    result: Count = 0
    place: cython.int
    for place in range(8):
        result ^= CRC_TABLES[7 - place][(crc ^ word) >> 8 * place & 255]
    return result


@cython.cfunc
@cython.nogil
@cython.inline
def word_at(data: cython.p_uchar, at: Count) -> Count:
    word: Count = 0
    memcpy(cython.address(word), cython.address(data[at]), 8)
    return word


@cython.cfunc
@cython.nogil
@cython.inline
def rotated(word: Count, bits: cython.int) -> Count:
    return word >> bits | word << 64 - bits


@cython.cfunc
def stirred(word: Count, factor: Count) -> Count:
    return word * factor ^ word * factor >> 47


@cython.ccall
def mix_words(low: Count, high: Count) -> Count:
    return stirred(high ^ stirred(low ^ high, MIX_FACTOR), MIX_FACTOR) * MIX_FACTOR


def city_crc_256(message: bytes) -> tuple[int, int, int, int]:
    """Five lanes each take a word of every 40 bytes, and each has a running CRC-32C."""
    seed: Count = 0 if len(message) >= 240 else 0xFFFFFFFF - len(message)
    message = message.ljust(240, b"\0")
    data = cython.cast(cython.p_uchar, message)
    size: Count = len(message)
    lanes, crcs = cython.declare(Lanes), cython.declare(Lanes)
    lanes[0], lanes[1] = word_at(data, 56) + CITY_PRIME, word_at(data, 96) + CITY_PRIME
    lanes[2] = first = mix_words(lanes[1], size)
    lanes[3] = second = word_at(data, 120) * CITY_PRIME + size
    lanes[4], spare = word_at(data, 184) + seed, first + second
    crcs[0], crcs[1], crcs[2], crcs[3], crcs[4] = seed, 0, 0, 0, 0
    step: Count
    lane: cython.int
    with cython.nogil:
        for step in range((size + 39) // 40):
            plain: cython.int = step % 2 == 0 and step < size // 240 * 6
            factor: Count = 1 if plain else CITY_PRIME
            spare, lanes[0], lanes[1], lanes[2], lanes[3], lanes[4] = (
                lanes[0],
                rotated(lanes[1], 41 ^ plain),
                rotated(lanes[2], 27 ^ plain),
                rotated(lanes[3], 41 ^ plain),
                rotated(lanes[4], 33 ^ plain),
                rotated(spare, 25 ^ plain),
            )
            for lane in range(5):
                lanes[lane] = lanes[lane] * factor + word_at(data, min(40 * step, size - 40) + 8 * lane)
                crcs[lane] = crc_after(crcs[lane], lanes[lane])

    early, late = crcs[2] + (crcs[1] << 32), crcs[4] + (crcs[3] << 32)
    a, b = mix_words(lanes[0], late), lanes[1] + early
    c, d = mix_words(lanes[2], crcs[0]) + crcs[3], mix_words(lanes[3], lanes[4] + first)
    late += lanes[4]
    e, g = mix_words(a, d) + late, mix_words(late, crcs[3] + mix_words(early, spare)) + c
    head = e + mix_words(b, c) + a + g + early
    one = stirred(a + g, CITY_PRIME) * CITY_PRIME + b
    two = stirred(one, CITY_PRIME) * CITY_PRIME + c
    second += head + one
    return head, second, second + two, second + two + stirred(two + e, CITY_PRIME) * CITY_PRIME


fill_crc_tables()
