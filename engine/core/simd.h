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

   `multiply_pairs` clips `byte_lanes` sums to 0..255, and rounds their products to bytes of 0..127. */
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
#define byte_lanes() VECTOR_BYTES
#define no_ints() WIDE(set1_epi32)(0)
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

#if VECTOR_BYTES == 64
#define in_order(packed) _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed)
#define plus_byte_products(sum, products, weights) _mm512_dpbusd_epi32(sum, load_ints(products), load_ints(weights))
#else
#define in_order(packed) _mm256_permute4x64_epi64(packed, 0xD8)
#define plus_byte_products(sum, products, weights) \
    _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_maddubs_epi16(load_ints(products), load_ints(weights)), _mm256_set1_epi16(1)))
#endif
#define multiply_pairs(products, sums, partners) store_ints(products, in_order(packed_products(sums, partners)))
#else
typedef int IntVector;
#define load_ints(address) (*(address))
#define store_ints(address, vector) (*(address) = (short)(vector))
#define load_widened(address) (*(address))
#define short_lanes() 1
#define byte_lanes() 1
#define no_ints() 0
#define plus_shorts(one, other) ((one) + (other))
#define minus_shorts(one, other) ((one) - (other))
#define plus_short_products(sum, factors, weights) ((sum) + *(factors) * *(weights))
#define store_int_totals(totals, four) memcpy(totals, four, 4 * sizeof(int))
#define plus_byte_products plus_short_products

static inline void multiply_pairs(signed char *product, const short *sum, const short *partner) {
    short one = *sum < 0 ? 0 : *sum, other = *partner < 0 ? 0 : *partner;
    one = one > 255 ? 255 : one, other = other > 255 ? 255 : other;
    *product = (unsigned short)(one * other + 256) >> 9;
}
#endif
