#include "sql/aggregates.h"

#include "base/array.h"

#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

/* The values of a group or a window that are not NULL. */
struct sample {
	SV_ARRAY(double) values;
	size_t sorted; /* how many of the first are in order */
	double percent;
};

struct aggregate {
	const char *name;
	int arguments;
	double (*compute)(struct sample *sample); /* of at least one value; NAN is NULL */
};

static int compare_reals(const void *left, const void *right)
{
	const double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

/* A window's frame gains one value at a time. */
static void sort_sample(struct sample *sample)
{
	double *const values = sample->values.items;

	if (sample->sorted + 1 == sample->values.count) {
		const double added = values[sample->sorted];
		size_t at = sample->sorted;

		for (; at && values[at - 1] > added; at--)
			values[at] = values[at - 1];
		values[at] = added;
	} else if (sample->sorted < sample->values.count) {
		SV_SORT(sample->values, compare_reals);
	}
	sample->sorted = sample->values.count;
}

/* It interpolates at rank p(n-1), as the summary's percentiles do. */
static double percentile(struct sample *sample)
{
	const double rank = sample->percent * (double)(sample->values.count - 1) / 100;
	const double *below = &sample->values.items[(size_t)rank];

	sort_sample(sample);
	return rank == floor(rank) ? *below : *below + (rank - floor(rank)) * (below[1] - *below);
}

static double squared_deviations(const struct sample *sample)
{
	long double mean = 0, squares = 0;

	for (size_t i = 0; i < sample->values.count; i++)
		mean += sample->values.items[i];
	mean /= (long double)sample->values.count;
	for (size_t i = 0; i < sample->values.count; i++)
		squares += (sample->values.items[i] - mean) * (sample->values.items[i] - mean);
	return (double)squares;
}

/* It is the population's, as in the summary. */
static double stddev(struct sample *sample)
{
	return sqrt(squared_deviations(sample) / (double)sample->values.count);
}

/* The share of Student's distribution that lies within sqrt(freedom) * tan(angle) of 0. */
static double share_within(double angle, size_t freedom)
{
	const double cosine = cos(angle);
	double term = freedom % 2 ? cosine : 1, sum = 0;

	for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}
	return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

/* The t that leaves 2.5% in each tail. */
static double critical_t(size_t freedom)
{
	const double z = 1.959963984540054, n = (double)freedom;
	double low = 0, high = M_PI_2;

	/* The expansion about the normal distribution is by then good to eight digits. */
	if (freedom > 1000)
		return z + (pow(z, 3) + z) / (4 * n) +
		       (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * n * n);
	for (int i = 0; i < 52; i++) {
		const double middle = (low + high) / 2;

		*(share_within(middle, freedom) < 0.95 ? &low : &high) = middle;
	}
	return sqrt(n) * tan(low);
}

static double ci95(struct sample *sample)
{
	const size_t count = sample->values.count;

	return count < 2 ? NAN
			 : critical_t(count - 1) * sqrt(squared_deviations(sample) /
							(double)(count - 1) / (double)count);
}

static const struct aggregate aggregates[] = {
	{ "median", 1, percentile },
	{ "percentile", 2, percentile },
	{ "stddev", 1, stddev },
	{ "ci95", 1, ci95 },
};

static bool is_number(sqlite3_value *value)
{
	const int type = sqlite3_value_numeric_type(value);

	return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static void refuse(sqlite3_context *context, const char *what)
{
	const struct aggregate *aggregate = sqlite3_user_data(context);
	char message[128];

	sqlite3_snprintf(sizeof(message), message, "%s() takes %s", aggregate->name, what);
	sqlite3_result_error(context, message, -1);
}

static void add_value(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	struct sample *sample = sqlite3_aggregate_context(context, sizeof(*sample));
	const double percent = count == 1                ? 50
			       : is_number(arguments[1]) ? sqlite3_value_double(arguments[1])
							 : -1;

	if (percent < 0 || percent > 100 ||
	    (sample && sample->values.count && percent != sample->percent))
		refuse(context, "a percentage from 0 to 100, the same for every row");
	else if (sqlite3_value_type(arguments[0]) == SQLITE_NULL)
		return;
	else if (!is_number(arguments[0]))
		refuse(context, "numbers, and was given text");
	else if (!sample || !SV_APPEND(sample->values, sqlite3_value_double(arguments[0])))
		sqlite3_result_error_nomem(context);
	else
		sample->percent = percent;
}

static void remove_value(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	struct sample *sample = sqlite3_aggregate_context(context, 0);

	(void)count;
	for (size_t i = 0; sample && is_number(arguments[0]) && i < sample->values.count; i++) {
		if (sample->values.items[i] == sqlite3_value_double(arguments[0])) {
			memmove(&sample->values.items[i], &sample->values.items[i + 1],
				(--sample->values.count - i) * sizeof(double));
			sample->sorted -= i < sample->sorted;
			return;
		}
	}
}

static void give_result(sqlite3_context *context)
{
	const struct aggregate *aggregate = sqlite3_user_data(context);
	struct sample *sample = sqlite3_aggregate_context(context, 0);

	sqlite3_result_double(context,
			      sample && sample->values.count ? aggregate->compute(sample) : NAN);
}

static void finish(sqlite3_context *context)
{
	struct sample *sample = sqlite3_aggregate_context(context, 0);

	give_result(context);
	if (sample)
		free(sample->values.items);
}

int sv_add_aggregates(sqlite3 *database)
{
	int code = SQLITE_OK;

	for (size_t i = 0; code == SQLITE_OK && i < SV_COUNT(aggregates); i++)
		code = sqlite3_create_window_function(
			database, aggregates[i].name, aggregates[i].arguments,
			SQLITE_UTF8 | SQLITE_DETERMINISTIC, (void *)&aggregates[i], add_value,
			finish, give_result, remove_value, NULL);
	return code;
}

const char *sv_aggregate_name(size_t index)
{
	return index < SV_COUNT(aggregates) ? aggregates[index].name : NULL;
}
