/* Lets one loop take sixteen moves or squares at a turn where there is AVX-512, and one elsewhere.

   `Lanes` is an int for each, with C's operators. A turn over a bitboard takes its lowest bits. Lanes past
   the last of those hold any square, and are stored all the same, so a list needs room for them. */
#pragma once
#include <stdint.h>

#include "intrinsics.h"

#if defined(__AVX512VBMI2__) && defined(__GNUC__)
#include <immintrin.h>
typedef int Lanes __attribute__((vector_size(64)));
#define lane_count() 16
#define each_lane(value) ((Lanes)_mm512_set1_epi32(value))
#define load_short_lanes(address) ((Lanes)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)(address))))
#define store_short_lanes(address, lanes) _mm256_storeu_si256((__m256i *)(address), _mm512_cvtepi32_epi16((__m512i)(lanes)))
#define store_lanes(address, lanes) _mm512_storeu_si512(address, (__m512i)(lanes))
#define where(mask, value) ((Lanes)_mm512_maskz_set1_epi32(mask, value))

/* An empty bitboard gets a turn too, which is cheaper than a branch that cannot be foreseen. */
#define turns_for(bits) (__builtin_expect(popcount(bits) > 16, 0) ? (popcount(bits) + 15) / 16 : 1)
#define past_turn(bits) _pdep_u64(~0xFFFFull, bits)

static CYTHON_INLINE Lanes lowest_bits(uint64_t bits) {
    const __m512i squares = _mm512_setr_epi64(
        0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x1716151413121110, 0x1F1E1D1C1B1A1918,
        0x2726252423222120, 0x2F2E2D2C2B2A2928, 0x3736353433323130, 0x3F3E3D3C3B3A3938);
    return (Lanes)_mm512_cvtepu8_epi32(_mm512_castsi512_si128(_mm512_mask_compress_epi8(squares, bits, squares)));
}

static CYTHON_INLINE Lanes if_set(__m512i words, Lanes word, Lanes square, int value) {
    const __m512i bit = _mm512_rolv_epi32(_mm512_set1_epi32(1), (__m512i)square);
    return where(_mm512_test_epi32_mask(_mm512_permutexvar_epi32((__m512i)word, words), bit), value);
}
#define if_in(bits, square, value) if_set(_mm512_set1_epi64(bits), (square) >> 5, square, value)
#define if_in_nth(seven, index, square, value) \
    if_set(_mm512_maskz_loadu_epi64(0x7F, seven), 2 * (index) + ((square) >> 5), square, value)
#define if_equal(lanes, other, value) where(_mm512_cmpeq_epi32_mask((__m512i)(lanes), _mm512_set1_epi32(other)), value)

static CYTHON_INLINE Lanes gather_bytes(const unsigned char *sixty_four, Lanes index) {
    return (Lanes)_mm512_permutexvar_epi32((__m512i)(index >> 2), _mm512_loadu_si512(sixty_four)) >> 8 * (index & 3) & 255;
}

/* It reads the short after each as well. */
static CYTHON_INLINE Lanes gather_shorts(const short *table, Lanes index) {
    return (Lanes)_mm512_srai_epi32(_mm512_slli_epi32(_mm512_i32gather_epi32((__m512i)index, table, 2), 16), 16);
}
#else
typedef int Lanes;
#define lane_count() 1
#define each_lane(value) (value)
#define load_short_lanes(address) (*(address))
#define store_short_lanes(address, lanes) (*(address) = (unsigned short)(lanes))
#define store_lanes(address, lanes) (*(address) = (lanes))
#define turns_for(bits) popcount(bits)
#define past_turn(bits) ((bits) & ((bits) - 1))
#define lowest_bits(bits) lowest_bit(bits)
#define if_in(bits, square, value) ((int)((bits) >> (square) & 1) * (value))
#define if_in_nth(seven, index, square, value) if_in((seven)[index], square, value)
#define if_equal(lanes, other, value) (((lanes) == (other)) * (value))
#define gather_bytes(sixty_four, index) ((sixty_four)[index])
#define gather_shorts(table, index) ((table)[index])
#endif
