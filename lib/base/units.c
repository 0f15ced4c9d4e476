#include "base/units.h"

#include "base/array.h"
#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct sv_figure unknown = { "unknown" };

/* The exponent is at most that of a second. */
static uint64_t power_of_ten(int exponent)
{
	static const uint32_t powers[] = { 1,      10,      100,      1000,      10000,
					   100000, 1000000, 10000000, 100000000, 1000000000 };

	return powers[exponent];
}

static uint64_t magnitude(int64_t value)
{
	return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static struct sv_figure with_suffix(struct sv_figure figure, const char *gap, const char *suffix)
{
	strncat(figure.text, gap, sizeof(figure.text) - 1 - strlen(figure.text));
	strncat(figure.text, suffix, sizeof(figure.text) - 1 - strlen(figure.text));
	return figure;
}

const char *sv_unit_name(enum sv_unit unit)
{
	static const char *const names[] = { "ns", "us", "ms", "s" };

	return names[unit / 3];
}

int64_t sv_unit_ns(enum sv_unit unit)
{
	return (int64_t)power_of_ten((int)unit);
}

enum sv_unit sv_unit_for(int64_t time_ns)
{
	const uint64_t size = magnitude(time_ns);

	return size >= 1000000000 ? SV_UNIT_S
	       : size >= 1000000  ? SV_UNIT_MS
	       : size >= 1000     ? SV_UNIT_US
				  : SV_UNIT_NS;
}

static bool parse_unit(const char *text, enum sv_unit *unit)
{
	if (strcmp(text, "µs") == 0)
		text = "us";
	for (int power = SV_UNIT_NS; power <= SV_UNIT_S; power += 3) {
		if (strcmp(text, sv_unit_name((enum sv_unit)power)) == 0) {
			*unit = (enum sv_unit)power;
			return true;
		}
	}
	return false;
}

/* Finds the length of the number that starts the text, and reads the unit after it, if any. */
static bool split_time(const char *text, size_t *length, enum sv_unit *unit)
{
	*length = strspn(text, "+-0123456789.eE");

	const char *suffix = text + *length + (text[*length] == ' ');

	return !*suffix || parse_unit(suffix, unit);
}

bool sv_parse_tick(const char *text, struct sv_tick *tick, struct sv_error *error)
{
	enum sv_unit unit = SV_UNIT_S;
	size_t length;

	if (parse_unit(text, &unit)) {
		*tick = sv_tick_of(unit);
		return true;
	}
	return (split_time(text, &length, &unit) && sv_decimal_to_tick(text, length, unit, tick)) ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "'%s' is neither a tick's length, such as 10ms or 0.333ns, nor a unit: give s, ms, us or ns",
		       text);
}

bool sv_parse_time(const char *text, enum sv_unit bare_unit, int64_t *time_ns,
		   struct sv_error *error)
{
	enum sv_unit unit = bare_unit;
	size_t length;
	double value;

	if (!split_time(text, &length, &unit) || !sv_decimal_to_real(text, length, &value))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"'%s' is not a time: give a number with ns, us, ms or s, such as 16.7ms",
			text);
	if (!sv_decimal_to_ns(text, length, unit, time_ns))
		return sv_fail(error, SV_ERROR_ARGUMENT, "'%s' is too large: times reach 146 years",
			       text);
	return true;
}

int64_t sv_round_step(int64_t at_least_ns)
{
	int64_t decade = 1;

	while (decade <= (at_least_ns - 1) / 5 && decade <= INT64_MAX / 50)
		decade *= 10;
	return decade >= at_least_ns ? decade : 2 * decade >= at_least_ns ? 2 * decade : 5 * decade;
}

int sv_decimals_for(int64_t time_ns, enum sv_unit unit)
{
	int decimals = (int)unit;

	for (; decimals > 0 && time_ns % 10 == 0; decimals--)
		time_ns /= 10;
	return decimals;
}

/* A time as a count of its last decimal place. */
struct fixed_point {
	uint64_t count;
	int decimals;
	bool negative;
};

static inline struct fixed_point round_in_unit(int64_t time_ns, enum sv_unit unit, int decimals)
{
	const int shown = (int)sv_clamp(decimals, 0, unit);
	const uint64_t step = power_of_ten((int)unit - shown),
		       count = step > 1 ? (magnitude(time_ns) + step / 2) / step
					: magnitude(time_ns);

	return (struct fixed_point){ count, shown, time_ns < 0 && count };
}

static inline struct fixed_point without_trailing_zeros(struct fixed_point number)
{
	for (; number.decimals && number.count % 10 == 0; number.decimals--)
		number.count /= 10;
	return number;
}

/* Reports print millions of these, and snprintf() would be most of their cost. */
static inline struct sv_figure write_number(struct fixed_point number, const char *gap,
					    const char *unit)
{
	struct sv_figure figure;
	/* The digits are written backwards from the middle, so that a whole figure can be copied.
	 */
	char room[2 * sizeof(figure.text)] = "";
	char *start = room + sizeof(figure.text), *end = start;

	for (int place = 0; place < number.decimals; place++, number.count /= 10)
		*--start = (char)('0' + number.count % 10);
	if (number.decimals)
		*--start = '.';
	do
		*--start = (char)('0' + number.count % 10);
	while (number.count /= 10);
	if (number.negative)
		*--start = '-';
	while (*gap)
		*end++ = *gap++;
	while (*unit)
		*end++ = *unit++;
	memcpy(figure.text, start, sizeof(figure.text));
	return figure;
}

