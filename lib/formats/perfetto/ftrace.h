/* The kernel's events in time order. Bundles are read in file order, and each is held until the
 * merge has passed it. */
#ifndef SV_PERFETTO_FTRACE_H
#define SV_PERFETTO_FTRACE_H

#include "formats/perfetto/prescan.h"
#include "formats/perfetto/tracepoints.h"
#include "input/merge.h"

struct sv_perfetto_held;

struct sv_perfetto_cpu {
	int64_t id;
	int32_t tid; /* that its last switch was to, or -1 */
	bool after_loss;
	int64_t losses; /* the sequences', as of its last bundle */
	/* Only to describe a switch by. The thread may since have been renamed. */
	char comm[16];
	size_t comm_length;
};

struct sv_perfetto_ftrace {
	struct sv_perfetto_scan scan;
	struct sv_perfetto_sequences sequences;
	struct sv_merge merge;
	struct sv_perfetto_held *spent; /* the last event may lie in it */
	SV_ARRAY(struct sv_perfetto_cpu) cpus;
	struct sv_idmap cpu_ids;
	char prev_comm[16];
	bool has_gaps;
	struct sv_damage damage;
};

/* It lasts until the next is taken. */
struct sv_perfetto_kernel_event {
	struct sv_perfetto_raw raw;
	uint32_t type;
	int64_t time_ns, cpu;
	int64_t address; /* of its body, if it has one */
	bool after_loss;
};

struct sv_perfetto_ftrace sv_perfetto_ftrace_new(const struct sv_perfetto_prescan *prescan,
						 struct sv_names *names);
/* Sets *time_ns to that of the next event, or to INT64_MAX. */
bool sv_perfetto_peek_ftrace(struct sv_perfetto_ftrace *ftrace, int64_t *time_ns,
			     struct sv_error *error);
/* After a peek that found one. Its type is SV_NONE if it proves damaged. */
bool sv_perfetto_take_ftrace(struct sv_perfetto_ftrace *ftrace, struct sv_perfetto_types *types,
			     struct sv_perfetto_kernel_event *event, struct sv_error *error);
void sv_perfetto_ftrace_free(struct sv_perfetto_ftrace *ftrace);

#endif
