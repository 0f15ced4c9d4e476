/* The head of a line: the thread, the processor, the flags and the timestamp, up to the colon
 * before the event's name. docs/internals/layouts.md shows each tool's form. */
#ifndef SV_FTRACE_HEAD_H
#define SV_FTRACE_HEAD_H

#include "formats/ftrace/scan.h"

enum {
	SV_FTRACE_LONGEST_HEAD = 160
};

enum sv_ftrace_stamp {
	SV_FTRACE_ANY_STAMP,
	SV_FTRACE_SECONDS,      /* 5.000100 or 5.000100000 */
	SV_FTRACE_MICROSECONDS, /* 1010us+, with ftrace's option `latency-format` */
	SV_FTRACE_TICKS,        /* 13, on a clock that has no unit */
};

/* What a head has beyond an event's members. */
struct sv_ftrace_head {
	struct sv_substring comm; /* even if it is a placeholder */
	struct sv_substring flags;
	enum sv_ftrace_stamp stamp;
	bool is_nuttx; /* its processor is written as "[0]", which Linux's tools pad to "[000]" */
};

/* What is known of a trace's heads. Zero it. */
struct sv_ftrace_layout {
	enum sv_ftrace_stamp stamp; /* the caller may set this, to rule out the other forms */

	/* Where the parts of an earlier head were, from the start of its line. */
	size_t cpu, flags, flags_end, fraction, colon;
	/* The bytes between the flags and the fraction, and a mask of as many. */
	uint64_t second[2], second_mask[2];
	int64_t second_ns;
};

/* Sets the event's time, cpu, tid, tgid, comm, context and needs_resched. With SV_FTRACE_TICKS, the
 * time is their count. Returns the position after the colon, or NULL if the line has no head. */
const char *sv_ftrace_parse_head(struct sv_substring line, struct sv_ftrace_layout *layout,
				 struct sv_ftrace_head *head, struct sv_linux_event *event);
bool sv_ftrace_has_head(struct sv_substring line);

/* Whether the text starts as the flags do that follow a processor with no brackets: "d." of
 * "1d.h3.". */
static inline bool sv_ftrace_starts_flags(const char *at)
{
	return (at[0] == '.' || at[0] == 'd' || at[0] == 'D' || at[0] == 'b' || at[0] == 'X') &&
	       (at[1] == '.' || (at[1] && strchr("NnpLlBb", at[1])));
}

#endif
