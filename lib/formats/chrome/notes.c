#include "formats/chrome/notes.h"

#include "base/time_sort.h"

#include <stdlib.h>
#include <string.h>

enum {
	TYPE_BITS = 16,
	SORTED_AT_ONCE = 1 << 16,
};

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
	return time_ns == SV_UNKNOWN ? 0 : time_ns - registry->info.origin_ns;
}

bool sv_chrome_note(struct sv_chrome_notes *notes, struct sv_chrome_decoder *decoder,
		    const struct sv_chrome_event *event, struct sv_tracker *tracker,
		    struct sv_error *error)
{
	const uint32_t type = type_of(notes, decoder, event, error);

	if (type == SV_NONE)
		return false;
	if (notes->telling == SV_TELL_SORTED)
		return SV_APPEND(notes->list,
				 (struct sv_chrome_note){ event->time_ns,
							  (uint64_t)event->position << TYPE_BITS |
								  type }) ||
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

void sv_chrome_notes_end(struct sv_chrome_notes *notes, int64_t metadata_ns)
{
	for (size_t i = 0; i < notes->list.count; i++)
		if (notes->list.items[i].time_ns == SV_UNKNOWN)
			notes->list.items[i].time_ns = metadata_ns;
	notes->bounds[0] = notes->list.count;
	notes->bound_count = 1;
}

/* Moves those in the earlier half of their time to the front, and returns how many they are. */
static size_t halve(struct sv_chrome_note *list, size_t count)
{
	int64_t least_ns = INT64_MAX, most_ns = INT64_MIN;
	size_t earlier = 0;

	for (size_t i = 0; i < count; i++) {
		least_ns = sv_min(least_ns, list[i].time_ns);
		most_ns = sv_max(most_ns, list[i].time_ns);
	}

	const int64_t middle_ns =
		least_ns + (int64_t)(((uint64_t)most_ns - (uint64_t)least_ns) / 2);

	for (size_t i = 0; i < count; i++) {
		const struct sv_chrome_note note = list[i];

		if (note.time_ns > middle_ns)
			continue;
		list[i] = list[earlier];
		list[earlier++] = note;
	}
	return earlier;
}

/* Sorting them all at once would keep a key waiting. */
static void sort_some(struct sv_chrome_notes *notes)
{
	struct sv_chrome_note *first = notes->list.items + notes->sorted;
	size_t count = notes->bounds[notes->bound_count - 1] - notes->sorted, earlier;

	for (; count > SORTED_AT_ONCE && (earlier = halve(first, count)) < count; count = earlier)
		notes->bounds[notes->bound_count++] = notes->sorted + earlier;
	/* Every position has the same highest bit, so they compare alike with a sign. */
	sv_time_sort(first, count, sizeof(*first), sv_compare_positions);
	notes->sorted = notes->bounds[--notes->bound_count];
}

enum sv_step sv_chrome_next_note(struct sv_chrome_notes *notes, int64_t up_to_ns,
				 struct sv_registry *registry, struct sv_record_note *note,
				 struct sv_error *error)
{
	if (notes->told == notes->list.count)
		return SV_STEP_END;
	if (notes->told == notes->sorted)
		sort_some(notes);
	if (from_origin(registry, notes->list.items[notes->told].time_ns) > up_to_ns)
		return SV_STEP_END;

	const struct sv_chrome_note *next = &notes->list.items[notes->told++];

	*note = (struct sv_record_note){ from_origin(registry, next->time_ns),
					 (int64_t)(next->position_and_type >> TYPE_BITS),
					 in_registry(notes, (uint16_t)next->position_and_type,
						     registry, error),
					 SV_NONE,
					 SV_NONE,
					 .about = 0 };
	return note->type == SV_NONE ? SV_STEP_FAILED : SV_STEP_MORE;
}

void sv_chrome_notes_free(struct sv_chrome_notes *notes)
{
	sv_names_free(&notes->types);
	free(notes->list.items);
	free(notes->registry_types.items);
	*notes = (struct sv_chrome_notes){ 0 };
}
