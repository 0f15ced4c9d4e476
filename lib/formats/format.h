/* What a trace format provides. A new format is a folder beside this file and a row in format.c. */
#ifndef SV_FORMATS_FORMAT_H
#define SV_FORMATS_FORMAT_H

#include "base/decimal.h"
#include "base/string_list.h"
#include "base/text.h"
#include "formats/warnings.h"
#include "input/input.h"
#include "model/plan.h"
#include "model/record.h"
#include "model/tracker.h"

#include <stdio.h>

enum sv_match {
	SV_MATCH_NO,
	SV_MATCH_YES,
	SV_MATCH_UNDECIDED, /* more bytes would tell */
	SV_MATCH_POSSIBLE,  /* yes, once there are enough bytes and no other format is sure */
	SV_MATCH_NOT_YET,   /* no, unless its first record follows after all this other text */
	SV_MATCH_COMPANION, /* no trace, but a file of the format's family; the error says what */
};

/* SV_STEP_MORE, or SV_STEP_FAILED for a call that has set an error. */
static inline enum sv_step sv_step_of(bool ok)
{
	return ok ? SV_STEP_MORE : SV_STEP_FAILED;
}

/* What a format makes use of. Giving it any other of these is a usage error. */
enum sv_setting {
	SV_TAKES_TIME_UNIT = 1,
	SV_TAKES_CHAINS = 2,
	SV_TAKES_PAIRS = 4,
	SV_TAKES_DECLARATIONS = 8, /* trace_events and no_header */
};

/* The files of a trace. Only a format that has `group` is given more than one. */
struct sv_file_set {
	const struct sv_strings *paths; /* NULL if the input is not from a file */
	struct sv_input *others;        /* of the paths after the first */
	size_t other_count;
	bool unchecked; /* the format was neither detected in them nor given by the user */
	const char
		*whole; /* the trace, as `find_traces` named it; the input is then empty. Or NULL */
};

/* What the user and the loader ask of a reader. These outlive it. */
struct sv_read_settings {
	unsigned given;                  /* enum sv_setting */
	struct sv_tick tick;             /* from --time-unit; see sv_settings_tick() */
	struct sv_strings chains, pairs; /* as the options were written */
	bool chain_skip_any, no_header;
	char *trace_events; /* a path, or NULL */

	/* The loader sets the rest. */
	bool keeps_schedule; /* false if only figures are wanted, and what is only drawn may be left
				out */
	bool keeps_records;  /* false if `read_back` will not be called */
	bool windowed;       /* false if figures do not depend on the origin being known at once */
	bool following;      /* the input may grow for ever: keep nothing for each record or job */
	/* Fills in the timing that the user gives each task, for a format whose jobs depend on it.
	 * The registry is the caller's own, and gets the scenario's names.
	 * NULL if the user gives no timing. */
	bool (*find_params)(const void *context, struct sv_registry *registry,
			    struct sv_task_params *params, struct sv_error *error);
	const void *params_context;
	/* For a format that applies --cpu itself. NULL if all are selected. */
	bool (*selects_cpu)(const void *context, int64_t id);
	const void *cpus_context;
	struct sv_file_set files;
	struct sv_warning_list *warnings; /* for the reader to add to; a restart empties it */
};

/* What 1 stands for in a trace's timestamps: what the user said, or else the format's own unit. */
static inline struct sv_tick sv_settings_tick(const struct sv_read_settings *settings,
					      enum sv_unit usual)
{
	return settings->given & SV_TAKES_TIME_UNIT ? settings->tick : sv_tick_of(usual);
}

/* What an older tool's listing should keep. The arrays are by registry index, or NULL for all. */
struct sv_listing_filter {
	const struct sv_registry *registry;
	struct sv_range window;
	const bool *tasks, *types;
};

/* A table in the layout of the tool that the format came with: --table TABLE --format NAME. */
struct sv_listing {
	const char *name, *table;
	/* Called once `track` has ended. */
	bool (*write)(void *reader, const struct sv_listing_filter *filter, FILE *out,
		      struct sv_error *error);
};

/* A reader is used either through `track` or through `next_record`. Its errors have a line or an
 * offset where that helps. The loader adds the trace's name; a reader names only another file. */
