// A teacher for `coachwhip train stream`: Stockfish 17.1's large network, with no search and no UCI.
// It reads samples (engine/core/samples/types.py) until the input ends, and writes a 16-bit score for each.
//
// Put this file in place of src/main.cpp in a copy of Stockfish's source, and run there:
//     make -j build EXTRACXXFLAGS=-fno-access-control
// The program that results is under Stockfish's licence, the GPL, and is no part of Coachwhip.
//
// Nearly all the work is adding up rows of 6 kB. So a batch is put in an order in which neighbours differ in
// few men, and is then walked once for each strip of columns that fits the processor's registers.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "bitboard.h"
#include "evaluate.h"
#include "nnue/network.h"

using namespace Stockfish;
using namespace Stockfish::Eval::NNUE;

// The score that counts as 100. It keeps a network's scores at the size that the search's margins expect.
constexpr int PAWN_UNIT = 425, MAX_SCORE = 3000;
// A lead counts for more with more men to play with: double at this much material.
constexpr int MATERIAL[] = {0, 5, 8, 8, 13, 25, 0}, DOUBLING_MATERIAL = 770;

#ifdef __AVX512BW__
constexpr int LANES = 32, STRIP = 8;  // vectors in each half of a strip
#else
constexpr int LANES = 16, STRIP = 4;
#endif
constexpr int WIDTH = TransformedFeatureDimensionsBig, HALF = WIDTH / LANES / 2, BATCH = 128, MEN = 32;
constexpr int AHEAD = 20;  // rows that are sent for before they are needed
constexpr int CANDIDATES = 48;
using Sums     = int16_t __attribute__((vector_size(2 * LANES)));
using Unsigned = uint16_t __attribute__((vector_size(2 * LANES)));
using Products = uint8_t __attribute__((vector_size(LANES)));

struct Sample {
    uint64_t occupied;
    uint8_t  pieces[MEN / 2];
    int16_t  score;
    uint8_t  turn, starts_family;
    uint32_t spare;
};

struct Board {
    Bitboard occupied, whites;
    uint8_t  pieces[SQUARE_NB];
    Square   kings[COLOR_NB];
    Color    turn;
    int      material, bucket;
};

// The last board that one side has seen with its king on one square.
struct View {
    Sums  sums[2 * HALF];
    Board board;
    int   linear[PSQTBuckets];
};

// From a view's board to the next. The rows to take away end at `taken`, and those to add at `added`.
struct Step {
    View*     view;
    int       taken, added;
    Products* products;
};

static Board unpack(const Sample& sample) {
    Board board{};
    int   count    = 0;
    board.occupied = sample.occupied;
    for (Bitboard rest = sample.occupied; rest && count < MEN; ++count) {
        const Square square = pop_lsb(rest);
        const int    code   = sample.pieces[count / 2] >> 4 * (count & 1) & 15;
        const Color  color  = code & 1 ? WHITE : BLACK;
        board.pieces[square] = make_piece(color, PieceType(code / 2));
        board.whites |= Bitboard(code & 1) << square;
        board.material += MATERIAL[code / 2];
        board.kings[color] = code / 2 == KING ? square : board.kings[color];
    }
    board.turn = sample.turn & 1 ? WHITE : BLACK, board.bucket = (count - 1) / 4;
    return board;
}

static Bitboard differing(const Board& one, const Board& other) {
    constexpr uint64_t ONES = 0x0101010101010101, GATHER = 0x0102040810204080;
    uint64_t           ranks[2][8], squares = 0;
    memcpy(ranks[0], one.pieces, 64), memcpy(ranks[1], other.pieces, 64);
    for (int rank = 0; rank < 8; ++rank)
        squares |= (((ranks[0][rank] ^ ranks[1][rank]) + 15 * ONES) >> 4 & ONES) * GATHER >> 56 << 8 * rank;
    return squares;
}

struct Teacher {
    NetworkBig network{{EvalFileDefaultNameBig, "None", ""}, EmbeddedNNUEType::BIG};
    View       views[COLOR_NB][SQUARE_NB]{};
    Board      boards[BATCH];
    int        linear[BATCH];
    Products   products[BATCH][2 * HALF];
    std::vector<Step>        steps;
    std::vector<const Sums*> rows;

    Teacher() {
        network.load("", "");
        network.featureTransformer->unpermute_weights();
        for (auto& side : views)
            for (View& view : side) memcpy(view.sums, network.featureTransformer->biases, sizeof view.sums);
    }

