/* Vector instructions, for the sums that compilers do not turn into the best ones. A vector is as wide as the
   build allows. Where it has one lane, its loop is a plain one, which the compiler may widen itself. */
#pragma once
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#if defined(__AVX512BW__)
#define VECTOR_BYTES 64
#define WIDE(name) _mm512_##name
typedef __m512 FloatVector;
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define WIDE(name) _mm256_##name
typedef __m256 FloatVector;
#else
#define VECTOR_BYTES 16
#define WIDE(name) _mm_##name
typedef __m128 FloatVector;
#endif
#define load_floats(address) WIDE(loadu_ps)(address)
#define store_floats(address, vector) WIDE(storeu_ps)(address, vector)
#define repeated(value) WIDE(set1_ps)(value)
#if VECTOR_BYTES > 16
#define plus_product(sum, one, other) WIDE(fmadd_ps)(one, other, sum)
#else
#define plus_product(sum, one, other) _mm_add_ps(sum, _mm_mul_ps(one, other))
#endif

static inline __m128 folded_floats(FloatVector all) {
#if VECTOR_BYTES == 16
    return all;
#else
#if VECTOR_BYTES == 64
    const __m256 half = _mm256_add_ps(_mm512_castps512_ps256(all), _mm512_extractf32x8_ps(all, 1));
#else
    const __m256 half = all;
#endif
    return _mm_add_ps(_mm256_castps256_ps128(half), _mm256_extractf128_ps(half, 1));
#endif
}

static inline void store_float_totals(float *totals, const FloatVector *four) {
    const FloatVector a = WIDE(add_ps)(WIDE(unpacklo_ps)(four[0], four[2]), WIDE(unpackhi_ps)(four[0], four[2]));
    const FloatVector b = WIDE(add_ps)(WIDE(unpacklo_ps)(four[1], four[3]), WIDE(unpackhi_ps)(four[1], four[3]));
    _mm_storeu_ps(totals, folded_floats(WIDE(add_ps)(WIDE(unpacklo_ps)(a, b), WIDE(unpackhi_ps)(a, b))));
}
#else
#ifdef __GNUC__
typedef float FloatVector __attribute__((vector_size(16), aligned(4), may_alias));
#else
typedef float FloatVector;
#endif
#define load_floats(address) (*(FloatVector *)(address))
#define store_floats(address, vector) (load_floats(address) = (vector))
#define repeated(value) ((float)(value) - (FloatVector){0})
#define plus_product(sum, one, other) ((sum) + (one) * (other))

static inline void store_float_totals(float *totals, const FloatVector *four) {
    memset(totals, 0, 4 * sizeof(float));
    for (size_t lane = 0; lane < sizeof(FloatVector); lane++)
        totals[lane * sizeof(float) / sizeof(FloatVector)] += ((const float *)four)[lane];
}
#endif
#define float_lanes() ((int)(sizeof(FloatVector) / sizeof(float)))

/* Whole numbers: lanes of 16 bits, and their products added up in lanes of 32.

   Bytes come 64 at a time. `multiply_pairs` clips sums to 0..255, and rounds their products to 0..127. Its
   result has a bit for each quad, or four products in a row, that is not all zeros. A `QuadSums` has 16 totals.
   `plus_quads` spreads 64 products times their weights over them. `plus_quad` adds one quad to each, times weights
   of its own, which lie where `place_in_quads` says. */
#ifdef __AVX2__
#if VECTOR_BYTES == 64
typedef __m512i IntVector;
#define load_ints(address) _mm512_loadu_si512(address)
#define store_ints(address, vector) _mm512_storeu_si512(address, vector)
#define load_widened(address) _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)(address)))
#else
typedef __m256i IntVector;
#define load_ints(address) _mm256_loadu_si256((const __m256i *)(address))
#define store_ints(address, vector) _mm256_storeu_si256((__m256i *)(address), vector)
#define load_widened(address) _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(address)))
#endif
#define short_lanes() (VECTOR_BYTES / 2)
#define no_ints() WIDE(set1_epi32)(0)
#define place_in_quads(total, product) (4 * (total) + (product))
#define plus_shorts(one, other) WIDE(add_epi16)(one, other)
#define minus_shorts(one, other) WIDE(sub_epi16)(one, other)
#define plus_short_products(sum, factors, weights) WIDE(add_epi32)(sum, WIDE(madd_epi16)(load_ints(factors), load_ints(weights)))

static inline void store_int_totals(int *totals, const IntVector *four) {
    const IntVector a = WIDE(add_epi32)(WIDE(unpacklo_epi32)(four[0], four[2]), WIDE(unpackhi_epi32)(four[0], four[2]));
    const IntVector b = WIDE(add_epi32)(WIDE(unpacklo_epi32)(four[1], four[3]), WIDE(unpackhi_epi32)(four[1], four[3]));
    const IntVector all = WIDE(add_epi32)(WIDE(unpacklo_epi32)(a, b), WIDE(unpackhi_epi32)(a, b));
#if VECTOR_BYTES == 64
    const __m256i half = _mm256_add_epi32(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64(all, 1));
#else
    const __m256i half = all;
#endif
    _mm_storeu_si128((__m128i *)totals, _mm_add_epi32(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1)));
}

