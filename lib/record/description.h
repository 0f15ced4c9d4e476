/* Chooses the events to record, and copies what the kernel says of their records. */
#ifndef SV_RECORD_DESCRIPTION_H
#define SV_RECORD_DESCRIPTION_H

#include "base/string_list.h"
#include "base/text.h"
#include "formats/tracefs/tracing_data.h"

#define SV_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Zero it first. */
struct sv_description {
	struct sv_strings events; /* as SYSTEM/NAME, in order */
	/* The parts of enum sv_tracing_part up to the kernel's symbols, as a file has them. */
	struct sv_text bytes;
	struct sv_tracing_data kernel; /* from those, without the symbols */
	bool has_symbols;
};

/* `root` comes before the paths of /proc, and is empty but in tests. The events are those that
 * schedview interprets, and any whose NAME or SYSTEM:NAME fits one of the globs. */
bool sv_describe_kernel(struct sv_description *description, const char *root, const char *tracefs,
			const struct sv_strings *globs, struct sv_error *error);
void sv_description_free(struct sv_description *description);

/* Whether the event says that some thread's policy, affinity or cgroup may have changed. */
bool sv_changes_facts(const char *event_name);

/* These add to a header, in this machine's byte order. A size is 2, 4 or 8. */
void sv_put_number(struct sv_text *bytes, uint64_t number, size_t size);
/* With its NUL. */
void sv_put_string(struct sv_text *bytes, const char *string);
/* Its length in that many bytes, and then the text. */
void sv_put_sized(struct sv_text *bytes, const struct sv_text *text, size_t size);

#endif
