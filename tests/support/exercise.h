/* Does with a trace what a user could: a report, an export, or keys in the viewer. Whatever the
 * trace holds, an outcome that breaks a rule of the program aborts, saying which. */
#ifndef TESTS_EXERCISE_H
#define TESTS_EXERCISE_H

#include "tables/value.h"
#include "tests/support/support.h"

struct setting {
	enum sv_option option;
	const char *text; /* NULL ends a list */
};

enum stage {
	STAGE_BEGUN,
	STAGE_LOADED, /* the viewer has drawn its first frame, or a report is about to be written */
	STAGE_OVER,   /* all is freed, and nothing is checked yet */
};

struct subject {
	struct path path;
	struct setting settings[8];
	const char *theme;               /* may be NULL */
	void (*watch)(enum stage stage); /* likewise */
};

enum use_kind {
	USE_SUMMARY,
	USE_STORED_SUMMARY, /* from a trace that is kept as the viewer keeps it */
	USE_TABLE,
	USE_LISTING,
	USE_EXPLAIN,
	USE_QUERY,
	USE_PRINT,
	USE_EXPORT,
	USE_RECORDS, /* the library's reader */
	USE_DIFF,    /* with itself */
	USE_VIEWER,
	USE_DIFF_VIEWER,
};

struct use {
	enum use_kind kind;
	enum sv_form form;
	/* The name of a table or an export, a query, or a job to explain. For the viewer, lines:
	 * key names with spaces between, or ':' and a command. */
	const char *detail;
	int columns, rows; /* 0 for 80 by 24 */
};

/* Between them these reach every report and view; NULL past the last. */
const struct use *use_at(size_t index);
size_t use_count(void);

struct outcome {
	bool ok;
	struct sv_totals totals; /* of a report; its `format` is gone */
	struct sv_error error;   /* unless it is sound */
	const char *text;        /* the report, or every frame; it lasts until the next call */
};

/* NULL if a setting is refused. */
struct sv_options *options_for(const struct subject *subject, struct sv_error *error);
/* Call screen_prepare() first. */
struct outcome exercise(const struct subject *subject, const struct use *use);
/* The JSON summary, which must be the same whether the trace is streamed or stored. */
struct outcome summarise_both_ways(const struct subject *subject);

#endif
