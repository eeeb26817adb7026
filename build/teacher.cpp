// A teacher for `coachwhip train stream`: Stockfish 17.1's static evaluation, with no search and no UCI.
// It reads samples (engine/core/samples/types.py) until the input ends, and writes a 16-bit score for each.
//
// Put this file in place of src/main.cpp in a copy of Stockfish's source, and run `make -j build` there.
// The program that results is under Stockfish's licence, the GPL, and is no part of Coachwhip.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

#include "bitboard.h"
#include "evaluate.h"
#include "nnue/network.h"
#include "nnue/nnue_accumulator.h"
#include "position.h"

using namespace Stockfish;
using namespace Stockfish::Eval::NNUE;

// The evaluation that counts as 100. It keeps a network's scores at the size that the search's margins expect.
constexpr int PAWN_UNIT = 415, MAX_SCORE = 3000;

struct Sample {
    uint64_t occupied;
    uint8_t  pieces[16];
    int16_t  score;
    uint8_t  turn, starts_family;
    uint32_t spare;
};

// Changes only the squares that differ. The evaluation's caches then do the same.
void arrange(Position& board, const Sample& sample) {
    for (Bitboard gone = board.pieces() & ~sample.occupied; gone;) board.remove_piece(pop_lsb(gone));
    Value* officers = board.state()->nonPawnMaterial;
    officers[WHITE] = officers[BLACK] = 0;
    int index = 0;
    for (Bitboard rest = sample.occupied; rest; ++index) {
        const Square square = pop_lsb(rest);
        const int    code   = sample.pieces[index / 2] >> 4 * (index & 1) & 15;
        const Piece  piece  = make_piece(code & 1 ? WHITE : BLACK, PieceType(code / 2));
        if (type_of(piece) != PAWN) officers[color_of(piece)] += PieceValue[piece];
        if (board.piece_on(square) == piece) continue;
        if (!board.empty(square)) board.remove_piece(square);
        board.put_piece(piece, square);
    }
}

int main() {
    Bitboards::init();
    Position::init();
    auto networks = std::make_unique<Networks>(NetworkBig({EvalFileDefaultNameBig, "None", ""}, EmbeddedNNUEType::BIG),
                                               NetworkSmall({EvalFileDefaultNameSmall, "None", ""}, EmbeddedNNUEType::SMALL));
    networks->big.load("", "");
    networks->small.load("", "");
    auto             caches = std::make_unique<AccumulatorCaches>(*networks);
    AccumulatorStack stack;

    Position  boards[2];  // by the side to move, which only a FEN can set
    StateInfo states[2];
    boards[0].set("k7/8/8/8/8/8/8/K7 b - - 0 1", false, &states[0]);
    boards[1].set("k7/8/8/8/8/8/8/K7 w - - 0 1", false, &states[1]);

    std::vector<Sample>  samples(1 << 14);
    std::vector<int16_t> scores(samples.size());
    while (size_t count = fread(samples.data(), sizeof(Sample), samples.size(), stdin)) {
        for (size_t index = 0; index < count; ++index) {
            Position& board = boards[samples[index].turn & 1];
            arrange(board, samples[index]);
            stack.reset(board, *networks, *caches);
            const int score = Eval::evaluate(*networks, board, stack, *caches, 0) * 100 / PAWN_UNIT;
            scores[index]   = std::clamp(score, -MAX_SCORE, MAX_SCORE);
        }
        if (fwrite(scores.data(), sizeof(int16_t), count, stdout) != count) return 1;
    }
}
