/* An input joined to the reader of its format. */
#ifndef SV_LOAD_READER_H
#define SV_LOAD_READER_H

#include "load/options.h"

struct sv_reader {
	struct sv_input input; /* the first; its name is the trace's */
	/* Empty for memory. Several are in the order of their numbers, with empty files last. */
	struct sv_strings paths;
	char *folder; /* that they were found in, or NULL */
	char *whole;  /* see struct sv_file_set */
	const struct sv_format *format;
	struct sv_read_settings settings;
	unsigned excused; /* enum sv_setting: those that are for a trace that it is compared with */
	void *state;      /* the format's; NULL until the format is known */
	struct sv_warning_list warnings;

	/* For sv_reader_next(). */
	struct sv_record record;
	bool ended;
	SV_ARRAY(struct sv_error) shown_warnings;
	struct sv_error failure; /* a reader that has failed stays failed */
};

/* These open the input, and read nothing yet. A path may be a folder that holds one recording. */
struct sv_reader *sv_reader_new(const char *path, const struct sv_options *options,
				struct sv_error *error);
/* The files are one trace. Their order does not matter. */
struct sv_reader *sv_reader_new_files(const char *const *paths, size_t count,
				      const struct sv_options *options, struct sv_error *error);
/* A second reader, of the same files or folder as they now are. Fails for a pipe. */
struct sv_reader *sv_reader_reopen(const struct sv_reader *reader, const struct sv_options *options,
				   struct sv_error *error);
struct sv_reader *sv_reader_new_memory(const char *name, const char *bytes, size_t length,
				       const struct sv_options *options, struct sv_error *error);
/* One with the names and format of another, whose inputs are empty until given their sources. */
struct sv_reader *sv_reader_new_like(const struct sv_reader *model,
				     const struct sv_options *options, struct sv_error *error);

static inline size_t sv_reader_input_count(const struct sv_reader *reader)
{
	return reader->settings.files.other_count + 1;
}

static inline struct sv_input *sv_reader_input(struct sv_reader *reader, size_t index)
{
	return index ? &reader->settings.files.others[index - 1] : &reader->input;
}

/* Goes back to the first record, without opening the input again. */
void sv_reader_rewind(struct sv_reader *reader);
/* Detects the format and opens its reader. SV_STEP_END when that is done. */
enum sv_step sv_reader_start(struct sv_reader *reader, struct sv_error *error);
/* Makes a line of the first warning to be shown from index *next on, and moves *next past it. False
 * if there is none. */
bool sv_reader_next_warning(const struct sv_reader *reader, const struct sv_choice *tasks,
			    size_t *next, struct sv_error *shown);
/* Call it once the format has ended. It adds the inputs' own warnings, and returns whether none
 * says that the trace is cut short or damaged. */
bool sv_reader_end(struct sv_reader *reader);
/* The share of the reading that is done, or NAN if that is unknown. */
double sv_reader_progress(const struct sv_reader *reader);

#endif
