/* The one vector operation that the scanners use, for SSE2, NEON and plain C.
 * Define SV_PORTABLE to use plain C everywhere. */
#ifndef SV_INPUT_SIMD_H
#define SV_INPUT_SIMD_H

#include <stdint.h>

/* Each returns the first byte that is `a` or `b`. There must be one, with 15 readable bytes
 * after it. */

static inline const char *sv_find_either_portable(const char *at, char a, char b)
{
	while (*at != a && *at != b)
		at++;
	return at;
}

#if defined(__SSE2__) && !defined(SV_PORTABLE)
#include <emmintrin.h>

static inline const char *sv_find_either(const char *at, char a, char b)
{
	for (;; at += 16) {
		const __m128i bytes = _mm_loadu_si128((const void *)at);
		const int found =
			_mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)),
						       _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b))));

		if (found)
			return at + __builtin_ctz((unsigned)found);
	}
}

#elif defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN) && !defined(SV_PORTABLE)
#include <arm_neon.h>

static inline const char *sv_find_either(const char *at, char a, char b)
{
	for (;; at += 16) {
		const uint8x16_t bytes = vld1q_u8((const uint8_t *)at);
		const uint8x16_t equal = vorrq_u8(vceqq_u8(bytes, vdupq_n_u8((uint8_t)a)),
						  vceqq_u8(bytes, vdupq_n_u8((uint8_t)b)));
		/* NEON has no byte mask; narrowing leaves four bits for each byte. */
		const uint64_t found = vget_lane_u64(
			vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(equal), 4)), 0);

		if (found)
			return at + __builtin_ctzll(found) / 4;
	}
}

#else
#define sv_find_either sv_find_either_portable
#endif

#endif
