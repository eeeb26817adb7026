import io
import json
import re
from itertools import islice

import chess
import pytest
from support import data

from coachwhip.engine import Game, Limits, Position, Stop, read_pgn, write_pgn
from coachwhip.engine.core.rules.constants import MATE
from coachwhip.engine.review.analysis import review_game
from coachwhip.engine.review.habits import Habits
from coachwhip.engine.review.scores import average_loss, chances, game_accuracy, move_accuracy, verdict_on

QUICK = Limits(nodes=3000)
POINTS = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 0}


def game_of(text):
    return next(read_pgn(io.StringIO(text)))


def test_the_formulas_give_the_published_values():
    assert [round(chances(score), 1) for score in (0, 100, -300, 5000)] == [50, 59.1, 24.9, 97.5]
    assert [round(move_accuracy(loss)) for loss in (-3, 0, 5, 20, 90)] == [100, 100, 81, 41, 0]
    assert average_loss([20, -30, 0, 50, 3000, 900], 0) == 50  # 50, a gain, and 100 below the ceiling


@pytest.mark.parametrize(
    ("scores", "white", "black"),
    [
        ([15, 15], (100, 1), (100, 1)),
        ([-900, -900], (10, 5), (100, 1)),
        ([-900, 0], (10, 5), (10, 5)),
        ([15] * 20 + [-900], (50, 5), (100, 1)),
        ([-50, 15] * 5, (76, 8), (76, 8)),
    ],
)
def test_a_games_accuracy_is_within_what_lichess_expects_of_its_own(scores, white, black):
    assert game_accuracy([15, *scores], 0) == pytest.approx(white[0], abs=white[1])
    assert game_accuracy([-score for score in [15, *scores]], 1) == pytest.approx(black[0], abs=black[1])


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (0, -54, None), (0, -55, "inaccuracy"), (0, -111, "mistake"), (0, -169, "blunder"), (1500, 900, None),
        (MATE - 5, 1200, "inaccuracy"), (MATE - 5, 800, "mistake"), (MATE - 5, 300, "blunder"),
        (-1200, 3 - MATE, "inaccuracy"), (-800, 3 - MATE, "mistake"), (MATE - 1, 1 - MATE, "blunder"),
        (MATE - 1, MATE - 2, "inaccuracy"), (MATE - 1, MATE, None), (MATE - 3, MATE - 2, None),
        (MATE - 9, MATE - 12, None), (8 - MATE, 1 - MATE, None),
    ],
)  # fmt: skip
def test_verdicts_go_by_chances_and_by_mates(before, after, verdict):
    assert verdict_on(before, after) == verdict


def test_a_review_has_the_fields_of_its_json_and_leaves_the_game_alone():
    game = game_of('[White "Anna"]\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {[%clk 0:00:04]} 4. Qxf7# 1-0')
    text, shares = write_pgn(game), []
    review = review_game(game, QUICK, on_progress=shares.append)
    *_, blunder, mate = json.loads(json.dumps(review.as_dict()))["moves"]
    assert blunder.pop("best")[0] in ("g6", "Qe7", "Qf6") and blunder == {
        "ply": 6,
        "san": "Nf6",
        "score": None,
        "mate": 1,
        "verdict": "blunder",
        "why": "Allows mate in 1: 4. Qxf7#. Played with 4 seconds left.",
        "refutation": ["Qxf7#"],
    }
    assert (mate["mate"], mate["verdict"], mate["why"], mate["refutation"]) == (0, None, None, [])
    assert (review.opening, review.white.name, review.black.name) == ("Bishop's Opening", "Anna", "Black")
    assert review.black.blunders == 1 and review.black.accuracy < 60 < review.white.accuracy
    assert write_pgn(game) == text and shares == sorted(shares) and shares[-1] == pytest.approx(1)


def test_known_moves_are_not_marked_though_a_mate_in_one_is_even_if_a_slower_one_remains():
    assert not any(move.verdict for move in review_game(game_of("1. e4 e5 2. f4 exf4 3. Bc4"), QUICK).moves)
    (move,) = review_game(game_of('[FEN "7k/R7/1R6/8/8/8/8/K7 w"]\n1. Rc6'), QUICK).moves
    assert (move.verdict, move.why, move.best) == ("inaccuracy", "Misses mate in 1: 1. Rb8#.", ["Rb8#"])


def test_scores_are_whites_and_plies_count_from_the_games_start():
    review = review_game(
        game_of('[FEN "4r1k1/5ppp/8/4Q3/8/8/5PPP/6K1 b - - 0 30"]\n30... Rxe5 31. h4'), QUICK
    )
    assert [move.ply for move in review.moves] == [1, 2] and all(move.score < -200 for move in review.moves)
    assert review.opening is None and review.black.accuracy > 80


