"""Every name shared with python-chess gives its answer, on seeded random games."""

import inspect
import random

import chess
import pytest
from support import random_boards

import coachwhip.engine as coachwhip
from coachwhip.engine import Move, Position

VALUES = """turn chess960 castling_rights ep_square halfmove_clock fullmove_number move_stack starting_fen
    occupied occupied_co pawns knights bishops rooks queens kings"""
QUESTIONS = """fen epd board_fen shredder_fen castling_xfen castling_shredder_fen unicode __str__ ply piece_count
    piece_map checkers checkers_mask clean_castling_rights has_chess960_castling_rights has_legal_en_passant
    chess960_pos is_valid is_check is_checkmate is_stalemate is_insufficient_material is_repetition
    is_fivefold_repetition is_fifty_moves is_seventyfive_moves can_claim_fifty_moves can_claim_draw
    can_claim_threefold_repetition is_game_over result outcome mirror root copy"""
OF_A_COLOR = """king has_insufficient_material has_castling_rights has_kingside_castling_rights
    has_queenside_castling_rights"""
OF_A_SQUARE = "piece_at piece_type_at color_at attacks attacks_mask"
OF_A_COLOR_AND_SQUARE = "attackers attackers_mask is_attacked_by pin pin_mask is_pinned"
OF_A_PIECE = "pieces pieces_mask"
OF_ANY_MOVE = """is_legal is_capture is_zeroing is_irreversible is_castling is_kingside_castling
    is_queenside_castling"""
OF_A_LEGAL_MOVE = "is_en_passant gives_check gives_checkmate san lan uci"
GENERATORS = "generate_legal_moves generate_legal_captures generate_legal_ep generate_castling_moves"
# The tests below that name them, and test_position.py, compare these.
OTHERS = """legal_moves push pop peek push_san push_uci san_and_push parse_san parse_uci find_move variation_san
    set_fen set_board_fen set_piece_map set_castling_fen set_epd from_epd set_chess960_pos from_chess960_pos reset
    reset_board clear_stack transform apply_transform apply_mirror"""


def plain(value):
    """Either library's answer, in types that they share."""
    match type(value).__name__:
        case "Move" | "Piece":
            return type(value).__name__, str(value)
        case "SquareSet":
            return list(value)
        case "Outcome":
            return value.termination.name, value.winner
        case "Board" | "Position":
            return value.fen(en_passant="fen"), value.chess960, plain(value.move_stack)
        case "list" | "tuple":
            return [plain(item) for item in value]
        case "dict":
            return [(key, plain(item)) for key, item in value.items()]
    return type(value), value


def answer(board, name, arguments, options):
    try:
        return plain(getattr(board, name)(*arguments, **options))
    except ValueError as error:
        return type(error).__name__


def agree(pair, names, *arguments, **options):
    board, position = pair
    ours = [Move.from_uci(str(given)) if isinstance(given, chess.Move) else given for given in arguments]
    for name in names.split():
        assert answer(position, name, ours, options) == answer(board, name, arguments, options), (
            name,
            arguments,
            options,
            board,
        )


def twin(board):
    position = Position(board.root().fen(en_passant="fen"), chess960=board.chess960)
    for move in board.move_stack:
        position.push_uci(move.uci())
    return board.copy(), position


@pytest.fixture(scope="module", params=[False, True], ids=["chess", "chess960"])
def pairs(request):
    """The openings, where castling lives, each position with a check or en passant, and some others."""
    return [
        twin(board)
        for board in random_boards(14, 17, request.param, plies=70)
        if len(board.move_stack) % 12 in (0, 1) or board.is_check() or board.has_pseudo_legal_en_passant()
    ]


def test_no_shared_member_goes_uncompared():
    lists = [VALUES, QUESTIONS, OF_A_COLOR, OF_A_SQUARE, OF_A_COLOR_AND_SQUARE, OF_A_PIECE, OF_ANY_MOVE]
    compared = " ".join([*lists, OF_A_LEGAL_MOVE, GENERATORS, OTHERS]).split()
    assert {name for name in dir(Position) if name[0] != "_"} - set(compared) == {"svg"}


def test_questions_about_the_position(pairs):
    for pair in pairs:
        for name in VALUES.split():
            assert plain(getattr(pair[1], name)) == plain(getattr(pair[0], name)), name
        agree(pair, QUESTIONS)
        agree(pair, "result is_game_over", claim_draw=True)
        agree(pair, "piece_map", mask=chess.BB_DARK_SQUARES)
        agree(pair, "copy", stack=3)
        agree(pair, "unicode", borders=True, orientation=chess.BLACK, invert_color=True, empty_square=".")
        agree(pair, "chess960_pos", ignore_turn=True, ignore_castling=True, ignore_counters=False)
        for en_passant in ("legal", "fen", "xfen"):
            agree(pair, "fen epd shredder_fen", en_passant=en_passant)
        for color in chess.COLORS:
            agree(pair, OF_A_COLOR, color)
            for kind in chess.PIECE_TYPES:
                agree(pair, OF_A_PIECE, kind, color)


