#include "base/decimal.h"

#include "base/array.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	MOST_DIGITS = 19,
	LARGEST_EXPONENT = 100000000,
	SHORTEST_TICK_EXPONENT = -9,
};

/* digits x 10^exponent, and what was known of the digits that did not fit. */
struct decimal {
	uint64_t digits;
	int64_t exponent;
	bool negative, dropped, dropped_half, dropped_nonzero;
};

static const uint64_t powers_of_ten[MOST_DIGITS + 1] = {
	1U,
	10U,
	100U,
	1000U,
	10000U,
	100000U,
	1000000U,
	10000000U,
	100000000U,
	1000000000U,
	10000000000U,
	100000000000U,
	1000000000000U,
	10000000000000U,
	100000000000000U,
	1000000000000000U,
	10000000000000000U,
	100000000000000000U,
	1000000000000000000U,
	10000000000000000000U,
};

static unsigned digit_at(const char *text)
{
	return (unsigned)(unsigned char)*text - '0';
}

/* Reads eight digits at once, by joining neighbours three times; or fails. */
static inline bool take_eight(const char *at, uint64_t *value)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	word = le64toh(word) ^ UINT64_C(0x3030303030303030);
	if ((word | (word + UINT64_C(0x0606060606060606))) & UINT64_C(0xf0f0f0f0f0f0f0f0))
		return false;
	word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
	word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
	*value = (word * 10000 + (word >> 32)) & UINT32_MAX;
	return true;
}

static inline const char *take_digits(const char *at, const char *end, int64_t place,
				      struct decimal *number)
{
	const char *const start = at;
	uint64_t digits = number->digits, eight;

	for (; end - at >= 8 && digits < powers_of_ten[MOST_DIGITS - 8] && take_eight(at, &eight);
	     at += 8)
		digits = digits * powers_of_ten[8] + eight;
	for (; at < end && digit_at(at) < 10 && digits < powers_of_ten[MOST_DIGITS - 1]; at++)
		digits = digits * 10 + digit_at(at);
	number->digits = digits;
	number->exponent += place * (at - start);
	for (; at < end && digit_at(at) < 10; at++) {
		if (!number->dropped)
			number->dropped_half = digit_at(at) >= 5;
		number->dropped = true;
		number->dropped_nonzero |= digit_at(at) != 0;
		number->exponent += place + 1;
	}
	return at;
}

static bool take_exponent(const char *at, const char *end, int64_t *exponent)
{
	int64_t value = 0;

	if (*at != 'e' && *at != 'E')
		return false;

	const bool negative = ++at < end && *at == '-';

	at += at < end && (*at == '-' || *at == '+');
	if (at == end)
		return false;
	for (; at < end; at++) {
		if (digit_at(at) >= 10)
			return false;
		if (value < LARGEST_EXPONENT)
			value = value * 10 + digit_at(at);
	}
	*exponent += negative ? -value : value;
	return true;
}

static __attribute__((noinline)) bool parse_any(const char *text, size_t length,
						struct decimal *number)
{
	const char *const end = text + length;

	*number = (struct decimal){ .negative = length && *text == '-' };
	text += length && (*text == '-' || *text == '+');

	const char *at = take_digits(text, end, 0, number);
	const bool point = at < end && *at == '.';

	if (point)
		at = take_digits(at + 1, end, -1, number);
	return at - text > point && (at == end || take_exponent(at, end, &number->exponent));
}

static inline const char *add_digits(const char *at, const char *end, uint64_t *digits)
{
	uint64_t eight;

	if (end - at >= 8 && take_eight(at, &eight)) {
		*digits = *digits * powers_of_ten[8] + eight;
		at += 8;
	}
	for (; at < end && digit_at(at) < 10; at++)
		*digits = *digits * 10 + digit_at(at);
	return at;
}

/* Most numbers are digits and perhaps a point, and are too short to overflow. */
SV_ALWAYS_INLINE bool parse(const char *text, size_t length, struct decimal *number)
{
	const char *const end = text + length;
	uint64_t digits = 0;
	const char *const point = add_digits(text, end, &digits);

	if (length > MOST_DIGITS || point == text ||
	    (point < end && (*point != '.' || add_digits(point + 1, end, &digits) < end)))
		return parse_any(text, length, number);
	*number = (struct decimal){ digits, point < end ? point + 1 - end : 0, .negative = false };
	return true;
}