    template<Color Side> int list_rows(View& view, const Board& board, Bitboard squares, int sign) {
        for (squares &= board.occupied; squares;) {
            const Square square = pop_lsb(squares);
            const size_t input  = FeatureSet::make_index<Side>(square, Piece(board.pieces[square]), board.kings[Side]);
            rows.push_back(reinterpret_cast<const Sums*>(network.featureTransformer->weights + input * WIDTH));
            for (size_t bucket = 0; bucket < PSQTBuckets; ++bucket)
                view.linear[bucket] += sign * network.featureTransformer->psqtWeights[input * PSQTBuckets + bucket];
        }
        return rows.size();
    }

    template<Color Side> void plan(const int* order, int count) {
        std::vector<int> sorted(order, order + count);
        std::stable_sort(sorted.begin(), sorted.end(), [&](int a, int b) { return boards[a].kings[Side] < boards[b].kings[Side]; });
        for (int index : sorted) {
            const Board&   board   = boards[index];
            View&          view    = views[Side][board.kings[Side]];
            const Bitboard squares = differing(board, view.board);
            const int      taken = list_rows<Side>(view, view.board, squares, -1), added = list_rows<Side>(view, board, squares, 1);
            steps.push_back({&view, taken, added, products[index] + HALF * (Side != board.turn)});
            linear[index] += Side == board.turn ? view.linear[board.bucket] : -view.linear[board.bucket];
            view.board = board;
        }
    }

    // Each board is followed by the most alike of those that are left.
    void line_up(int* order, int count) const {
        for (int place = 0; place < count; ++place) order[place] = place;
        for (int place = 1; place < count; ++place) {
            const Board& last = boards[order[place - 1]];
            int          best = INT32_MAX;
            for (int other = place; other < std::min(count, place + CANDIDATES); ++other) {
                const Board& next = boards[order[other]];
                const int    apart = popcount(last.whites ^ next.whites) + popcount(last.occupied ^ last.whites ^ next.occupied ^ next.whites);
                best = std::min(best, apart * BATCH + other);
            }
            std::rotate(order + place, order + best % BATCH, order + best % BATCH + 1);
        }
    }

    [[gnu::noinline]] void walk(int first) {
        const auto column  = [](int index) { return index % STRIP + index / STRIP * HALF; };
        const auto clipped = [](Sums sums) { return sums = sums > 0 ? sums : 0, Unsigned(sums < 254 ? sums : 254); };
        const Sums* const* row = rows.data();
        const auto next_row    = [&] {
            for (int index = 0; index < 2 * STRIP; index += 32 / LANES) __builtin_prefetch(row[AHEAD] + first + column(index), 0, 2);
            return *row++ + first;
        };
        for (auto step = steps.begin(); step != steps.end();) {
            View* const view = step->view;
            Sums        sums[2 * STRIP], *const kept = view->sums + first;
            for (int index = 0; index < 2 * STRIP; ++index) sums[index] = kept[column(index)];
            for (; step != steps.end() && step->view == view; ++step) {
                while (row < rows.data() + step->taken) {
                    const Sums* const weights = next_row();
                    for (int index = 0; index < 2 * STRIP; ++index) sums[index] -= weights[column(index)];
                }
                while (row < rows.data() + step->added) {
                    const Sums* const weights = next_row();
                    for (int index = 0; index < 2 * STRIP; ++index) sums[index] += weights[column(index)];
                }
                Products* const out = step->products + first;
                for (int index = 0; index < STRIP; ++index)
                    out[index] = __builtin_convertvector(clipped(sums[index]) * clipped(sums[STRIP + index]) >> 9, Products);
            }
            for (int index = 0; index < 2 * STRIP; ++index) kept[column(index)] = sums[index];
        }
    }

    void label(const Sample* samples, int16_t* scores, int count) {
        int order[BATCH];
        for (int index = 0; index < count; ++index) boards[index] = unpack(samples[index]), linear[index] = 0;
        line_up(order, count);
        steps.clear(), rows.clear();
        plan<WHITE>(order, count), plan<BLACK>(order, count);
        rows.resize(rows.size() + AHEAD, views[0][0].sums);
        for (int first = 0; first < HALF; first += STRIP) walk(first);
        for (int index = 0; index < count; ++index) {
            const Board&  board = boards[index];
            const int64_t value = linear[index] / 2 + network.network[board.bucket].propagate(reinterpret_cast<uint8_t*>(products[index]));
            const int     score = value * (DOUBLING_MATERIAL + board.material) * 100 / (DOUBLING_MATERIAL * OutputScale * PAWN_UNIT);
            scores[index]       = std::clamp(score, -MAX_SCORE, MAX_SCORE);
        }
    }
};

int main() {
    const auto teacher = std::make_unique<Teacher>();
    Sample     samples[BATCH];
    int16_t    scores[BATCH];
    while (size_t count = fread(samples, sizeof(Sample), BATCH, stdin)) {
        teacher->label(samples, scores, count);
        if (fwrite(scores, sizeof(int16_t), count, stdout) != count) return 1;
    }
}
