/* The monotonic clock. */
#ifndef SV_BASE_CLOCK_H
#define SV_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t sv_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline int64_t sv_now_ms(void)
{
	return sv_now_ns() / 1000000;
}

#endif