/* The number times 10^scale, rounded, if that is below the limit. */
static inline bool round_scaled(const struct decimal *number, int scale, uint64_t limit,
				int64_t *value)
{
	const int64_t exponent = number->exponent + scale;
	uint64_t size;

	if (number->digits == 0 || exponent < -MOST_DIGITS) {
		size = 0;
	} else if (exponent < 0) {
		const uint64_t divisor = powers_of_ten[-exponent];

		size = number->digits / divisor + (number->digits % divisor >= divisor / 2);
	} else if (exponent == 0) {
		size = number->digits + number->dropped_half;
	} else if (exponent > MOST_DIGITS ||
		   __builtin_mul_overflow(number->digits, powers_of_ten[exponent], &size)) {
		return false;
	}
	if (size >= limit)
		return false;
	*value = number->negative ? -(int64_t)size : (int64_t)size;
	return true;
}

/* Long multiplication by a factor below 10^18, which drops the product's last digits until the
 * rest fit. It needs no 128-bit type, which 32-bit boards lack. */
static void multiply(struct decimal *number, uint64_t factor)
{
	uint64_t rest = number->digits, carry = 0;

	while (__builtin_mul_overflow(rest, factor, &number->digits) ||
	       __builtin_add_overflow(number->digits, carry, &number->digits) ||
	       number->digits >= powers_of_ten[MOST_DIGITS]) {
		carry += rest % 10 * factor;
		number->dropped_half = carry % 10 >= 5;
		carry /= 10;
		rest /= 10;
		number->exponent++;
	}
}

bool sv_scale_ticks(uint64_t count, struct sv_tick tick, int64_t *time_ns)
{
	struct decimal number = { .digits = count };

	multiply(&number, tick.digits);
	return round_scaled(&number, tick.exponent, SV_TIME_LIMIT_NS, time_ns);
}

bool sv_decimal_ticks_to_ns(const char *text, size_t length, struct sv_tick tick, int64_t *time_ns)
{
	struct decimal number;

	if (!parse(text, length, &number))
		return false;
	if (tick.digits != 1)
		multiply(&number, tick.digits);
	return round_scaled(&number, tick.exponent, SV_TIME_LIMIT_NS, time_ns);
}

bool sv_decimal_to_ns(const char *text, size_t length, enum sv_unit unit, int64_t *time_ns)
{
	return sv_decimal_ticks_to_ns(text, length, sv_tick_of(unit), time_ns);
}

bool sv_decimal_to_tick(const char *text, size_t length, enum sv_unit unit, struct sv_tick *tick)
{
	struct decimal number;
	int64_t length_ns;
	int places = 0;

	if (!parse(text, length, &number) || number.negative || !number.digits ||
	    !round_scaled(&number, (int)unit, SV_TIME_LIMIT_NS, &length_ns))
		return false;
	for (; number.digits % 10 == 0 || number.digits >= powers_of_ten[MOST_DIGITS - 1];
	     number.digits /= 10)
		number.exponent++;
	while (number.digits >= powers_of_ten[places])
		places++;
	number.exponent += unit;
	if (number.exponent + places <= SHORTEST_TICK_EXPONENT)
		return false;
	*tick = (struct sv_tick){ number.digits, (int)number.exponent };
	return true;
}

bool sv_decimal_to_integer(const char *text, size_t length, int64_t *value)
{
	struct decimal number;

	if (!parse(text, length, &number) || number.dropped_nonzero)
		return false;
	if (number.digits && number.exponent < 0 &&
	    (number.exponent < -MOST_DIGITS || number.digits % powers_of_ten[-number.exponent]))
		return false;
	return round_scaled(&number, 0, UINT64_C(1) << 63, value);
}

bool sv_decimal_to_real(const char *text, size_t length, double *value)
{
	struct decimal number;
	double size;

	if (!parse(text, length, &number))
		return false;
	if (number.digits < UINT64_C(1) << 53 && number.exponent <= 0 &&
	    number.exponent >= -MOST_DIGITS) {
		/* Both are exact as doubles, so the quotient is correctly rounded. */
		size = (double)number.digits / (double)powers_of_ten[-number.exponent];
	} else {
		/* Without a decimal point, strtod reads the same in every locale. */
		char plain[48];

		snprintf(plain, sizeof(plain), "%" PRIu64 "e%" PRId64, number.digits,
			 number.exponent);
		size = strtod(plain, NULL);
	}
	*value = number.negative ? -size : size;
	return isfinite(size);
}
