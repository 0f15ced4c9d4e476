/* Decimal text to numbers, exactly and in any locale. The whole text must be the number:
 * an optional sign, digits with an optional point, and an optional exponent. */
#ifndef SV_BASE_DECIMAL_H
#define SV_BASE_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Times lie strictly within this of 0 (146 years), so the sum or difference of two fits. */
#define SV_TIME_LIMIT_NS (INT64_C(1) << 62)

/* The value is the power of ten that turns the unit into nanoseconds. */
enum sv_unit {
	SV_UNIT_NS = 0,
	SV_UNIT_US = 3,
	SV_UNIT_MS = 6,
	SV_UNIT_S = 9,
};

/* The length of one step of a trace's clock: exactly digits x 10^exponent nanoseconds. The digits
 * are from 1 to 10^18 - 1, and do not end in 0, so equal lengths have equal members. */
struct sv_tick {
	uint64_t digits;
	int exponent;
};

static inline struct sv_tick sv_tick_of(enum sv_unit unit)
{
	return (struct sv_tick){ 1, (int)unit };
}

static inline bool sv_tick_is(struct sv_tick tick, enum sv_unit unit)
{
	return tick.digits == 1 && tick.exponent == (int)unit;
}

/* Unlike isdigit(), it needs no table and takes any char. */
static inline bool sv_is_digit(char byte)
{
	return (unsigned char)(byte - '0') < 10;
}

/* Rounds half away from zero. False past SV_TIME_LIMIT_NS. */
bool sv_decimal_to_ns(const char *text, size_t length, enum sv_unit unit, int64_t *time_ns);
/* The same for a number of ticks. Only its first 19 significant digits are multiplied. */
bool sv_decimal_ticks_to_ns(const char *text, size_t length, struct sv_tick tick, int64_t *time_ns);
/* Reads a tick's length, given in `unit`. False unless it is from 10^-9 ns to 146 years.
 * Significant digits after the 18th are dropped. */
bool sv_decimal_to_tick(const char *text, size_t length, enum sv_unit unit, struct sv_tick *tick);
/* Takes any whole value, such as 3, 3.0 or 3e0, except SV_UNKNOWN's. */
bool sv_decimal_to_integer(const char *text, size_t length, int64_t *value);
/* False if the value is not finite. */
bool sv_decimal_to_real(const char *text, size_t length, double *value);

/* The general case of sv_ticks_to_ns(). */
bool sv_scale_ticks(uint64_t count, struct sv_tick tick, int64_t *time_ns);

/* The length of that many ticks, rounded half up. False past SV_TIME_LIMIT_NS. */
static inline bool sv_ticks_to_ns(uint64_t count, struct sv_tick tick, int64_t *time_ns)
{
	if (!sv_tick_is(tick, SV_UNIT_NS) || count >= SV_TIME_LIMIT_NS)
		return sv_scale_ticks(count, tick, time_ns);
	*time_ns = (int64_t)count;
	return true;
}

#endif
