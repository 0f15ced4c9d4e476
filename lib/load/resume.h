/* Points of a streamed trace from which it can be read again, so that a second pass need not start
 * at its beginning. Each is a copy of the registry, the tracker and the reader's own state. */
#ifndef SV_LOAD_RESUME_H
#define SV_LOAD_RESUME_H

#include "load/reader.h"

enum {
	SV_MOST_RESUME_POINTS = 64
};

struct sv_counter_so_far {
	double last, highest;
	bool is_set;
};

/* What a store keeps of the time that it skips. */
struct sv_counters_so_far {
	SV_ARRAY(struct sv_counter_so_far) of_kind[SV_COUNTER_FREQUENCY + 1]; /* by owner */
};

struct sv_resume_point {
	struct sv_registry registry;
	struct sv_tracker tracker; /* it tells no sink; resuming gives it the registry above */
	struct sv_counters_so_far counters;
	void *saved; /* by the reader */
};

/* Zeroed, it has none. */
struct sv_resume_points {
	SV_ARRAY(struct sv_resume_point) list; /* evenly spaced, in order */
	struct sv_counters_so_far counters;
	unsigned halvings; /* of the list */
	size_t steps;      /* since the last point */
};

/* The tracker must have this sink from its first event on. */
struct sv_sink sv_resume_points_sink(struct sv_resume_points *points);
/* After each of the reader's steps. False when memory runs out. */
bool sv_resume_points_step(struct sv_resume_points *points, const struct sv_reader *reader,
			   const struct sv_tracker *tracker);
/* The last point before that time, or NULL. The caller may take its registry and its tracker, and
 * leave them zeroed. */
struct sv_resume_point *sv_resume_point_before(const struct sv_resume_points *points,
					       int64_t time_ns);
/* Tells a tracker's sinks how the counters stood at the point. */
void sv_resume_counters(const struct sv_resume_point *point, struct sv_tracker *tracker);
/* Leaves it zeroed. */
void sv_resume_points_free(struct sv_resume_points *points);

#endif