def test_games_without_moves_with_a_pass_or_of_chess960_are_reviewed():
    empty = review_game(Game(), QUICK)
    assert (empty.moves, empty.white.accuracy, empty.black.average_loss) == ([], None, None)
    assert review_game(game_of("1. e4 d5 2. Qg4 -- 3. Qxc8"), QUICK).moves[3].verdict is None
    game = Game(Position("1r4kr/5ppp/8/8/8/8/5PPP/1R4KR w KQkq", chess960=True))
    game.push(game.position.parse_san("O-O-O"))
    assert review_game(game, QUICK).as_dict()["moves"][0]["san"] == "O-O-O"


def test_a_stopped_review_raises_and_endless_limits_are_refused():
    stop = Stop()
    with pytest.raises(InterruptedError):
        review_game(game_of("1. e4 e5 2. Nf3"), stop=stop, on_progress=lambda share: stop.set())
    with pytest.raises(ValueError, match="depth, nodes or a time"):
        review_game(Game(), Limits())


def test_a_players_losses_add_up_by_phase_clock_and_opening():
    clocks = "1. e4 e5 {[%clk 0:03:00]} 2. Bc4 Nc6 {[%clk 0:01:00]} 3. Qh5 Nf6 {[%clk 0:00:04]} 4. Qxf7#"
    habits, review = Habits("b"), review_game(game_of(clocks), QUICK)
    habits.add(review, False, "1-0")
    habits.add(review_game(game_of('[FEN "4r1k1/5ppp/2b5/8/8/5N2/5PPP/5RK1 w"]\n1. Ne5'), QUICK), True, "1-0")
    rows = {topic: [(at, t.moves, t.errors) for at, t in table] for topic, table in habits.tables().items()}
    assert rows["phase"] == [("Opening", 3, 1), ("Endgame", 1, 1)]
    assert rows["clock"] == [
        ("Over half left", 1, 0),
        ("A fifth to a half", 1, 0),
        ("Under 15 seconds", 1, 1),
    ]
    assert rows["opening"][0] == ("Bishop's Opening, as Black", 3, 1)
    assert habits.results == {"won": 1, "lost": 1} and habits.reasons["Allowed mate"] >= 1
    assert 0.35 < habits.tables()["clock"][-1][1].lost < 0.65


def balance(board, color):
    men = board.piece_map().values()
    return sum(POINTS[chess.piece_name(man.piece_type)] * (1 if man.color == color else -1) for man in men)


def points_in(words):
    counts = {"a": 1, "two": 2, "three": 3, "four": 4}
    return sum(counts[count] * POINTS[name] for count, name in re.findall(r"(a|two|three|four) (pawn|knight|bishop|rook|queen)", words))  # fmt: skip


def check_reason(seen, reason):
    """By python-chess: the men that it names stand there, and the line wins what it says."""
    board = chess.Board(seen.position.fen())
    balances, boards = [balance(board, board.turn)], [board.copy()]
    for move in ([seen.move] if reason is seen.allowed else []) + list(reason.line):
        board.push_uci(str(move))
        balances.append(balance(board, seen.position.turn))
        boards.append(board.copy())
    for name, square in re.findall(r"the (\w+) on ([a-h][1-8])", reason.text):
        kinds = [each.piece_type_at(chess.parse_square(square)) for each in boards]
        assert chess.PIECE_NAMES.index(name) in kinds
    if reason.theme == "mate" and ":" in reason.text:
        assert board.is_checkmate()
    if told := re.search(r"(?:wins|Loses) (.*?)(?: after .*|\.)$", reason.text):
        won, _, given = told[1].partition(" for ")
        starts = balances[:2] if reason is seen.allowed else balances[:1]
        assert points_in(won) - points_in(given) in [abs(balances[-1] - start) for start in starts]
    if hung := re.match(r"(?:Hangs|Leaves) the \w+ on (..)", reason.text):
        assert not any(move.to_square == chess.parse_square(hung[1]) for move in boards[2].legal_moves)
    if re.search("pin(s .*|ned) to the king", reason.text):
        assert any(each.is_pinned(each.turn, at) for each in boards for at in chess.SquareSet(each.occupied_co[each.turn]))  # fmt: skip


def test_on_real_games_every_reason_is_true_of_the_board_and_every_error_has_its_lines():
    reasons = 0
    for game in islice(read_pgn(data("pgn/real/lichess-2025-05.pgn")), 15):
        for seen in review_game(game, Limits(nodes=1000)).moves:
            if seen.verdict:
                assert seen.best[0] != seen.san and (seen.refutation or seen.position_after.is_game_over())
            for reason in filter(None, (seen.allowed, seen.missed)):
                check_reason(seen, reason)
                reasons += 1
    assert reasons > 50
