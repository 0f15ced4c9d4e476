/* The byte searches that the scanners use, for SSE2, NEON and plain C.
 * Define SV_PORTABLE to use plain C everywhere. */
#ifndef SV_INPUT_SIMD_H
#define SV_INPUT_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
	SV_VECTOR = 16
};

/* A vector's comparisons give 0xff or 0 in each byte. sv_vector_bits() packs those, the first
 * lowest, into SV_BITS_A_MATCH bits each. */

#if defined(__SSE2__) && !defined(SV_PORTABLE)
#include <emmintrin.h>

#define SV_BITS_A_MATCH 1

typedef __m128i sv_vector;

static inline sv_vector sv_vector_equal(const char *at, char byte)
{
	return _mm_cmpeq_epi8(_mm_loadu_si128((const void *)at), _mm_set1_epi8(byte));
}

static inline sv_vector sv_vector_same(const char *a, const char *b)
{
	return _mm_cmpeq_epi8(_mm_loadu_si128((const void *)a), _mm_loadu_si128((const void *)b));
}

/* The comparison is signed, so '0' is moved to the lowest value. */
static inline sv_vector sv_vector_digits(const char *at)
{
	const __m128i moved =
		_mm_add_epi8(_mm_loadu_si128((const void *)at), _mm_set1_epi8(128 - '0'));

	return _mm_cmplt_epi8(moved, _mm_set1_epi8(-128 + 10));
}

static inline sv_vector sv_vector_or(sv_vector a, sv_vector b)
{
	return _mm_or_si128(a, b);
}

static inline uint64_t sv_vector_bits(sv_vector matches)
{
	return (uint64_t)_mm_movemask_epi8(matches);
}

#elif defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN) && !defined(SV_PORTABLE)
#include <arm_neon.h>

#define SV_BITS_A_MATCH 4

typedef uint8x16_t sv_vector;

static inline sv_vector sv_vector_equal(const char *at, char byte)
{
	return vceqq_u8(vld1q_u8((const uint8_t *)at), vdupq_n_u8((uint8_t)byte));
}

static inline sv_vector sv_vector_same(const char *a, const char *b)
{
	return vceqq_u8(vld1q_u8((const uint8_t *)a), vld1q_u8((const uint8_t *)b));
}

static inline sv_vector sv_vector_digits(const char *at)
{
	return vcltq_u8(vsubq_u8(vld1q_u8((const uint8_t *)at), vdupq_n_u8('0')), vdupq_n_u8(10));
}

static inline sv_vector sv_vector_or(sv_vector a, sv_vector b)
{
	return vorrq_u8(a, b);
}

static inline uint64_t sv_vector_bits(sv_vector matches)
{
	return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(matches), 4)), 0);
}

#endif

/* The first byte that is `a` or `b`. There must be one, with 15 readable bytes after it. */
static inline const char *sv_find_either(const char *at, char a, char b)
{
#ifdef SV_BITS_A_MATCH
	for (;; at += SV_VECTOR) {
		const uint64_t found = sv_vector_bits(
			sv_vector_or(sv_vector_equal(at, a), sv_vector_equal(at, b)));

		if (found)
			return at + __builtin_ctzll(found) / SV_BITS_A_MATCH;
	}
#else
	while (*at != a && *at != b)
		at++;
	return at;
#endif
}

/* The first byte that is no space, on the same conditions. */
static inline const char *sv_skip_spaces(const char *at)
{
#ifdef SV_BITS_A_MATCH
	for (;; at += SV_VECTOR) {
		const uint64_t others = ~sv_vector_bits(sv_vector_equal(at, ' ')) &
					UINT64_MAX >> (64 - SV_VECTOR * SV_BITS_A_MATCH);

		if (others)
			return at + __builtin_ctzll(others) / SV_BITS_A_MATCH;
	}
#else
	while (*at == ' ')
		at++;
	return at;
#endif
}

/* The first byte that is no digit, on the same conditions. */
static inline const char *sv_skip_digits(const char *at)
{
#ifdef SV_BITS_A_MATCH
	for (;; at += SV_VECTOR) {
		const uint64_t others = ~sv_vector_bits(sv_vector_digits(at)) &
					UINT64_MAX >> (64 - SV_VECTOR * SV_BITS_A_MATCH);

		if (others)
			return at + __builtin_ctzll(others) / SV_BITS_A_MATCH;
	}
#else
	while (*at >= '0' && *at <= '9')
		at++;
	return at;
#endif
}

/* For short texts, where a call of memcmp() would take longer. Each can be read up to its
 * length, rounded up to a multiple of SV_VECTOR. */
static inline bool sv_same_text(const char *a, const char *b, size_t length)
{
#ifdef SV_BITS_A_MATCH
	for (size_t at = 0; at < length; at += SV_VECTOR) {
		const uint64_t others = ~sv_vector_bits(sv_vector_same(a + at, b + at)) &
					UINT64_MAX >> (64 - SV_VECTOR * SV_BITS_A_MATCH);

		if (others)
			return at + (size_t)__builtin_ctzll(others) / SV_BITS_A_MATCH >= length;
	}
	return true;
#else
	return memcmp(a, b, length) == 0;
#endif
}

/* How many bytes come before a digit or `byte`; or `most`, which is a multiple of SV_VECTOR and
 * how many can be read. */
static inline size_t sv_length_to_digit_or(const char *at, char byte, size_t most)
{
	size_t length = 0;

#ifdef SV_BITS_A_MATCH
	for (; length < most; length += SV_VECTOR) {
		const uint64_t found = sv_vector_bits(sv_vector_or(
			sv_vector_digits(at + length), sv_vector_equal(at + length, byte)));

		if (found)
			return length + (size_t)__builtin_ctzll(found) / SV_BITS_A_MATCH;
	}
#else
	while (length < most && at[length] != byte && (at[length] < '0' || at[length] > '9'))
		length++;
#endif
	return length;
}

#endif
