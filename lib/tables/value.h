/* One cell of a table. Its kind gives its type and unit, and so how each form writes it. */
#ifndef SV_TABLES_VALUE_H
#define SV_TABLES_VALUE_H

#include "base/text.h"
#include "base/units.h"

#include <stdio.h>

enum sv_form {
	SV_FORM_TEXT,
	SV_FORM_CSV,
	SV_FORM_JSON,
};

enum sv_value_kind {
	SV_VALUE_NOTHING, /* does not apply, rather than unknown */
	/* In `integer`, which may be SV_UNKNOWN: */
	SV_VALUE_ID,
	SV_VALUE_COUNT,
	SV_VALUE_FLAG,     /* 1 or 0 */
	SV_VALUE_TRUTH,    /* true or false */
	SV_VALUE_DURATION, /* nanoseconds, written as seconds */
	SV_VALUE_INSTANT,  /* likewise, but --absolute moves it */
	/* In `real`, which may be NAN: */
	SV_VALUE_REAL,
	SV_VALUE_EXACT_REAL, /* with every digit that it needs */
	SV_VALUE_SHARE,
	SV_VALUE_ENERGY,
	SV_VALUE_POWER,
	/* In `text`, which may be NULL: */
	SV_VALUE_STRING,
	SV_VALUE_JSON,
	SV_VALUE_FIGURE, /* a number that is already worded, for text */
};

struct sv_value {
	enum sv_value_kind kind;
	union {
		int64_t integer;
		double real;
		const char *text;
	};
};

#define SV_NOTHING ((struct sv_value){ SV_VALUE_NOTHING, .integer = SV_UNKNOWN })
#define SV_INTEGER(kind_name, value) ((struct sv_value){ SV_VALUE_##kind_name, .integer = (value) })
#define SV_REAL(kind_name, value) ((struct sv_value){ SV_VALUE_##kind_name, .real = (value) })
#define SV_STRING(value) ((struct sv_value){ SV_VALUE_STRING, .text = (value) })
#define SV_FIGURE(value) ((struct sv_value){ SV_VALUE_FIGURE, .text = (value) })

bool sv_value_is_known(struct sv_value value);

/* Moves an instant to the clock on which the trace starts at `origin_ns`. Other values stay. */
static inline struct sv_value sv_from_origin(struct sv_value value, int64_t origin_ns)
{
	if (value.kind == SV_VALUE_INSTANT && value.integer != SV_UNKNOWN)
		value.integer += origin_ns;
	return value;
}

/* Adds it exactly, as a CSV cell or a JSON value. */
void sv_value_add(struct sv_text *text, struct sv_value value, enum sv_form form);
/* Rounded and with its unit. A long string is cut. */
struct sv_figure sv_value_readable(struct sv_value value);

static inline bool sv_is_time(enum sv_value_kind kind)
{
	return kind == SV_VALUE_DURATION || kind == SV_VALUE_INSTANT;
}

#endif
