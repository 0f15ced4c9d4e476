/* What a trace says of itself in lines that are no events: its header, and where events were lost.
 */
#ifndef SV_FTRACE_HEADER_H
#define SV_FTRACE_HEADER_H

#include "formats/ftrace/scan.h"
#include "formats/kernel/decoder.h"
#include "formats/warnings.h"

/* Whether a tracer or its tool prints such a line before the events. If so, what it says of
 * processors and overwritten events is added to the stats. */
bool sv_ftrace_read_header(struct sv_substring line, struct sv_kernel_stats *stats);
/* Whether the line says that a processor's events were lost. The count is 0 if it gives none. */
bool sv_ftrace_parse_loss(struct sv_substring line, int64_t *cpu, int64_t *count);

#endif
