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

/* Unlike isdigit(), it needs no table and takes any char. */
static inline bool sv_is_digit(char byte)
{
	return (unsigned char)(byte - '0') < 10;
}

/* Rounds half away from zero. False past SV_TIME_LIMIT_NS. */
bool sv_decimal_to_ns(const char *text, size_t length, enum sv_unit unit, int64_t *time_ns);
/* Takes any whole value, such as 3, 3.0 or 3e0, except SV_UNKNOWN's. */
bool sv_decimal_to_integer(const char *text, size_t length, int64_t *value);
/* False if the value is not finite. */
bool sv_decimal_to_real(const char *text, size_t length, double *value);

#endif
