/* Writes rows as aligned text, CSV or a JSON list, without keeping them. */
#ifndef SV_OUTPUT_TABLE_H
#define SV_OUTPUT_TABLE_H

#include "output/value.h"

enum {
	SV_MOST_COLUMNS = 48
};

struct sv_table;

/* Gives each row to sv_table_row(). For text it is called twice: first to measure the columns. */
typedef bool sv_row_source(struct sv_table *table, void *context, struct sv_error *error);

struct sv_table_spec {
	const char *const *columns; /* ends with NULL */
	sv_row_source *rows;
	void *context;
	int64_t origin_ns; /* added to instants */
	/* For text. Without `rounded`, times are exact and all in `unit`. */
	bool rounded;
	enum sv_unit unit;
	bool nested; /* for JSON: no newline after the list */
};

bool sv_table_write(const struct sv_table_spec *spec, enum sv_form form, FILE *out,
		    struct sv_error *error);
/* One value for each column. False once there is no point in going on. */
bool sv_table_row(struct sv_table *table, const struct sv_value *values);

#endif
