/* What a trace format provides. A new format is a folder beside this file and a row in format.c. */
#ifndef SV_FORMATS_FORMAT_H
#define SV_FORMATS_FORMAT_H

#include "base/decimal.h"
#include "input/input.h"
#include "model/record.h"
#include "model/tracker.h"

enum sv_match {
	SV_MATCH_NO,
	SV_MATCH_YES,
	SV_MATCH_UNDECIDED, /* more bytes would tell */
	SV_MATCH_COMPANION, /* no trace, but a file of the format's family; the error says what */
};

struct sv_read_settings {
	bool has_time_unit;
	enum sv_unit time_unit;
};

enum {
	SV_MOST_FAULTS = 2
};

/* Why a file gives only a partial answer: where it is cut, and its first damaged record. */
struct sv_faults {
	size_t count;
	struct sv_error list[SV_MOST_FAULTS];
};

/* A reader is used either through `track` or through `next_record`. Its errors name the file. */
struct sv_format {
	const char *name;

	/* Looks at the start of an input. With `enough`, it must decide. */
	enum sv_match (*probe)(const struct sv_window *head, bool enough, struct sv_error *error);
	void *(*open)(struct sv_input *input, const struct sv_read_settings *settings,
		      struct sv_error *error);
	void (*close)(void *reader);

	/* Gives the tracker the events of a few thousand records. A reader streams on its
	 * assumptions; when one fails it keeps what it learnt and returns SV_STEP_RESTART, and the
	 * next call has an empty tracker and roster. */
	enum sv_step (*track)(void *reader, struct sv_tracker *tracker, struct sv_error *error);
	/* Gives the events that were held back, after the end or where reading is given up. */
	void (*flush)(void *reader, struct sv_tracker *tracker);
	/* The next usable record in file order. */
	enum sv_step (*next_record)(void *reader, struct sv_record *record, struct sv_error *error);
	/* The record at a place that `track` gave. */
	bool (*read_back)(void *reader, int64_t place, struct sv_record *record,
			  struct sv_error *error);
	/* After the end. */
	const struct sv_faults *(*faults)(const void *reader);
};

/* Fails with the list of names. */
const struct sv_format *sv_format_named(const char *name, struct sv_error *error);
/* Reads enough of the input to set *format, unless it is set already, and returns SV_STEP_END. */
enum sv_step sv_format_detect(struct sv_input *input, const struct sv_format **format,
			      struct sv_error *error);

#endif
