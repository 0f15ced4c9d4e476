/* Finds what a trace cannot tell and the system can, as the lines that linux/facts.h reads.
 *
 * A thread is looked up when a switch first names it, and again when something may have changed.
 * So the cost follows the threads that run, and not those that exist. */
#ifndef SV_RECORD_FACTS_H
#define SV_RECORD_FACTS_H

#include "base/idmap.h"
#include "linux/event.h"
#include "record/cgroups.h"

struct sv_thread_name {
	int32_t tid;
	char text[16];
};

struct sv_known_thread {
	struct sv_thread_name name;
	bool is_deadline; /* by its last switch */
	int64_t looked_ns, next_look_ns;
	uint32_t digest; /* of its last fact */
};

struct sv_cpu_frequency {
	int64_t khz, top_khz; /* 0 if unknown */
};

/* Zero it, and call sv_fact_finder_start(). */
struct sv_fact_finder {
	/* Its user takes these two, and empties them. */
	struct sv_text facts;
	SV_ARRAY(struct sv_thread_name) names;
	int64_t own_processes[3]; /* this process, then any that its user adds, or 0 */
	int64_t threads_born;

	struct sv_cgroups cgroups;
	SV_ARRAY(struct sv_known_thread) threads;
	struct sv_idmap thread_ids;
	int64_t changed_ns; /* when some thread's settings last changed */
	SV_ARRAY(struct sv_cpu_frequency) cpus;
	struct sv_text file, line;
};

/* `root` comes before the paths of /proc and /sys. Running out of memory shows in `facts`. */
void sv_fact_finder_start(struct sv_fact_finder *finder, const char *root, size_t cpus);
/* Forgets what it has said, and states the machine's facts again. */
void sv_fact_finder_restate(struct sv_fact_finder *finder);
/* Whether it wants to be given the events of that name. */
bool sv_fact_finder_wants(const char *event_name);
/* The facts that this adds are to go before the event. */
void sv_fact_finder_take(struct sv_fact_finder *finder, const struct sv_linux_event *event);
void sv_fact_finder_free(struct sv_fact_finder *finder);

#endif
