/* Entries are the records that are not the kernel's: track events, and the edges of Android's
 * frames. They are decoded in file order, and given in time order. */
#ifndef SV_PERFETTO_ENTRIES_H
#define SV_PERFETTO_ENTRIES_H

#include "formats/perfetto/prescan.h"
#include "input/merge.h"

enum sv_perfetto_entry_kind {
	/* Track events, by their types in the trace: */
	SV_PERFETTO_LEGACY, /* it has a phase of Trace Event JSON instead */
	SV_PERFETTO_BEGIN,
	SV_PERFETTO_END,
	SV_PERFETTO_INSTANT,
	SV_PERFETTO_COUNTER,
	/* Frames, in the order of their fields: */
	SV_PERFETTO_EXPECTED_DISPLAY,
	SV_PERFETTO_ACTUAL_DISPLAY,
	SV_PERFETTO_EXPECTED_FRAME,
	SV_PERFETTO_ACTUAL_FRAME,
	SV_PERFETTO_FRAME_END,
	SV_PERFETTO_ENTRY_KINDS,
};

/* Names are indices in the reader's table of names, or SV_NONE. */
struct sv_perfetto_entry {
	int64_t time_ns, address;
	union {
		struct {
			uint64_t track;
			union {
				double value;
				uint64_t id;         /* of a legacy async event */
				int64_t duration_ns; /* of phase X */
			};
			uint32_t category, scope;
		};
		struct {
			uint64_t cookie, token;
			int32_t pid;
			uint32_t jank;
		};
	};
	uint32_t name; /* or a frame's layer */
	uint8_t kind;
	union {
		struct {
			char phase;
			bool id_is_local, after_loss;
		};
		struct {
			uint8_t present;
			bool on_time;
		};
	};
};

/* An entry with its names, for a thread that may not look at the reader's. Each may be NULL. */
struct sv_perfetto_named_entry {
	struct sv_perfetto_entry entry;
	const char *name, *category;
};

struct sv_perfetto_entries {
	struct sv_perfetto_scan scan;
	struct sv_perfetto_sequences sequences;
	SV_ARRAY(struct sv_perfetto_entry) run; /* the latest that are in time order */
	struct sv_merge merge;                  /* of the earlier runs */
	struct sv_damage damage;
};

struct sv_perfetto_entries sv_perfetto_entries_new(const struct sv_perfetto_prescan *prescan,
						   struct sv_names *names);
/* Sets *time_ns to that of the next entry, or to INT64_MAX. */
bool sv_perfetto_peek_entry(struct sv_perfetto_entries *entries, int64_t *time_ns,
			    struct sv_error *error);
/* After a peek that found one. */
struct sv_perfetto_entry sv_perfetto_take_entry(struct sv_perfetto_entries *entries);
void sv_perfetto_entries_free(struct sv_perfetto_entries *entries);

static inline bool sv_perfetto_is_frame(const struct sv_perfetto_entry *entry)
{
	return entry->kind > SV_PERFETTO_COUNTER;
}

struct sv_perfetto_named_entry sv_perfetto_name_entry(const struct sv_perfetto_entry *entry,
						      const struct sv_names *names);
const char *sv_perfetto_entry_type(const struct sv_perfetto_entry *entry);
void sv_perfetto_describe_entry(const struct sv_perfetto_prescan *prescan,
				const struct sv_perfetto_named_entry *named,
				struct sv_record *record);

#endif
