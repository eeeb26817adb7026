"""The search that tries every move of both sides, so that its yes and its no are both proofs.

Once `proof.halted` is set, an answer of no means nothing.
"""

import cython

if not cython.compiled:
    from ..rules.board import kind_at, origin_of, victim_of
    from ..rules.constants import ALL_MOVES, FIFTY_MOVES, KING, NO_MOVE
    from ..rules.exchange import WORTH
    from ..rules.makemove import make_move
    from ..rules.movegen import generate, is_legal_code
    from ..rules.types import BoardRef, Key, MoveCode
    from ..search.line import poll_limits
    from ..splitmix import scramble
    from .constants import (
        ATTACK_FLIGHT_MOVES,
        ATTACK_KILLER_MOVES,
        DEFENCE_FLIGHT_MOVES,
        DEFENCE_KILLER_MOVES,
        VERDICT_SLOTS,
    )
    from .mateinone import flights_of, mating_move
    from .types import ProofRef, StepRef, Verdict, VerdictRef


@cython.cfunc
@cython.nogil
def step_after(proof: ProofRef, step: StepRef, move: MoveCode) -> StepRef:
    worker = proof.worker
    make_move(cython.address(step[1].board), cython.address(step.board), move)
    worker.nodes += 1
    if worker.nodes >= worker.next_poll:
        poll_limits(worker)
        proof.halted = worker.stopped or worker.nodes >= proof.pause_at
    return cython.cast(StepRef, cython.address(step[1]))


@cython.cfunc
@cython.nogil
@cython.inline
def defender_may_claim(proof: ProofRef, board: BoardRef) -> cython.bint:
    """Only the game's own repetitions count: a shortest mate repeats nothing."""
    for index in range(proof.drawn_count):
        if proof.drawn_keys[index] == board.key:
            return True
    return board.halfmove_clock >= FIFTY_MOVES


@cython.cfunc
@cython.nogil
@cython.inline
def verdict_key(board: BoardRef, moves: cython.int) -> Key:
    """The halfmove clock is part of it, if the fifty-move rule could strike."""
    near: cython.bint = board.halfmove_clock + 2 * moves > FIFTY_MOVES
    return board.key ^ scramble(~cython.cast(Key, board.halfmove_clock)) if near else board.key


