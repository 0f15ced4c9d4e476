#include "formats/tracefs/repeats.h"

#include <stdlib.h>

#define FNV_PRIME UINT64_C(0x100000001b3)

/* The bytes between fields and after a string's end are whatever the page held before. */
static uint64_t digest_of(const struct sv_tracefs_format *format,
			  const struct sv_tracefs_record *record)
{
	uint64_t digest = 1;

	for (size_t i = 0; i < format->fields.count; i++) {
		const struct sv_substring bytes =
			sv_tracefs_field_bytes(&format->fields.items[i], record);

		/* A request to reschedule may set a flag between the two records. */
		if (strcmp(format->fields.items[i].name, "common_flags") == 0)
			continue;
		for (size_t at = 0; at < bytes.length; at++)
			digest = (digest ^ (unsigned char)bytes.at[at]) * FNV_PRIME;
	}
	return digest;
}

bool sv_tracefs_repeats_take(struct sv_tracefs_repeats *repeats,
			     const struct sv_tracefs_format *format,
			     const struct sv_tracefs_record *record,
			     const struct sv_linux_event *event, uint32_t buffer, bool *repeated)
{
	const int64_t key = event->cpu << 16 | event->type;
	const uint64_t digest = digest_of(format, record), bit = UINT64_C(1) << buffer;
	uint32_t index = sv_idmap_find(&repeats->by_cpu_and_type, key);

	if (index == SV_NONE) {
		index = (uint32_t)repeats->hits.count;
		if (!SV_EXTEND(repeats->hits, (size_t)index + 1) ||
		    !sv_idmap_put(&repeats->by_cpu_and_type, key, index))
			return false;
	}

	struct sv_tracefs_hit *hit = &repeats->hits.items[index];

	*repeated = hit->buffers && !(hit->buffers & bit) && hit->digest == digest;
	*hit = (struct sv_tracefs_hit){ digest, (*repeated ? hit->buffers : 0) | bit };
	return true;
}

void sv_tracefs_repeats_free(struct sv_tracefs_repeats *repeats)
{
	sv_idmap_free(&repeats->by_cpu_and_type);
	free(repeats->hits.items);
}
