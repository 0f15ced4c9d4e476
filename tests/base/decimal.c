/* Decimal text to numbers, against digit-by-digit arithmetic and against jansson. */
#include "tests/support/unit.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

static int64_t nanoseconds(const char *text, enum sv_unit unit)
{
	int64_t value;

	return sv_decimal_to_ns(text, strlen(text), unit, &value) ? value : SV_UNKNOWN;
}

static int64_t integer(const char *text)
{
	int64_t value;

	return sv_decimal_to_integer(text, strlen(text), &value) ? value : SV_UNKNOWN;
}

static double real(const char *text)
{
	double value;

	return sv_decimal_to_real(text, strlen(text), &value) ? value : NAN;
}

struct number {
	char digits[48];
	int point; /* how many digits precede it, once the exponent has moved it */
	bool negative;
	char text[64];
};

static struct number random_number(struct random *random, int most_digits)
{
	static const char *const alphabets[] = { "0123456789", "0", "09", "9", "049", "0005" };
	const char *const alphabet = RANDOM_PICK(random, alphabets);
	const int count = (int)random_between(random, 1, most_digits);
	const int whole = (int)random_between(random, 1, count);
	const int exponent = random_chance(random, 0.5) ? (int)random_between(random, -30, 15) : 0;
	struct number number = { .point = whole + exponent,
				 .negative = random_chance(random, 0.3) };

	for (int i = 0; i < count; i++)
		number.digits[i] = alphabet[random_below(random, strlen(alphabet))];
	number.digits[0] = (char)('0' + random_between(random, whole > 1, 9));

	const int length = sprintf(number.text, "%s%.*s%s%s", number.negative ? "-" : "", whole,
				   number.digits, whole < count ? "." : "", number.digits + whole);

	if (exponent)
		sprintf(number.text + length, random_chance(random, 0.5) ? "e%d" : "E%+03d",
			exponent);
	return number;
}

static int digit_at(const struct number *number, int place)
{
	return place >= 0 && place < (int)strlen(number->digits) ? number->digits[place] - '0' : 0;
}

/* Moves the point, reads what is left of it, and rounds on the next digit. */
static int64_t reference(const struct number *number, int scale, int64_t largest)
{
	const int point = number->point + scale;
	int64_t size = 0;

	for (int place = 0; place < point; place++)
		if (__builtin_mul_overflow(size, 10, &size) ||
		    __builtin_add_overflow(size, digit_at(number, place), &size))
			return SV_UNKNOWN;
	if (size > largest - (digit_at(number, point) >= 5))
		return SV_UNKNOWN;
	size += digit_at(number, point) >= 5;
	return number->negative ? -size : size;
}

TEST(times_and_integers_match_the_reference)
{
	static const enum sv_unit units[] = { SV_UNIT_NS, SV_UNIT_US, SV_UNIT_MS, SV_UNIT_S };
	struct random random = { 1 };

	for (int i = 0; i < 100000; i++) {
		const struct number number = random_number(&random, 30);
		const enum sv_unit unit = RANDOM_PICK(&random, units);
		bool whole = true;

		for (int place = number.point; number.digits[sv_clamp(place, 0, 47)]; place++)
			whole &= digit_at(&number, place) == 0;
		if (nanoseconds(number.text, unit) !=
		    reference(&number, (int)unit, SV_TIME_LIMIT_NS - 1))
			FAIL("%s times 10^%d", number.text, unit);
		if (integer(number.text) != (whole ? reference(&number, 0, INT64_MAX) : SV_UNKNOWN))
			FAIL("%s as an integer", number.text);
	}
}

TEST(reals_and_times_match_jansson)
{
	struct random random = { 2 };

	for (int i = 0; i < 50000; i++) {
		const struct number number = random_number(&random, 19);
		json_t *value =
			json_loads(number.text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
		const double expected = json_real_value(value);
		const int64_t time_ns = nanoseconds(number.text, SV_UNIT_S);

		assert_non_null(value);
		if (real(number.text) != expected)
			FAIL("%s as a real", number.text);
		if (fabs(expected) < 1e4 && fabs((double)time_ns - expected * 1e9) > 0.51)
			FAIL("%s as a time", number.text);
		json_decref(value);
	}
}

TEST(half_rounds_away_from_zero)
{
	assert_equal(nanoseconds("0.0000000005", SV_UNIT_S), 1);
	assert_equal(nanoseconds("-0.0000000005", SV_UNIT_S), -1);
	assert_equal(nanoseconds("2.5", SV_UNIT_NS), 3);
	assert_equal(nanoseconds("0.00000000049999999999999999999999", SV_UNIT_S), 0);
	assert_equal(nanoseconds("1695835535.123456789", SV_UNIT_S), 1695835535123456789);
	assert_equal(nanoseconds("1695835535.1234567895", SV_UNIT_S), 1695835535123456790);
	assert_equal(nanoseconds("8.7e-05", SV_UNIT_S), 87000);
}

TEST(limits_are_exact)
{
	assert_equal(nanoseconds("4611686018.427387903", SV_UNIT_S), SV_TIME_LIMIT_NS - 1);
	assert_equal(nanoseconds("-4611686018.4273879034", SV_UNIT_S), 1 - SV_TIME_LIMIT_NS);
	assert_equal(nanoseconds("4611686018.4273879035", SV_UNIT_S), SV_UNKNOWN);
	assert_equal(nanoseconds("18446744073709551617", SV_UNIT_NS), SV_UNKNOWN);
	assert_equal(nanoseconds("1e99999999999999999999", SV_UNIT_S), SV_UNKNOWN);
	assert_equal(nanoseconds("0e99999999999999999999", SV_UNIT_S), 0);
	assert_equal(nanoseconds("1e-99999999999999999999", SV_UNIT_S), 0);
	assert_equal(integer("9223372036854775807"), INT64_MAX);
	assert_equal(integer("-9223372036854775807.000"), -INT64_MAX);
	assert_equal(integer("9223372036854775809"), SV_UNKNOWN);
	assert_false(sv_decimal_to_integer("-9223372036854775808", 20, &(int64_t){ 0 }));
	assert_true(isnan(real("1e309")));
	assert_true(real("4.9e-324") > 0);
}

TEST(the_whole_text_must_be_a_number)
{
	static const char *const bad[] = { "",   "-",  ".",   "-.",  "e5",  "1e",   "1e+", "1.2.3",
					   " 1", "1 ", "0x1", "nan", "--1", "1e1.", "1,5" };
	int64_t value;

	for (size_t i = 0; i < SV_COUNT(bad); i++)
		if (nanoseconds(bad[i], SV_UNIT_S) != SV_UNKNOWN || integer(bad[i]) != SV_UNKNOWN ||
		    !isnan(real(bad[i])))
			FAIL("took '%s'", bad[i]);
	assert_equal(nanoseconds("+.5", SV_UNIT_US), 500);
	assert_equal(integer("007."), 7);
	assert_true(sv_decimal_to_integer("123", 2, &value));
	assert_equal(value, 12);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_and_integers_match_the_reference),
		cmocka_unit_test(reals_and_times_match_jansson),
		cmocka_unit_test(half_rounds_away_from_zero),
		cmocka_unit_test(limits_are_exact),
		cmocka_unit_test(the_whole_text_must_be_a_number),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