@cython.cfunc
@cython.nogil
@cython.inline
def verdict_of(proof: ProofRef, key: Key) -> Verdict:
    fresh = cython.declare(Verdict)
    fresh.key, fresh.key_rest, fresh.proven, fresh.refuted = key >> 32, key >> 16 & 0xFFFF, 0, 0
    for way in range(2):
        held: VerdictRef = cython.address(proof.verdicts[key % VERDICT_SLOTS // 2 * 2 + way])
        if held.key == fresh.key and held.key_rest == fresh.key_rest:
            return held[0]
    return fresh


@cython.cfunc
@cython.nogil
@cython.inline
def keep_verdict(proof: ProofRef, key: Key, verdict: Verdict) -> cython.void:
    """Of a key's two slots, the first holds the verdict that took longer."""
    deep: VerdictRef = cython.address(proof.verdicts[key % VERDICT_SLOTS // 2 * 2])
    deep[1 if verdict.refuted < deep.refuted else 0] = verdict


@cython.cfunc
@cython.nogil
@cython.inline
def most_promising(step: StepRef, first: cython.int, count: cython.int) -> MoveCode:
    """Brings the best of the moves from `first` on to that place."""
    best = first
    for index in range(first + 1, count):
        best = index if step.promise[index] > step.promise[best] else best
    step.moves[first], step.moves[best] = step.moves[best], step.moves[first]
    step.promise[best] = step.promise[first]
    return step.moves[first]


@cython.cfunc
@cython.nogil
def key_among(proof: ProofRef, step: StepRef, count: cython.int, moves: cython.int) -> MoveCode:
    """One of the step's `count` moves that mates in `moves` at most, or NO_MOVE."""
    after: BoardRef = cython.address(step[1].board)
    for index in range(count):
        make_move(after, cython.address(step.board), step.moves[index])
        freedom = generate(after, ALL_MOVES, cython.NULL) + ATTACK_FLIGHT_MOVES * flights_of(after)
        step.promise[index] = ATTACK_KILLER_MOVES * (step.moves[index] == step.killer) - freedom
    for index in range(count):
        move = most_promising(step, index, count)
        if is_doomed(proof, step_after(proof, step, move), move, moves - 1):
            step.killer = move
            return move
        if proof.halted:
            break
    return NO_MOVE


@cython.cfunc
@cython.nogil
def key_move(proof: ProofRef, step: StepRef, moves: cython.int) -> MoveCode:
    if moves == 1:
        return mating_move(step)
    return key_among(proof, step, generate(cython.address(step.board), ALL_MOVES, step.moves), moves)


@cython.cfunc
@cython.nogil
def mates_within(proof: ProofRef, step: StepRef, moves: cython.int) -> cython.bint:
    """Shorter mates are tried first: most defences lose at once, and they are cheap to find."""
    board: BoardRef = cython.address(step.board)
    if not moves or defender_may_claim(proof, board):
        return False
    if moves == 1:
        return mating_move(step) != NO_MOVE
    key = verdict_key(board, moves)
    verdict = verdict_of(proof, key)
    while not verdict.proven and verdict.refuted < moves:
        if key_move(proof, step, verdict.refuted + 1):
            verdict.proven = verdict.refuted + 1
        elif proof.halted:
            return False
        else:
            verdict.refuted += 1
        keep_verdict(proof, key, verdict)
    return 0 < verdict.proven <= moves


@cython.cfunc
@cython.nogil
@cython.inline
def parries_mate(proof: ProofRef, step: StepRef, move: MoveCode) -> cython.bint:
    legal = is_legal_code(cython.address(step.board), move)
    return legal and not mates_within(proof, step_after(proof, step, move), 1)


@cython.cfunc
@cython.nogil
def weigh_defences(proof: ProofRef, step: StepRef, count: cython.int, moves: cython.int) -> cython.bint:
    """Sets each move's promise. True if one is already known to hold."""
    board: BoardRef = cython.address(step.board)
    after: BoardRef = cython.address(step[1].board)
    for index in range(count):
        move: MoveCode = step.moves[index]
        flees: cython.int = kind_at(board, origin_of(move)) == KING
        if moves == 1:
            step.promise[index] = WORTH[victim_of(board, move)] + flees
            continue
        make_move(after, board, move)
        if verdict_of(proof, verdict_key(after, moves)).refuted >= moves:
            return True
        step.promise[index] = -generate(after, ALL_MOVES, cython.NULL)
        step.promise[index] += DEFENCE_KILLER_MOVES * (move == step.killer) + DEFENCE_FLIGHT_MOVES * flees
    return False


@cython.cfunc
@cython.nogil
def is_doomed(proof: ProofRef, step: StepRef, attack: MoveCode, moves: cython.int) -> cython.bint:
    """Whether, after the move `attack`, the side to move is mated now or in `moves` more."""
    board: BoardRef = cython.address(step.board)
    parry: MoveCode = proof.parries[attack & 4095]
    if moves == 1 and parries_mate(proof, step, parry):
        return False
    if moves == 1 and step.killer != parry and parries_mate(proof, step, step.killer):
        return False
    count = generate(board, ALL_MOVES, step.moves)
    if not count:
        return board.checkers != 0
    if not moves or defender_may_claim(proof, board) or weigh_defences(proof, step, count, moves):
        return False
    for index in range(count):
        move = most_promising(step, index, count)
        if not mates_within(proof, step_after(proof, step, move), moves):
            step.killer = proof.parries[attack & 4095] = move
            return False
    return True


@cython.cfunc
@cython.nogil
def longest_defence(proof: ProofRef, step: StepRef, moves: cython.int) -> MoveCode:
    """The move that puts off the mate for all of `moves`, where no move does so for longer."""
    for index in range(generate(cython.address(step.board), ALL_MOVES, step.moves)):
        if not mates_within(proof, step_after(proof, step, step.moves[index]), moves - 1):
            return NO_MOVE if proof.halted else step.moves[index]
    return NO_MOVE
