/* Names the callbacks of ROS 2 by their node and their timer, topic or service.
 *
 * Events know each of those by its address, and say what it is once, when it is made. */
#ifndef SV_CTF_ROS2_NAMES_H
#define SV_CTF_ROS2_NAMES_H

#include "formats/ctf/types.h"

struct sv_ros2_object;

/* Zero it, and set the types. */
struct sv_ros2_names {
	const struct sv_ctf_types *types;
	struct sv_ctf_binding *bindings;
	struct sv_names keys;                    /* a process, a kind of object and its address */
	SV_ARRAY(struct sv_ros2_object) objects; /* by key */
	struct sv_names texts;
	struct sv_idmap timers_alike; /* by a timer's plain name: how many have it */
	uint32_t version;             /* it rises whenever a callback is made */
};

struct sv_ros2_identity {
	const char *name; /* NULL if the trace began too late to tell; else it lasts */
	/* Of a timer: */
	int64_t period_ns; /* SV_UNKNOWN for any other callback */
	int64_t made_ns;
	uint32_t version; /* when the callback was made; another at its address has another */
};

/* These return false when memory runs out. */
bool sv_ros2_names_start(struct sv_ros2_names *names);
/* Takes an event whose binding has a role. The time is from the origin. */
bool sv_ros2_names_take(struct sv_ros2_names *names, const struct sv_ctf_event *event,
			int64_t time_ns);
bool sv_ros2_identify(struct sv_ros2_names *names, int64_t pid, int64_t callback,
		      struct sv_ros2_identity *identity);
void sv_ros2_names_free(struct sv_ros2_names *names);

#endif