/* A partner below zero needs no clip, as packing clips the product. */
static inline IntVector rounded_products(const short *sums, const short *partners) {
    const IntVector most = WIDE(set1_epi16)(255);
    const IntVector one = WIDE(max_epi16)(WIDE(min_epi16)(load_ints(sums), most), no_ints());
    return WIDE(mulhrs_epi16)(WIDE(slli_epi16)(one, 6), WIDE(min_epi16)(load_ints(partners), most));
}

static inline IntVector packed_products(const short *sums, const short *partners) {
    return WIDE(packus_epi16)(rounded_products(sums, partners), rounded_products(sums + short_lanes(), partners + short_lanes()));
}

static inline IntVector repeated_quad(const signed char *quad) {
    int word;
    memcpy(&word, quad, 4);
    return WIDE(set1_epi32)(word);
}

#if VECTOR_BYTES == 64
typedef __m512i QuadSums;
#define no_quad_sums() no_ints()
#define plus_quads(sums, products, weights) _mm512_dpbusd_epi32(sums, load_ints(products), load_ints(weights))
#define plus_quad(sums, quad, weights) _mm512_dpbusd_epi32(sums, repeated_quad(quad), load_ints(weights))

static inline unsigned multiply_pairs(signed char *products, const short *sums, const short *partners) {
    const __m512i bytes = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed_products(sums, partners));
    store_ints(products, bytes);
    return _mm512_test_epi32_mask(bytes, bytes);
}
#else
typedef struct { __m256i low, high; } QuadSums;

static inline QuadSums no_quad_sums(void) { return (QuadSums){no_ints(), no_ints()}; }

static inline __m256i plus_bytes(__m256i sums, __m256i products, const signed char *weights) {
    return _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_maddubs_epi16(products, load_ints(weights)), _mm256_set1_epi16(1)));
}

static inline QuadSums plus_quads(QuadSums sums, const signed char *products, const signed char *weights) {
    return (QuadSums){plus_bytes(sums.low, load_ints(products), weights), plus_bytes(sums.high, load_ints(products + 32), weights + 32)};
}

static inline QuadSums plus_quad(QuadSums sums, const signed char *quad, const signed char *weights) {
    return (QuadSums){plus_bytes(sums.low, repeated_quad(quad), weights), plus_bytes(sums.high, repeated_quad(quad), weights + 32)};
}

static inline unsigned multiply_pairs(signed char *products, const short *sums, const short *partners) {
    unsigned quads = 0;
    for (int half = 0; half < 64; half += 32) {
        const __m256i bytes = _mm256_permute4x64_epi64(packed_products(sums + half, partners + half), 0xD8);
        store_ints(products + half, bytes);
        quads |= _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(bytes, no_ints()))) << half / 4;
    }
    return quads;
}
#endif
#else
typedef int IntVector;
typedef struct { int totals[16]; } QuadSums;
#define load_ints(address) (*(address))
#define store_ints(address, vector) (*(address) = (short)(vector))
#define load_widened(address) (*(address))
#define short_lanes() 1
#define no_ints() 0
#define plus_shorts(one, other) ((one) + (other))
#define minus_shorts(one, other) ((one) - (other))
#define plus_short_products(sum, factors, weights) ((sum) + *(factors) * *(weights))
#define store_int_totals(totals, four) memcpy(totals, four, 4 * sizeof(int))

#define place_in_quads(total, product) (16 * (product) + (total))

static inline QuadSums no_quad_sums(void) { return (QuadSums){{0}}; }

/* Two products fit 16 bits. GCC widens this loop only if it has not unrolled it. */
static inline QuadSums plus_spread(QuadSums sums, const signed char *products, int next, int apart, const signed char *weights) {
#pragma GCC unroll 1
    for (int at = 0; at < 16; at++) {
        const signed char *quad = products + next * at;
        sums.totals[at] += (short)(quad[0] * weights[at] + quad[apart] * weights[at + 16])
            + (short)(quad[2 * apart] * weights[at + 32] + quad[3 * apart] * weights[at + 48]);
    }
    return sums;
}
#define plus_quads(sums, products, weights) plus_spread(sums, products, 1, 16, weights)
#define plus_quad(sums, quad, weights) plus_spread(sums, quad, 0, 1, weights)

static inline unsigned multiply_pairs(signed char *products, const short *sums, const short *partners) {
    unsigned quads = 0;
    for (int at = 0; at < 64; at++) {
        short one = sums[at] < 0 ? 0 : sums[at], other = partners[at] < 0 ? 0 : partners[at];
        one = one > 255 ? 255 : one, other = other > 255 ? 255 : other;
        products[at] = (unsigned short)(one * other + 256) >> 9;
    }
    for (int at = 0; at < 16; at++) quads |= (memcmp(products + 4 * at, "\0\0\0", 4) != 0) << at;
    return quads;
}
#endif

static inline void store_quad_sums(int *totals, QuadSums sums) { memcpy(totals, &sums, sizeof sums); }
