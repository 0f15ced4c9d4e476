/* The options. Parsing, --help, the manual page and the completions all come from this table. */
#ifndef SCHEDVIEW_OPTION_TABLE_H
#define SCHEDVIEW_OPTION_TABLE_H

#include "base/text.h"

#include <stdio.h>

enum option_id {
	/* Ids below this are enum sv_option, and go to the library. */
	OPTION_SUMMARY = 100,
	OPTION_ENERGY,
	OPTION_RESPONSE_TIMES,
	OPTION_DEADLINE_MISSES,
	OPTION_TABLE,
	OPTION_EXPLAIN,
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
	OPTION_LIST_KEYS,
	OPTION_HELP,
	OPTION_VERSION,
	OPTION_HEADING,
};

enum {
	MOST_OPTIONS = 80
};

struct option_entry {
	int id;
	char letter;
	const char *name; /* NULL for a heading, whose text is `help` */
	/* NULL for none; optional if it starts with '['. A FILE or a DIR is completed as one. */
	const char *argument;
	const char *help;
	const char *words; /* that the argument may be, with spaces between; NULL if it is free */
};

/* Ends with a NULL `help`. */
extern const struct option_entry option_table[];

/* An entry's `help` and `words`, with the names that lib/tables has for --table. */
void add_option_help(struct sv_text *text, const struct option_entry *entry);
void add_option_words(struct sv_text *text, const struct option_entry *entry);
void print_help(FILE *out);

#endif
