/* The table `events`. Its records are read back from the input, one at a time. */
#ifndef SV_TABLES_EVENTS_H
#define SV_TABLES_EVENTS_H

#include "tables/cursor.h"

struct sv_event_row {
	int64_t index; /* in the file */
	int64_t cpu, task;
	const char *type, *fields;
	struct sv_record record;
	struct sv_record_brief
		brief; /* the reader's short form of the record, or else its fields */
};

/* Whether the run's scope, or the filter, selects by task, processor or type. */
bool sv_events_are_filtered(const struct sv_cursor *cursor);
/* What is known of a row without reading it. */
struct sv_record_note sv_event_note(const struct sv_cursor *cursor, size_t number);
/* Adds the frames of a row's stack, each with a newline: its own, and those of the records that
 * follow it on its processor only to give its stack. The cursor must be `brief`. Its row changes.
 */
bool sv_add_event_stack(struct sv_cursor *cursor, size_t number, struct sv_text *stack,
			struct sv_error *error);
/* Finds the first row at or after a time, or the count, of a cursor in time order. */
bool sv_seek_event(const struct sv_cursor *cursor, int64_t time_ns, size_t *number,
		   struct sv_error *error);
/* For a cursor that was opened `in_steps`: looks through some more records, and gives the share
 * that is done. Read no row until that is 1. */
bool sv_select_more_events(struct sv_cursor *cursor, double *done, struct sv_error *error);

#endif
