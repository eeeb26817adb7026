import pytest
from support import STORED

from coachwhip.engine import Position
from coachwhip.uci.play.attempts import key_of, note_attempt, read_attempts

MATE, FORK = Position("6k1/5ppp/8/8/8/8/8/RR4K1 w - - 3 40"), Position("r3k3/8/8/3N4/8/8/P7/4K3 w")


def test_a_stored_record_of_format_1_opens_whole_and_is_still_what_is_written(tmp_path):
    stored, path = STORED / "format-1-drills.txt", tmp_path / "new" / "drills.txt"
    assert read_attempts(stored) == {key_of(MATE): False, key_of(FORK): True}
    assert read_attempts(path) == {}
    for position, solved in ((MATE, True), (FORK, True), (MATE, False)):
        note_attempt(path, position, solved)
    assert path.read_text() == stored.read_text()


def test_a_later_format_is_refused(tmp_path):
    (path := tmp_path / "drills.txt").write_text("coachwhip-drills 2\n")
    with pytest.raises(ValueError, match="needs a newer Coachwhip"):
        read_attempts(path)
