/* Makes spans of the callbacks of ROS 2, on their threads' tracks, and jobs of timers' callbacks.
 */
#ifndef SV_CTF_ROS2_H
#define SV_CTF_ROS2_H

#include "formats/ctf/ros2_names.h"
#include "formats/format.h"

struct sv_ros2_callback;
struct sv_ros2_thread;

/* Zero it, and set the first three members. */
struct sv_ros2 {
	const struct sv_ctf_types *types;
	const struct sv_read_settings *settings;
	struct sv_tracker *tracker;

	struct sv_ctf_binding *bindings; /* NULL if the trace has no callbacks */
	struct sv_ros2_names names;
	/* Each key starts with a process. */
	struct sv_names callback_keys, thread_keys;
	SV_ARRAY(struct sv_ros2_callback) callbacks;
	SV_ARRAY(struct sv_ros2_thread) threads;
	SV_ARRAY(int64_t)
	busy_until_ns; /* by the track store's group: when a callback last ended */
	int64_t unnamed;
};

/* Free it even if memory runs out. */
bool sv_ros2_start(struct sv_ros2 *ros2);

static inline bool sv_ros2_wants(const struct sv_ros2 *ros2, uint32_t type)
{
	return ros2->bindings && (ros2->bindings[type].role || ros2->names.bindings[type].role);
}

/* Takes an event that it wants, whose time from the origin is that. */
bool sv_ros2_take(struct sv_ros2 *ros2, const struct sv_ctf_event *event, int64_t time_ns,
		  struct sv_error *error);
/* Gives the last jobs, and adds warnings. `losses` is as `other_losses` in an event. */
bool sv_ros2_finish(struct sv_ros2 *ros2, uint32_t losses, struct sv_error *error);
void sv_ros2_free(struct sv_ros2 *ros2);

#endif
