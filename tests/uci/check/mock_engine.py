"""A UCI engine that plays its first legal move, and has the one fault that its argument names."""

import os
import sys
import time

import chess

FAULT = sys.argv[1]
board, waiting, stop_is_stale = chess.Board(), None, False


def say(text):
    print(text, flush=True)


def answer(board, moves=()):
    move = next(iter(moves or board.legal_moves), "0000")
    if FAULT == "capital-promotion":
        move = str(move).replace("q", "Q")
    if FAULT == "null-in-a-draw" and board.is_repetition(3):
        move = "0000"
    say(f"info depth 1 pv {move} {'a1a1' * (FAULT == 'illegal-pv')} score cp 0\nbestmove {move}")
    if FAULT == "two-moves":
        say(f"bestmove {move}")


def read_position(words):
    end = words.index("moves") if "moves" in words else len(words)
    board = chess.Board(chess.STARTING_FEN if words[1] == "startpos" else " ".join(words[2:end]))
    if FAULT == "short-history" and len(words) > 1024:
        raise IndexError("the history is full")
    for move in words[end + 1 :]:
        before = board.copy(stack=False)
        played = board.push_uci(move[:4] + "q" * len(move[4:]) if FAULT == "always-queens" else move)
        if FAULT == "rook-stays" and before.is_castling(played):
            board.set_piece_at(chess.A1, board.remove_piece_at(chess.D1))
        if FAULT == "pawn-stays" and before.is_en_passant(played):
            board.set_piece_at(chess.D5, before.piece_at(chess.D5))
    return board


for line in sys.stdin.buffer:
    words = line.decode(errors="strict" if FAULT == "only-utf-8" else "replace").removeprefix("joho").split()
    command = words[0] if words else ""
    if command == "uci":
        if FAULT == "no-uci":
            sys.exit("what is uci?")
        say("" if FAULT == "nameless" else "id name Mock")
        say(f"option name Hash type spin default {0 if FAULT == 'bad-default' else 1} min 1 max 9")
        say("option name BookFile type string default <empty>")
        say("" if FAULT == "no-ponder" else "option name Ponder type check default false")
        say("uciok")
    elif command == "isready":
        if waiting and FAULT == "isready-stops":
            answer(waiting)
        say("readyok")
    elif command == "position":
        board = read_position(words)
    elif command == "go":
        if FAULT == "unsigned-clock" and "-50" in words:
            time.sleep(99)
        if FAULT == "whole-clock" and "movestogo" in words:
            time.sleep(1.05)
        if FAULT == "no-move-crashes" and board.is_game_over():
            os._exit(9)
        if ("infinite" in words and not stop_is_stale) or ("ponder" in words and FAULT != "ponder-moves"):
            waiting = board
        else:
            answer(board, words[words.index("searchmoves") + 1 :] if "searchmoves" in words else ())
    elif command in ("stop", "ponderhit") and f"deaf-to-{command}" != FAULT:
        if waiting or FAULT == "idle-move":
            answer(board if FAULT == "idle-move" else waiting)
        stop_is_stale, waiting = not waiting and FAULT == "stale-stop", None
    elif command == "quit" and FAULT != "stays":
        sys.exit()
    elif command == "xboard" and FAULT == "xboard-exits":
        sys.exit(1)
if FAULT == "stays":
    time.sleep(99)