def test_questions_about_squares(pairs):
    rng = random.Random(1)
    for pair in pairs:
        for square in rng.sample(chess.SQUARES, 12):
            agree(pair, OF_A_SQUARE, square)
            agree(pair, OF_A_COLOR_AND_SQUARE, rng.choice(chess.COLORS), square)
            agree(pair, "attackers attackers_mask is_attacked_by", pair[0].turn, square, rng.getrandbits(64))


def test_questions_about_legal_moves(pairs):
    for pair in pairs:
        for move in pair[0].legal_moves:
            agree(pair, f"{OF_ANY_MOVE} {OF_A_LEGAL_MOVE}", move)
            agree(pair, "uci", move, chess960=not pair[0].chess960)
            agree(pair, "find_move", move.from_square, move.to_square)


def test_any_move_of_the_king_along_its_rank_and_random_others(pairs):
    rng = random.Random(2)
    for pair in pairs:
        board, position = pair
        king = board.king(board.turn)
        ends = [(king, king & 56 | file) for file in range(8) if file != king % 8]
        for origin, target in ends + [rng.sample(chess.SQUARES, 2) for _ in range(6)]:
            move = chess.Move(origin, target)
            agree(pair, OF_ANY_MOVE, move)
            agree(pair, "parse_uci", move.uci())
            agree(pair, "find_move", origin, target)
            assert (Move(origin, target) in position.legal_moves) == (move in board.legal_moves)


@pytest.mark.parametrize("fen", ["r3k2r/8/8/8/8/8/8/R3K2R w KQkq", "r3k2r/8/8/8/8/8/8/R3K2R b KQkq"])
@pytest.mark.parametrize("chess960", [False, True])
def test_castling_in_both_spellings(fen, chess960):
    pair = twin(chess.Board(fen, chess960=chess960))
    for uci in ["e1g1", "e1c1", "e1h1", "e1a1", "e8g8", "e8c8", "e8h8", "e8a8"]:
        agree(pair, "parse_uci", uci)
        agree(pair, OF_ANY_MOVE, chess.Move.from_uci(uci))
        assert (Move.from_uci(uci) in pair[1].legal_moves) == pair[1].is_legal(Move.from_uci(uci))


def test_the_generators_and_their_masks(pairs):
    rng = random.Random(3)
    for board, position in pairs:
        for masks in ((), (rng.getrandbits(64), rng.getrandbits(64))):
            for name in GENERATORS.split():
                ours, theirs = (sorted(map(str, getattr(one, name)(*masks))) for one in (position, board))
                assert ours == theirs, (name, board)
        assert position.legal_moves.count() == board.legal_moves.count()


def test_changes(pairs):
    rng = random.Random(4)
    for board, position in pairs[::3]:
        other, moves = rng.choice(pairs)[0], list(board.legal_moves)
        changes = [
            ("reset",),
            ("clear_stack",),
            ("apply_mirror",),
            ("set_fen", other.fen()),
            ("set_epd", other.epd() + " hmvc 7; fmvn 30;"),
            ("set_chess960_pos", rng.randrange(960)),
            ("set_castling_fen", rng.choice(["-", "Kq", "KQkq"])),
            ("transform", chess.flip_horizontal),
            ("apply_transform", chess.flip_horizontal),
        ]
        if board.move_stack:
            changes += [("pop",), ("peek",)]
        for move in moves[:2] + ([] if board.is_check() else [chess.Move.null()]):
            changes += [("push", move), ("san_and_push", move), ("push_uci", move.uci())]
            changes += [("push_san", board.san(move)), ("parse_san", board.lan(move))]
        for name, *arguments in changes:
            pair = board.copy(), position.copy()
            agree(pair, name, *arguments)
            agree(pair, "copy")


def test_a_new_set_of_men_keeps_the_rest():
    start, men = "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 4 9", "r3k3/8/8/8/8/8/P7/4K2R"
    expected = chess.Board(start)
    expected.set_board_fen(men)
    by_fen, by_map = Position(start), Position(start)
    by_fen.set_board_fen(men)
    by_map.set_piece_map(by_fen.piece_map())
    assert by_fen.fen() == by_map.fen() == expected.fen() == f"{men} b Kq - 4 9"
    expected.reset_board()
    by_fen.reset_board()
    assert by_fen.board_fen() == expected.board_fen() and by_fen.turn == expected.turn