struct sv_figure sv_in_unit(int64_t time_ns, enum sv_unit unit, int decimals)
{
	return write_number(round_in_unit(time_ns, unit, decimals), "", "");
}

static struct fixed_point exactly(int64_t time_ns, enum sv_unit unit)
{
	return without_trailing_zeros(round_in_unit(time_ns, unit, (int)unit));
}

struct sv_figure sv_exactly_in_unit(int64_t time_ns, enum sv_unit unit)
{
	return write_number(exactly(time_ns, unit), "", "");
}

struct sv_figure sv_time_argument(int64_t time_ns)
{
	const enum sv_unit unit = sv_unit_for(time_ns);

	return write_number(exactly(time_ns, unit), "", time_ns ? sv_unit_name(unit) : "");
}

struct sv_figure sv_duration(int64_t time_ns)
{
	if (time_ns == SV_UNKNOWN)
		return unknown;
	if (time_ns == 0)
		return (struct sv_figure){ "0" };

	const enum sv_unit unit = sv_unit_for(time_ns);
	const uint64_t size = magnitude(time_ns), one = power_of_ten((int)unit);
	const int decimals = size < 10 * one ? 3 : size < 100 * one ? 2 : 1;

	return write_number(without_trailing_zeros(round_in_unit(time_ns, unit, decimals)), " ",
			    sv_unit_name(unit));
}

struct sv_figure sv_exact_duration(int64_t time_ns)
{
	const enum sv_unit unit = sv_unit_for(time_ns);

	if (time_ns == SV_UNKNOWN || time_ns == 0)
		return sv_duration(time_ns);
	return write_number(exactly(time_ns, unit), " ", sv_unit_name(unit));
}

struct sv_clock sv_clock_for(int64_t origin_ns, int64_t end_ns, int64_t span_ns)
{
	struct sv_clock clock = { origin_ns, sv_unit_for(origin_ns + end_ns), 3 };

	while (clock.decimals < (int)clock.unit &&
	       power_of_ten((int)clock.unit - clock.decimals) > magnitude(span_ns) / 1000)
		clock.decimals++;
	return clock;
}

struct sv_figure sv_instant(int64_t time_ns, struct sv_clock clock)
{
	if (time_ns == SV_UNKNOWN)
		return unknown;
	return write_number(round_in_unit(clock.origin_ns + time_ns, clock.unit, clock.decimals),
			    " ", sv_unit_name(clock.unit));
}

struct sv_figure sv_count(int64_t count)
{
	if (count == SV_UNKNOWN)
		return unknown;

	const struct sv_figure plain = sv_plain_integer(count);
	struct sv_figure grouped = { "" };
	char *to = grouped.text;

	for (size_t length = strlen(plain.text), i = 0; i < length; i++) {
		if (i > (size_t)(count < 0) && (length - i) % 3 == 0)
			*to++ = ',';
		*to++ = plain.text[i];
	}
	return grouped;
}

struct sv_figure sv_percent(double share)
{
	if (isnan(share))
		return unknown;
	if (share > 0 && share < 0.0005)
		return (struct sv_figure){ "<0.1%" };
	if (share < 1 && share >= 0.9995)
		return (struct sv_figure){ ">99.9%" };
	if (share > 1 && share < 1.001)
		return (struct sv_figure){ ">100%" };
	if (share <= 0 || share >= 1)
		return with_suffix(sv_real(100 * share, 4), "", "%");
	/* Rounded once, to tenths of a percent. */
	return with_suffix(sv_in_unit(100 * llround(1000 * share), SV_UNIT_US, 1), "", "%");
}

struct sv_figure sv_real(double value, int digits)
{
	struct sv_figure figure;
	char local[sizeof(figure.text)];
	size_t length = 0;

	if (!isfinite(value))
		return unknown;
	snprintf(local, sizeof(local), "%.*g", digits, value);
	/* Whatever else the caller's locale wrote is its decimal point. */
	for (const char *at = local; *at; at++) {
		if (strchr("0123456789+-e", *at))
			figure.text[length++] = *at;
		else if (length && figure.text[length - 1] != '.')
			figure.text[length++] = '.';
	}
	figure.text[length] = '\0';
	return figure;
}

struct sv_figure sv_shortest_real(double value)
{
	for (int digits = 15; digits < 17; digits++) {
		const struct sv_figure figure = sv_real(value, digits);
		double back;

		if (sv_decimal_to_real(figure.text, strlen(figure.text), &back) && back == value)
			return figure;
	}
	return sv_real(value, 17);
}

struct sv_figure sv_from_milli(double value, const char *unit)
{
	static const char *const prefixes[] = { " m", " ", " k", " M" };
	size_t prefix = 0;

	if (!isfinite(value))
		return unknown;
	for (; fabs(value) >= 1000 && prefix + 1 < SV_COUNT(prefixes); prefix++)
		value /= 1000;
	return with_suffix(sv_real(value, 4), prefixes[prefix], unit);
}

bool sv_is_plain_integer(const char *text, int64_t *number)
{
	return sv_decimal_to_integer(text, strlen(text), number) &&
	       strcmp(sv_plain_integer(*number).text, text) == 0;
}
