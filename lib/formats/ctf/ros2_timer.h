/* Finds the release of each callback of a ROS 2 timer, which no event records, and makes it a job.
 *
 * rcl makes a timer due one period after it was made, and after each call at the next time on that
 * grid. But cancel(), reset() and simulated time move the grid and leave no event. So a callback
 * that is late for no visible reason is held until a later one is on time, which shows that the
 * grid still stands. */
#ifndef SV_CTF_ROS2_TIMER_H
#define SV_CTF_ROS2_TIMER_H

#include "model/job_tracks.h"

struct sv_ros2_call {
	int64_t start_ns, stop_ns; /* the stop is SV_UNKNOWN if the trace ends first */
	int64_t position;
	uint32_t thread; /* its id, or SV_NONE */
	bool after_loss; /* the timer may have been called unseen */
	/* Each of these may be SV_UNKNOWN. */
	int64_t busy_until_ns; /* the end of the latest other callback in its process */
	int64_t woken_ns;      /* its thread's last wake-up */
};

/* Zero it, and set the first three members. */
struct sv_ros2_timer {
	int64_t period_ns;
	int64_t due_ns; /* for the first held call */
	uint32_t track; /* of its jobs */

	SV_ARRAY(struct sv_ros2_call) held;
	bool has_fired;
	bool may_be_due;              /* the last call seemed to skip a time, but only just */
	int64_t moves, first_move_ns; /* of its grid */
};

/* These return false when memory runs out. */
bool sv_ros2_timer_add(struct sv_ros2_timer *timer, const struct sv_ros2_call *call,
		       struct sv_track_store *track_store);
/* Gives the jobs of the held calls. */
bool sv_ros2_timer_flush(struct sv_ros2_timer *timer, struct sv_track_store *track_store);

#endif
