"""Syzygy's checksums, and the command that checks them."""

import shutil

import pytest
from support import data, output, refusal, run

from coachwhip.engine.lookup.checksum import checksum_of

# By the number of chunks, from the CityHash in Ronald de Man's generator. No public test table has two.
PUBLISHED = {
    1: "ba204776e76c9338ac26c4d3603533b7",
    2: "2852bfc612f32e67baedf6379d2d33e5",
    4: "e118ebac0e22eceda52c32d42d923493",
    5: "f3de0816330e19c3fb6e81cae5dfdf06",
    8: "1dfa09d611d7391c7b254b87f018745d",
    9: "46c7b013be8c0cd94631cb04ac1a2e3d",
    28: "b34d5b03890f648cf3229fed63efa7ee",
    29: "a5076775b118a1a500b54dfdafe53b65",
    100: "f9ea686f3ea5f80c55656624b83a001a",
}


@pytest.mark.parametrize("chunks", PUBLISHED)
def test_the_hashes_of_any_number_of_chunks_give_the_checksum(chunks):
    hashes = [(index + 1) * 0x9E3779B97F4A7C15 % 2**64 for index in range(4 * chunks)]
    assert checksum_of(hashes).hex() == PUBLISHED[chunks]


def test_the_public_tables_are_sound():
    assert output("tables", data("syzygy/3-4"), data("syzygy/5/KBNvKN.rtbw")) == "71 sound, 0 damaged\n"


def test_one_flipped_bit_of_a_public_table_is_found(tmp_path):
    assert "neither is nor holds" in refusal("tables", tmp_path)
    for name in ("KRvK.rtbw", "KRvK.rtbz", "KQvK.rtbz"):
        shutil.copyfile(data(f"syzygy/3-4/{name}"), tmp_path / name)
    flipped = bytearray((tmp_path / "KRvK.rtbz").read_bytes())
    flipped[-500] ^= 4
    (tmp_path / "KRvK.rtbz").write_bytes(flipped)
    (tmp_path / "KQvK.rtbz").write_bytes(flipped[:1000])
    done = run("tables", tmp_path)
    assert done.returncode == 1 and done.stdout.splitlines() == [
        f"{tmp_path / 'KQvK.rtbz'}: it is cut off",
        f"{tmp_path / 'KRvK.rtbz'}: its checksum is wrong",
        "1 sound, 2 damaged",
    ]