struct sv_format {
	const char *name;
	unsigned takes;             /* enum sv_setting */
	bool jobs_depend_on_params; /* the jobs of its processors' tasks come from the deadlines */
	bool decoding_fills_a_core; /* decoding its chunks takes as long as the rest of a load */
	struct sv_listing listing;  /* with no name if it has none */

	/* Looks at the start of an input. With `enough`, it must decide. */
	enum sv_match (*probe)(const struct sv_window *head, bool enough, struct sv_error *error);
	void *(*open)(struct sv_input *input, const struct sv_read_settings *settings,
		      struct sv_error *error);
	void (*close)(void *reader);

	/* Gives the tracker the events of a few thousand records. A reader streams on its
	 * assumptions. When one fails, it notes what it has learnt and returns SV_STEP_RESTART. */
	enum sv_step (*track)(void *reader, struct sv_tracker *tracker, struct sv_error *error);
	/* The loader has rewound the inputs, for that or any other reason. Forgets what was read,
	 * but not what was learnt. The next `track` has an empty tracker, track store, registry and
	 * list of warnings; only the origin is kept. */
	void (*rewind)(void *reader);
	/* Gives the events that were held back, after the end or where reading is given up. */
	bool (*flush)(void *reader, struct sv_tracker *tracker, struct sv_error *error);
	/* The next usable record in file order. */
	enum sv_step (*next_record)(void *reader, struct sv_record *record, struct sv_error *error);
	/* The record at a position that `track` gave. */
	bool (*read_back)(void *reader, int64_t position, struct sv_record *record,
			  struct sv_error *error);

	/* The rest may be NULL. */
	/* Where a trace is several files, sets[i] becomes the index of the first path of the
	 * trace that path i is part of, or SV_NONE. With `vouched`, the user has named the
	 * format, so pipes are taken to be of it. */
	bool (*group)(const struct sv_strings *paths, bool vouched, uint32_t *sets,
		      struct sv_error *error);
	/* Where a trace is a folder, whose files the reader opens itself: adds the path of each
	 * trace that this path holds or is a part of. Only with `deep` is a folder searched further
	 * down. */
	bool (*find_traces)(const char *path, bool deep, struct sv_strings *traces,
			    struct sv_error *error);
	/* Leaves in `found` the path of a file that is read unasked beside that input, if any. */
	void (*find_companion)(const char *input, struct sv_text *found);
	/* The share of the work that is done, or NAN, where the input's position does not tell. */
	double (*progress)(const void *reader);
	/* Brings the registry and the track store up to date with what `track` has read, before
	 * they are looked at. Unless the time is INT64_MIN, what came before it is about to be
	 * forgotten. */
	bool (*publish)(void *reader, struct sv_tracker *tracker, int64_t forget_before_ns,
			struct sv_error *error);
	/* While the reader waits for input, gives a copy of the tracker the events that it is
	 * holding back. It can be repeated, and adds no entry to the registry. False when memory
	 * runs out. */
	bool (*trial_flush)(void *reader, struct sv_tracker *copy);

	/* Between two steps, copies all that the reader needs to go on from there, into one block
	 * that the caller frees. NULL if it cannot just now. It is not called while following, and
	 * a rewind makes the block useless. */
	void *(*save)(void *reader);
	/* Once reading has ended, goes back to such a block, which is then used up like all the
	 * others. The tracker and the registry are as they were then, and the track store is
	 * empty. */
	bool (*restore)(void *reader, const void *saved, struct sv_error *error);
};

/* Fails with the list of names. */
const struct sv_format *sv_format_named(const char *name, struct sv_error *error);
/* The format whose older tool has that name, or NULL. */
const struct sv_format *sv_format_with_listing(const char *name);
/* The format that several files are read in, if they are to be one trace. */
const struct sv_format *sv_format_of_file_sets(void);
/* The format that has `find_traces`. */
const struct sv_format *sv_format_of_folders(void);
/* The format that `no_header` implies. */
const struct sv_format *sv_format_without_header(void);
/* The same as `find_companion`, for whichever format has such a file. */
void sv_format_find_companion(const char *input, struct sv_text *found);
/* Reads enough of the input to set *format, unless it is set already, and returns SV_STEP_END. */
enum sv_step sv_format_detect(struct sv_input *input, const struct sv_format **format,
			      struct sv_error *error);

#endif
