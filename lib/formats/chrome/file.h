/* The events of a file, and what is wrong with it. */
#ifndef SV_CHROME_FILE_H
#define SV_CHROME_FILE_H

#include "formats/chrome/document.h"
#include "formats/chrome/kernel.h"
#include "formats/chrome/layouts.h"
#include "formats/chrome/strays.h"
#include "formats/format.h"

/* What the events so far come to. */
struct sv_chrome_extent {
	int64_t usable, skipped;
	int64_t earliest_ns, latest_ns; /* on the recorded clock; the wrong way round if none */
};

/* Zero it, and set the input and the settings. */
struct sv_chrome_file {
	struct sv_input *input;
	const struct sv_read_settings *settings;
	struct sv_chrome_document document;
	struct sv_chrome_decoder decoder;
	struct sv_chrome_layouts layouts;
	struct sv_chrome_event event; /* room for one */
	struct sv_chrome_kernel kernel;
	struct sv_chrome_extent extent;
	struct sv_chrome_strays strays;
	int64_t first_skipped_at;
	const char *first_lack;
};

/* Goes to the first event, and forgets all that was read. */
void sv_chrome_file_start(struct sv_chrome_file *file);
/* Takes an event, which lasts until the next call. It is NULL if that is of no use, or if something
 * else was passed over. */
enum sv_step sv_chrome_file_next(struct sv_chrome_file *file, const struct sv_chrome_event **event,
				 struct sv_error *error);
/* The same, but slower, and the event is in the document's scan too. */
enum sv_step sv_chrome_file_scan(struct sv_chrome_file *file, const struct sv_chrome_event **event,
				 struct sv_error *error);
void sv_chrome_file_free(struct sv_chrome_file *file);

bool sv_chrome_fail_extent(struct sv_error *error);

/* For an extent that has a time. Fails if its times are too far apart. */
static inline bool sv_chrome_check_extent(const struct sv_chrome_extent *extent,
					  struct sv_error *error)
{
	return (extent->latest_ns < SV_TIME_LIMIT_NS &&
		extent->latest_ns - extent->earliest_ns < SV_TIME_LIMIT_NS) ||
	       sv_chrome_fail_extent(error);
}

/* Takes in the times of the kernel's text, if the first is known; with no time at all, 0. */
bool sv_chrome_close_extent(struct sv_chrome_extent *extent, int64_t first_ns, int64_t length_ns,
			    struct sv_error *error);

/* After the last event. Finding the warnings' lines moves the input. */
void sv_chrome_note_warnings(struct sv_chrome_file *file);

#endif
