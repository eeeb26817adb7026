"""The mate prover as Python drives it: a call for each length of mate, which may be paused and made again."""

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, unmap_pages
    from ..rules.constants import FIFTY_MOVES, MAX_MOVES, NO_MOVE
    from ..rules.moveobject import Move, inner_code, known_move, outer_code
    from ..rules.types import Count, MoveCode
    from ..search.searcher import Searcher, raise_if_interrupted
    from .constants import LONGEST_PROOF
    from .proof import key_among, key_move, longest_defence, step_after
    from .types import Proof, ProofRef, StepRef


@cython.final
@cython.cclass
class MateProver:
    """For the searcher's position and limits. It must not run while the searcher does."""

    proof: ProofRef
    searcher: Searcher
    root_count: cython.int

    def __cinit__(self, searcher: Searcher, moves: list[Move]) -> None:
        """`moves` are the first moves to choose from."""
        proof: ProofRef = cython.cast(ProofRef, map_pages(cython.sizeof(Proof)))
        if proof is cython.NULL:
            raise MemoryError
        self.proof, self.searcher, proof.worker = proof, searcher, searcher.worker
        root: StepRef = cython.address(proof.steps[0])
        root.board = searcher.root.board
        move: Move
        for move in moves[:MAX_MOVES]:
            root.moves[self.root_count] = inner_code(cython.address(root.board), move.code, searcher.is_960)
            self.root_count += root.moves[self.root_count] != NO_MOVE
        keys = [proof.worker.keys[FIFTY_MOVES - back] for back in range(searcher.root.reversible + 1)]
        for key in {key for key in keys if keys.count(key) > 1}:
            proof.drawn_keys[proof.drawn_count] = key
            proof.drawn_count += 1

    def __init__(self, searcher: Searcher, moves: list[Move]) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.proof, cython.sizeof(Proof))

    def line_to_mate(self, moves: cython.int, pause_at: Count) -> list[Move] | None:
        """Given no shorter mate, the best play to one in `moves`. It is empty if there is none.

        None if the searcher was stopped first, or its nodes reached `pause_at`. A stop may cut a line short.
        """
        if not 0 < moves <= LONGEST_PROOF:
            raise ValueError(f"a proof is of 1 to {LONGEST_PROOF} moves")
        proof, line = self.proof, []
        step: StepRef = cython.address(proof.steps[0])
        move: MoveCode
        defends: cython.bint = False
        proof.pause_at, proof.halted = pause_at, proof.worker.stopped
        with cython.nogil:
            move = key_among(proof, step, self.root_count, moves)
        raise_if_interrupted()
        if move == NO_MOVE and proof.halted:
            return None
        proof.pause_at, proof.halted = proof.worker.node_limit, proof.worker.stopped
        while move != NO_MOVE:
            line.append(known_move(outer_code(move, self.searcher.is_960)))
            defends = not defends
            moves -= defends
            with cython.nogil:
                step = step_after(proof, step, move)
                move = longest_defence(proof, step, moves) if defends else key_move(proof, step, moves)
            raise_if_interrupted()
        return line
