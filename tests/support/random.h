/* Seeded random numbers (SplitMix64), the same on every machine. The seed is the first state. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct random {
	uint64_t state;
};

static inline uint64_t random_next(struct random *random)
{
	uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);

	bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
	return bits ^ bits >> 31;
}

/* From 0 to count - 1. */
static inline uint32_t random_below(struct random *random, size_t count)
{
	assert(count > 0);
	return (uint32_t)(random_next(random) % count);
}

/* Both ends are included. */
static inline int64_t random_between(struct random *random, int64_t lowest, int64_t highest)
{
	return lowest + (int64_t)(random_next(random) % ((uint64_t)(highest - lowest) + 1));
}

static inline bool random_chance(struct random *random, double share)
{
	return (double)(random_next(random) >> 11) < share * 0x1p53;
}

#define RANDOM_PICK(random, fixed) ((fixed)[random_below(random, sizeof(fixed) / sizeof(*(fixed)))])

#endif
