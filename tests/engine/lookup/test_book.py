"""Polyglot books."""

import random
import struct

import chess
import chess.polyglot
import pytest
from support import data, random_boards

from coachwhip.engine import Move, Position
from coachwhip.engine.lookup.book import open_book, zobrist_hash


def code(text):
    move = Move.from_uci(text)
    return (move.promotion or 1) - 1 << 12 | move.from_square << 6 | move.to_square


def book_of(folder, position, *entries):
    (folder / "b").write_bytes(b"".join(struct.pack(">QHH4x", zobrist_hash(position), *e) for e in entries))
    return open_book(folder / "b")


def after(moves):
    position = Position()
    for san in moves.split():
        position.push_san(san)
    return position


def plain(entry):
    return *entry[:4], entry.move.uci()


def test_polyglot_keys_agree_with_python_chess():
    for board in [
        *map(chess.Board.copy, random_boards(15, 13)),
        chess.Board("8/8/3p4/KPp4r/1R3pPk/8/4P3/8 w - c6"),
    ]:
        assert zobrist_hash(Position(board.fen(en_passant="fen"))) == chess.polyglot.zobrist_hash(board)


def test_an_en_passant_that_is_illegal_counts_for_polyglot_but_not_for_repetition():
    with_square, without = (Position(f"8/8/3p4/KPp4r/1R3pPk/8/4P3/8 w - {square}") for square in ("c6", "-"))
    assert with_square._key == without._key and zobrist_hash(with_square) != zobrist_hash(without)


def test_a_book_gives_castling_and_underpromotion_and_skips_weight_zero(tmp_path):
    position = Position("4k3/1P6/8/8/8/8/8/4K2R w K")
    book = book_of(tmp_path, position, (code("e1h1"), 0), (code("b7b8n"), 5))
    assert [str(entry.move) for entry in book.find_all(position, minimum_weight=0)] == ["e1g1", "b7b8n"]
    assert str(book.choose(position)) == "b7b8n" == str(book.choice(position).move)
    assert book.choose(Position()) is None and book.get(Position()) is None
    for pick in (book.find, book.choice, book.weighted_choice):
        with pytest.raises(IndexError):
            pick(position, exclude_moves=[Move.from_uci("b7b8n")])


@pytest.mark.parametrize(
    "bad", [0, code("e2e5"), code("e7e5"), code("e2e4q"), 7 << 12 | code("e2e4"), 0xFFFF]
)
def test_a_null_or_illegal_entry_costs_no_other_move(tmp_path, bad):
    book = book_of(tmp_path, Position(), (bad, 60_000), (code("d2d4"), 1), (bad, 9))
    assert str(book.choose(Position())) == "d2d4" and len(list(book.find_all(Position()))) == 1


@pytest.mark.parametrize(
    ("moves", "repeating"),
    [
        ("Nf3 Nf6 Ng1", "f6g8"),
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "f6g8"),
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nc6 Nd4", "c6b8"),  # a new position, but Nf3 brings the third
    ],
)
def test_the_engine_is_never_led_into_a_repetition(tmp_path, moves, repeating):
    position = after(moves)
    assert book_of(tmp_path, position, (code(repeating), 9)).choose(position) is None
    book = book_of(tmp_path, position, (code(repeating), 60_000), (code("e7e5"), 1))
    assert str(book.choose(position)) == "e7e5" and str(book.find(position).move) == repeating


def test_the_public_book_reads_as_in_python_chess():
    path = data("polyglot/8moves.bin")
    with chess.polyglot.open_reader(path) as theirs, open_book(path) as ours:
        assert len(ours) == len(theirs) and list(map(plain, ours)) == list(map(plain, theirs))
        for seed in range(30):
            board, position = chess.Board(), Position()
            while found := list(map(plain, theirs.find_all(board))):
                assert list(map(plain, ours.find_all(position))) == found
                assert plain(ours.find(zobrist_hash(position))) == plain(theirs.find(found[0][0]))
                chosen = ours.weighted_choice(position, random=random.Random(seed))
                assert plain(chosen) == plain(theirs.weighted_choice(board, random=random.Random(seed)))
                position.push(chosen.move)
                board.push_uci(str(chosen.move))
            assert board.move_stack and ours.get(position) is None


def test_a_book_is_indexed_and_searched_as_a_list_is(tmp_path):
    book = book_of(tmp_path, Position(), (code("e2e4"), 0), (code("d2d4"), 5))
    first, last = book
    assert (book[0], book[-1], list(reversed(book))) == (first, last, [last, first])
    assert first in book and first._replace(weight=9) not in book
    with pytest.raises(IndexError):
        book[2]
