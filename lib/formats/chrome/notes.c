#include "formats/chrome/notes.h"

#include "base/time_sort.h"

#include <stdlib.h>
#include <string.h>

enum {
	RUN_NOTES = 16 * SV_BLOCK_ROWS
};

/* A merge takes no time as low as SV_UNKNOWN. */
#define BEFORE_ALL_NS (SV_UNKNOWN + 1)

static const struct sv_packing note_packing =
	SV_PACKING(sv_chrome_note, SV_PACKED_COLUMN(sv_chrome_note, time_ns, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_chrome_note, position, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_chrome_note, type, SV_AS_IS));

static uint32_t type_of(struct sv_chrome_notes *notes, struct sv_chrome_decoder *decoder,
			const struct sv_chrome_event *event, struct sv_error *error)
{
	uint32_t *known = &notes->type_of_letter[(unsigned char)event->phase];

	if (event->phase && *known)
		return *known - 1;

	const uint32_t type =
		sv_chrome_intern(decoder, &notes->types, &event->fields[SV_CHROME_PH]);

	if (type == SV_TYPE_LIMIT) {
		sv_error_set_type_limit(error);
		return SV_NONE;
	}
	if (type == SV_NONE || !SV_EXTEND(notes->registry_types, (size_t)type + 1)) {
		sv_fail_memory(error);
		return SV_NONE;
	}
	*known = type + 1;
	return type;
}

/* SV_NONE on failure. */
static inline uint32_t in_registry(struct sv_chrome_notes *notes, uint32_t type,
				   struct sv_registry *registry, struct sv_error *error)
{
	uint32_t *known = &notes->registry_types.items[type];

	if (!*known) {
		const char *name = sv_names_text(&notes->types, type);

		*known = sv_registry_type(registry, name, strlen(name), error) + 1;
	}
	return *known - 1;
}

static int64_t from_origin(const struct sv_registry *registry, int64_t time_ns)
{
	return time_ns <= BEFORE_ALL_NS ? 0 : time_ns - registry->info.origin_ns;
}

static bool end_run(struct sv_packed *runs)
{
	sv_time_sort(runs->unsealed, runs->count - runs->sealed_count, note_packing.row_size,
		     sv_compare_positions);
	return sv_packed_seal(runs, &note_packing, runs->count);
}

static inline bool keep(struct sv_chrome_notes *notes, struct sv_chrome_note note)
{
	if (note.time_ns == SV_UNKNOWN)
		return SV_APPEND(notes->untimed, note);
	return sv_packed_push(&notes->runs, &note_packing, &note) &&
	       (notes->runs.count % RUN_NOTES || end_run(&notes->runs));
}

bool sv_chrome_note(struct sv_chrome_notes *notes, struct sv_chrome_decoder *decoder,
		    const struct sv_chrome_event *event, struct sv_tracker *tracker,
		    struct sv_error *error)
{
	const uint32_t type = type_of(notes, decoder, event, error);

	if (type == SV_NONE)
		return false;
	if (notes->telling == SV_TELL_SORTED)
		return keep(notes,
			    (struct sv_chrome_note){ event->time_ns, event->position, type }) ||
		       sv_fail_memory(error);

	struct sv_record_note note = { from_origin(tracker->registry, event->time_ns),
				       event->position,
				       in_registry(notes, type, tracker->registry, error),
				       SV_NONE,
				       SV_NONE,
				       .about = 0 };

	if (note.type == SV_NONE)
		return false;
	if (notes->telling == SV_TELL_NO_EARLIER)
		note.time_ns = notes->told_ns = sv_max(notes->told_ns, note.time_ns);
	sv_tracker_record(tracker, &note);
	return true;
}

static inline struct sv_merge_head head_at(const struct sv_chrome_notes *notes, size_t *row)
{
	const struct sv_chrome_note note =
		SV_PACKED_ROW(sv_chrome_note, &notes->runs, &note_packing, *row);

	return (struct sv_merge_head){ note.time_ns, note.position, row };
}

bool sv_chrome_notes_end(struct sv_chrome_notes *notes, int64_t metadata_ns)
{
	bool ok = true;

	if (notes->next_rows.count)
		return true;
	for (size_t i = 0; ok && i < notes->untimed.count; i++) {
		notes->untimed.items[i].time_ns = sv_max(metadata_ns, BEFORE_ALL_NS);
		ok = keep(notes, notes->untimed.items[i]);
	}
	ok = ok && end_run(&notes->runs) &&
	     SV_EXTEND(notes->next_rows, (notes->runs.count + RUN_NOTES - 1) / RUN_NOTES);
	for (size_t run = 0; ok && run < notes->next_rows.count; run++) {
		notes->next_rows.items[run] = run * RUN_NOTES;
		ok = sv_merge_add(&notes->merge, head_at(notes, &notes->next_rows.items[run]));
	}
	return ok;
}

enum sv_step sv_chrome_next_note(struct sv_chrome_notes *notes, int64_t up_to_ns,
				 struct sv_registry *registry, struct sv_record_note *note,
				 struct sv_error *error)
{
	const struct sv_merge_head *first = sv_merge_first(&notes->merge);

	if (!first || from_origin(registry, first->time_ns) > up_to_ns)
		return SV_STEP_END;

	size_t *const row = first->cursor;
	const uint32_t type = SV_PACKED_ROW(sv_chrome_note, &notes->runs, &note_packing, *row).type;

	*note = (struct sv_record_note){ from_origin(registry, first->time_ns),
					 first->stream,
					 in_registry(notes, type, registry, error),
					 SV_NONE,
					 SV_NONE,
					 .about = 0 };
	if (++*row % RUN_NOTES && *row < notes->runs.count)
		sv_merge_advance(&notes->merge, head_at(notes, row));
	else
		sv_merge_remove(&notes->merge);
	return note->type == SV_NONE ? SV_STEP_FAILED : SV_STEP_MORE;
}

void sv_chrome_notes_free(struct sv_chrome_notes *notes)
{
	sv_names_free(&notes->types);
	sv_packed_free(&notes->runs);
	free(notes->untimed.items);
	free(notes->next_rows.items);
	sv_merge_free(&notes->merge);
	free(notes->registry_types.items);
	*notes = (struct sv_chrome_notes){ 0 };
}