def test_draws_in_games_that_shuffle():
    """Few men, and a liking for taking the last move back, bring repetitions and long counts."""
    rng, seen = random.Random(5), set()
    for clock in (0, 0, 0, 85, 90, 135):
        pair = board, position = twin(chess.Board(f"r3k3/8/8/8/8/8/8/4K1NR w Kq - {clock} 90"))
        while len(board.move_stack) < 60 and (moves := list(board.legal_moves)):
            back = [
                move
                for move in moves
                for old in board.move_stack[-2:-1]
                if (move.to_square, move.from_square) == (old.from_square, old.to_square)
            ]
            agree(pair, "push", rng.choice(back if back and rng.random() < 0.9 else moves))
            agree(
                pair,
                "can_claim_fifty_moves can_claim_threefold_repetition is_repetition is_fifty_moves outcome",
            )
            agree(pair, "is_fivefold_repetition is_seventyfive_moves can_claim_draw")
            agree(pair, "outcome", claim_draw=True)
            seen.add(plain(position.outcome(claim_draw=True))[0])
    assert seen >= {"FIFTY_MOVES", "THREEFOLD_REPETITION", "FIVEFOLD_REPETITION", "SEVENTYFIVE_MOVES"}


@pytest.mark.parametrize(
    ("fen", "valid"),
    [
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w", False),
        ("4k3/8/8/8/8/8/PPPPPPPP/2QQK3 w", False),
        ("4k3/8/8/8/8/8/PPPPPPP1/2QQK3 w", True),
        ("4k3/8/8/8/8/8/8/r3K2r w", False),
        ("4k3/8/8/8/8/3n1n2/8/4K3 w", False),
        ("4k3/8/8/8/8/3n4/8/r3K3 w", True),
        ("4k3/8/8/8/1b6/3n4/8/r3K3 w", False),
        ("4k3/8/8/3p4/4K3/8/8/8 w - d6", True),
        ("2b1k3/8/8/3p1K2/8/8/8/8 w - d6", True),
        ("4kr2/8/8/3p1K2/8/8/8/8 w - d6", False),
    ],
)
def test_material_and_checks_that_no_game_gives(fen, valid):
    assert Position(fen).is_valid() == chess.Board(fen).is_valid() == valid


def test_the_chess960_numbers_both_ways():
    for number in range(0, 960, 7):
        position = Position.from_chess960_pos(number)
        assert plain(position) == plain(chess.Board.from_chess960_pos(number))
        assert position.chess960_pos() == number


SHARED = [name for name in coachwhip.__all__ if hasattr(chess, name)]


def test_the_constants():
    constants = [name for name in SHARED if name.isupper()]
    assert len(constants) > 200
    for name in constants:
        ours, theirs = getattr(coachwhip, name), getattr(chess, name)
        if name in ("BB_RANK_ATTACKS", "BB_FILE_ATTACKS", "BB_DIAG_ATTACKS"):
            ours = [
                {blockers: mine[blockers] for blockers in table}
                for mine, table in zip(ours, theirs, strict=True)
            ]
        if name in ("PIECE_NAMES", "PIECE_SYMBOLS"):
            ours = [word or None for word in ours]
        assert (list(ours) if isinstance(ours, tuple) else ours) == theirs, name


def test_the_functions():
    rng = random.Random(6)
    bitboards = [0, chess.BB_ALL, *(rng.getrandbits(64) for _ in range(20))]
    by_parameters = {
        "a b": [(a, b) for a in chess.SQUARES for b in chess.SQUARES],
        "file_index rank_index": [(file, rank) for file in range(8) for rank in range(8)],
        "square": chess.SQUARES,
        "file": range(8),
        "rank": range(8),
        "piece_type": chess.PIECE_TYPES,
        "name": [*chess.SQUARE_NAMES, *"abcdefghi0123456789", "A1", ""],
    }
    functions = [name for name in SHARED if inspect.isroutine(getattr(chess, name))]
    assert len(functions) > 35
    for name in functions:
        parameters = (
            "bb" if name == "popcount" else " ".join(inspect.signature(getattr(chess, name)).parameters)
        )
        for given in by_parameters.get(parameters, bitboards):
            arguments = given if isinstance(given, tuple) else (given,)
            if name.startswith("scan"):
                assert list(getattr(coachwhip, name)(given)) == list(getattr(chess, name)(given))
            else:
                assert answer(coachwhip, name, arguments, {}) == answer(chess, name, arguments, {}), (
                    name,
                    given,
                )
