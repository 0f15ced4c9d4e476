#include "formats/ftrace/header.h"

#include <string.h>

/* "# entries-in-buffer/entries-written: 869/2443", or latency-format's "# latency: 0 us, #869/2443"
 */
static int64_t overwritten_events(struct sv_substring line)
{
	const char *const at =
		sv_ftrace_take(line.at, "# latency: ")
			? sv_ftrace_after(line, " us, #")
			: sv_ftrace_take(line.at, "# entries-in-buffer/entries-written: ");
	int64_t kept, written;

	return sv_ftrace_take_decimal(sv_ftrace_take(sv_ftrace_take_decimal(at, &kept), "/"),
				      &written)
		       ? written - kept
		       : 0;
}

static bool is_header(const char *at)
{
	static const char *const starts[] = { "#", "version = ", "cpus=", "capturing trace",
					      "TRACE:" };
	int64_t cpu;

	for (size_t i = 0; i < SV_COUNT(starts); i++)
		if (sv_ftrace_take(at, starts[i]))
			return true;
	return sv_ftrace_take(sv_ftrace_take_decimal(sv_ftrace_take(at, "CPU "), &cpu),
			      " is empty");
}

bool sv_ftrace_read_header(struct sv_substring line, struct sv_kernel_stats *stats)
{
	line = sv_substring_between(sv_ftrace_take_spaces(line.at), sv_substring_end(line));
	if (!is_header(line.at))
		return false;

	const int64_t overwritten = overwritten_events(line);
	int64_t count;

	if (overwritten > 0)
		sv_count_lost(&stats->lost_events, overwritten);
	/* The rest is about the start, which a streamed trace has by then passed. */
	if (stats->events)
		return true;
	stats->may_start_late |= overwritten > 0;
	if (sv_ftrace_take_decimal(sv_ftrace_after(line, "#P:"), &count)) {
		stats->processors = sv_max(count, 0);
	} else if (sv_ftrace_take_decimal(sv_ftrace_take(line.at, "cpus="), &count)) {
		/* trace-cmd tells of a processor's overwritten events only before its first line.
		 */
		stats->processors = sv_max(count, 0);
		stats->counts_offline = stats->may_start_late = true;
	}
	return true;
}

/* "##### CPU 1 buffer started ####", "CPU:1 [LOST 5 EVENTS]" or "CPU:1 [5 EVENTS DROPPED]". A
 * buffer's name may come first. */
bool sv_ftrace_parse_loss(struct sv_substring line, int64_t *cpu, int64_t *count)
{
	const char *at = sv_ftrace_take(sv_ftrace_take_spaces(line.at), "##### CPU ");

	*count = 0;
	if (sv_ftrace_take(sv_ftrace_take_decimal(at, cpu), " buffer started"))
		return true;
	at = sv_ftrace_take(sv_ftrace_take_decimal(sv_ftrace_after(line, "CPU:"), cpu), " [");
	at = sv_ftrace_take_optional(at, "LOST ");

	const char *const counted = sv_ftrace_take(sv_ftrace_take_decimal(at, count), " ");

	/* Some kernels print an unknown count as an unsigned -1. */
	if (at && !counted) {
		*count = 0;
		at += strspn(at, "0123456789 ");
	}
	return sv_ftrace_take(counted ? counted : at, "EVENTS") != NULL;
}
