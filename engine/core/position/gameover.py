"""Whether the game is over, or a draw may be claimed."""

import cython

if not cython.compiled:
    from ..rules.board import cannot_mate, is_dead
    from ..rules.constants import FIFTY_MOVES, QUIET_MOVES
    from ..rules.makemove import make_move
    from ..rules.movegen import generate, has_legal_move
    from ..rules.types import Board, BoardRef, MoveBuffer
    from .moves import MoveQueries

SEVENTYFIVE_MOVES = cython.declare(cython.const[cython.int], 150)  # in plies


@cython.cfunc
@cython.nogil
def has_idled(board: BoardRef, plies: cython.int) -> cython.bint:
    """Mate and stalemate come before the rules that count moves."""
    return board.halfmove_clock >= plies and has_legal_move(board)


@cython.cclass
class GameOverQueries(MoveQueries):
    @cython.final
    @cython.cfunc
    @cython.nogil
    def _occurrences(self, board: BoardRef, ply: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """How often `board` has occurred once it stands at index `ply` of the game, that time included."""
        seen: cython.Py_ssize_t = 1
        back: cython.Py_ssize_t
        for back in range(2, min(ply, board.halfmove_clock) + 1, 2):
            seen += self.plies[ply - back].board.key == board.key
        return seen

    @cython.final
    @cython.cfunc
    @cython.nogil
    def _is_drawn(self, board: BoardRef, ply: cython.Py_ssize_t, by_repetition: cython.bint) -> cython.bint:
        return self._occurrences(board, ply) >= 3 if by_repetition else has_idled(board, FIFTY_MOVES)

    @cython.final
    @cython.cfunc
    @cython.nogil
    def _can_claim(self, by_repetition: cython.bint) -> cython.bint:
        """A draw may also be claimed by announcing the move that brings it about."""
        board, moves, child = self.current(), cython.declare(MoveBuffer), cython.declare(Board)
        if not by_repetition and board.halfmove_clock < FIFTY_MOVES - 1:
            return False
        for index in range(generate(board, QUIET_MOVES, moves)):
            make_move(cython.address(child), board, moves[index])
            if self._is_drawn(cython.address(child), self.top + 1, by_repetition):
                return True
        return self._is_drawn(board, self.top, by_repetition)

    def is_game_over(self, *, claim_draw: cython.bint = False) -> bool:
        """Threefold repetition and fifty moves count with `claim_draw`."""
        board = self.current()
        if not has_legal_move(board) or is_dead(board) or board.halfmove_clock >= SEVENTYFIVE_MOVES:
            return True
        if claim_draw and (self._can_claim(False) or self._can_claim(True)):
            return True
        return self._occurrences(board, self.top) >= 5

    def is_check(self) -> bool:
        return self.current().checkers != 0

    def is_checkmate(self) -> bool:
        return self.current().checkers != 0 and not has_legal_move(self.current())

    def is_stalemate(self) -> bool:
        return self.current().checkers == 0 and not has_legal_move(self.current())

    def is_insufficient_material(self) -> bool:
        return is_dead(self.current()) != 0

    def has_insufficient_material(self, color: cython.bint) -> bool:
        """Whether `color` could not mate even with the opponent's help."""
        return cannot_mate(self.current(), color) != 0

    def is_repetition(self, count: cython.Py_ssize_t = 3) -> bool:
        """Whether this position has now stood on the board `count` times."""
        return self._occurrences(self.current(), self.top) >= count

    def is_fivefold_repetition(self) -> bool:
        return self._occurrences(self.current(), self.top) >= 5

    def is_fifty_moves(self) -> bool:
        return has_idled(self.current(), FIFTY_MOVES) != 0

    def is_seventyfive_moves(self) -> bool:
        return has_idled(self.current(), SEVENTYFIVE_MOVES) != 0

    def can_claim_fifty_moves(self) -> bool:
        return self._can_claim(False) != 0

    def can_claim_threefold_repetition(self) -> bool:
        return self._can_claim(True) != 0

    def can_claim_draw(self) -> bool:
        return self._can_claim(False) != 0 or self._can_claim(True) != 0
