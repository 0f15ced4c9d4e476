/* The options. Parsing, --help, the manual page and the completions all come from this table. */
#ifndef SCHEDVIEW_OPTION_TABLE_H
#define SCHEDVIEW_OPTION_TABLE_H

#include "tables/cursor.h"

#include <stdio.h>

enum option_id {
	/* Ids below this are enum sv_option, and go to the library. */
	OPTION_SUMMARY = 100,
	OPTION_ENERGY,
	OPTION_RESPONSE_TIMES,
	OPTION_DEADLINE_MISSES,
	OPTION_TABLE,
	OPTION_EXPLAIN,
	OPTION_QUERY,
	OPTION_PLOT,
	OPTION_PRINT,
	OPTION_WIDTH,
	OPTION_EXPORT,
	OPTION_FORMAT,
	OPTION_ORDER,
	OPTION_OUTPUT,
	OPTION_FORCE,
	OPTION_FAIL_ON_MISS,
	OPTION_DIFF,
	OPTION_FOLLOW,
	OPTION_KEEP,
	OPTION_DIRECTORY,
	OPTION_RECURSIVE,
	OPTION_BATCH,
	OPTION_JOBS,
	OPTION_THEME,
	OPTION_ASCII,
	OPTION_COLOR,
	OPTION_NO_MOUSE,
	OPTION_COMMAND,
	OPTION_RECORD,
	OPTION_DURATION,
	OPTION_RECORD_EVENT,
	OPTION_BUFFER,
	OPTION_AVOID_CPU,
	OPTION_LIST_KEYS,
	OPTION_HELP,
	OPTION_VERSION,
	OPTION_HEADING,
};

enum {
	MOST_OPTIONS = 80
};

/* What can use an option. A command is one of the reports, and any number of the rest. */
enum use {
	/* A table or an export says itself which of these it obeys. */
	USE_WINDOW = SV_SELECTS_WINDOW,
	USE_TASKS = SV_SELECTS_TASKS,
	USE_CPUS = SV_SELECTS_CPUS,
	USE_TYPES = SV_SELECTS_TYPES,
	USE_DURATIONS = SV_SELECTS_DURATIONS,

	USE_VIEWER = 1 << 5,
	USE_PRINT = 1 << 6,
	USE_SUMMARY = 1 << 7,
	USE_BATCH = 1 << 8,
	USE_COMPARISON = 1 << 9, /* --diff with -s */
	USE_EXPLAIN = 1 << 10,
	USE_TABLE = 1 << 11,
	USE_RECORD_ORDER = 1 << 12, /* a table of records */
	USE_EXPORT = 1 << 13,
	USE_SVG = 1 << 14,         /* an export that draws */
	USE_MANY_TRACES = 1 << 15, /* any report of a batch */
	USE_QUERY = 1 << 16,
	USE_ANY_REPORT = (1 << 24) - 1,

	USE_GATE = 1 << 24,         /* --fail-on-miss, which judges the selected jobs */
	USE_JSON_SUMMARY = 1 << 25, /* it has every section, and the counts of record types */
	USE_NO_COLOUR = 1 << 26,    /* colour is not insisted on, so a plain report obeys --color */
	USE_PLOT = 1 << 27,         /* a query is drawn */
	USE_RECORDING = 1 << 28,
};

struct option_entry {
	int id;
	char letter;
	const char *name; /* NULL for a heading, whose text is `help` */
	/* NULL for none; optional if it starts with '['. A FILE or a DIR is completed as one. */
	const char *argument;
	const char *help;
	const char *words; /* that the argument may be, with spaces between; NULL if it is free */
	unsigned uses;     /* of enum use. With any other report, giving it earns a warning. */
	const char *with;  /* the name of an option without which it does nothing, or NULL */
};

/* Ends with a NULL `help`. */
extern const struct option_entry option_table[];

/* An entry's `help` and `words`, with the names that the library has for --table and --export. */
void add_option_help(struct sv_text *text, const struct option_entry *entry);
void add_option_words(struct sv_text *text, const struct option_entry *entry);
void print_help(FILE *out);

#endif
