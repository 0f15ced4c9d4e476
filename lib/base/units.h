/* Times and numbers as people type and read them, in any locale.
 * Text comes back by value, so `sv_duration(t).text` can stand in an argument list. */
#ifndef SV_BASE_UNITS_H
#define SV_BASE_UNITS_H

#include "base/decimal.h"
#include "schedview.h"

struct sv_figure {
	char text[40];
};

/* How points in a trace are written. */
struct sv_clock {
	int64_t origin_ns; /* added to each */
	enum sv_unit unit;
	int decimals;
};

/* For points up to end_ns, fine enough to tell a thousandth of span_ns. */
struct sv_clock sv_clock_for(int64_t origin_ns, int64_t end_ns, int64_t span_ns);

/* A number with ns, us, ms or s; a bare number is in `bare_unit`. */
bool sv_parse_time(const char *text, enum sv_unit bare_unit, int64_t *time_ns,
		   struct sv_error *error);
/* A unit's name, or a time above zero; a bare number is in seconds. */
bool sv_parse_tick(const char *text, struct sv_tick *tick, struct sv_error *error);

const char *sv_unit_name(enum sv_unit unit);
int64_t sv_unit_ns(enum sv_unit unit);
/* The largest unit in which the time is at least 1. */
enum sv_unit sv_unit_for(int64_t time_ns);

/* The least of 1, 2, 5, 10, 20... nanoseconds that is at least that long. */
int64_t sv_round_step(int64_t at_least_ns);
/* The decimals that the time needs to be exact in the unit. */
int sv_decimals_for(int64_t time_ns, enum sv_unit unit);

/* The bare number, rounded to that many decimals, or to the nanosecond if that is fewer. */
struct sv_figure sv_in_unit(int64_t time_ns, enum sv_unit unit, int decimals);
/* The bare number, exact and without trailing zeros. */
struct sv_figure sv_exactly_in_unit(int64_t time_ns, enum sv_unit unit);

/* "12345", as for an id. */
static inline struct sv_figure sv_plain_integer(int64_t value)
{
	return sv_in_unit(value, SV_UNIT_NS, 0);
}

/* Exact, and as an option takes it: "2.505417ms". */
struct sv_figure sv_time_argument(int64_t time_ns);

/* These give "unknown" for an unknown value. */
/* Four digits and a unit: "2.505 ms". */
struct sv_figure sv_duration(int64_t time_ns);
/* Exact, with a unit: "2.505417 ms". */
struct sv_figure sv_exact_duration(int64_t time_ns);
/* A point in a trace: "136.204 ms". */
struct sv_figure sv_instant(int64_t time_ns, struct sv_clock clock);
/* "12,345" */
struct sv_figure sv_count(int64_t count);
/* "21.4%". Only a share of exactly 0 or 1 reads as 0% or 100%. */
struct sv_figure sv_percent(double share);
/* Rounded to that many significant digits, as %g gives it. */
struct sv_figure sv_real(double value, int digits);
/* The fewest digits that read back as the same double. */
struct sv_figure sv_shortest_real(double value);
/* Millijoules or milliwatts, in the multiple that reads best: "197.1 mJ", "2.4 W". */
struct sv_figure sv_from_milli(double value, const char *unit);

/* Whether the text is just what sv_plain_integer() gives for a number, which it then sets. */
bool sv_is_plain_integer(const char *text, int64_t *number);

#endif
