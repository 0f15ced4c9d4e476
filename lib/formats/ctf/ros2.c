#include "formats/ctf/ros2.h"

#include "formats/ctf/ros2_timer.h"
#include "formats/span_deadlines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	DEEPEST = 8 /* of callbacks that spin an executor inside them */
};

enum role {
	STARTS = 1,
	ENDS,
};

enum field {
	CALLBACK,
	PID,
	TID,
	PROCNAME,
};

#define FIELDS "callback", "?common_vpid", "?common_vtid", "?common_procname"

static const struct sv_ctf_rule rules[] = {
	{ "ros2:callback_start", STARTS, { FIELDS } },
	{ "ros2:callback_end", ENDS, { FIELDS } },
};

struct sv_ros2_callback {
	bool is_known;
	uint32_t version, checked_version; /* its own, and that of the names when last looked up */
	uint32_t name;                     /* in the track store */
	uint32_t losses;                   /* by its last call */
	struct sv_ros2_timer timer;        /* with no period if it is no timer's */
};

struct open_call {
	struct sv_ros2_call call;
	uint32_t callback, handle, losses;
};

struct sv_ros2_thread {
	uint32_t track; /* plus one; 0 until it has one */
	int64_t tid;    /* the kernel's, where that is known */
	struct open_call open[DEEPEST];
	uint32_t depth;
};

bool sv_ros2_start(struct sv_ros2 *ros2)
{
	if (!sv_ctf_find_type(ros2->types, rules->pattern))
		return true;
	ros2->names.types = ros2->types;
	return sv_ros2_names_start(&ros2->names) &&
	       (ros2->bindings = sv_ctf_bind(ros2->types, rules, SV_COUNT(rules)));
}

void sv_ros2_free(struct sv_ros2 *ros2)
{
	for (size_t i = 0; i < ros2->callbacks.count; i++)
		free(ros2->callbacks.items[i].timer.held.items);
	free(ros2->callbacks.items);
	free(ros2->threads.items);
	free(ros2->busy_until_ns.items);
	free(ros2->bindings);
	sv_ros2_names_free(&ros2->names);
	sv_names_free(&ros2->callback_keys);
	sv_names_free(&ros2->thread_keys);
	*ros2 = (struct sv_ros2){ 0 };
}

static uint32_t add_key(struct sv_names *keys, int64_t pid, int64_t id)
{
	const int64_t key[] = { pid, id };

	return sv_names_add(keys, (const char *)key, sizeof(key));
}

static bool add_track(struct sv_ros2 *ros2, struct sv_ros2_thread *thread,
		      const struct sv_ctf_event *event, const struct sv_ctf_value *values,
		      struct sv_error *error)
{
	struct sv_track_store *store = ros2->tracker->track_store;
	const char *name = values[PROCNAME].length ? values[PROCNAME].text : "callbacks";
	const uint32_t group = sv_track_store_group(
		store, sv_plain_integer(sv_max(values[PID].number, 0)).text, error);

	thread->tid = event->tid != SV_UNKNOWN ? event->tid : sv_max(values[TID].number, 0);
	if (group != SV_NONE)
		thread->track = sv_track_store_track(store, group, SV_TRACK_THREAD,
						     sv_plain_integer(thread->tid).text, error) +
				1;
	if (!thread->track)
		return false;
	return (SV_EXTEND(ros2->busy_until_ns, (size_t)group + 1) || sv_fail_memory(error)) &&
	       sv_heading_rename(&store->tracks.items[thread->track - 1].heading, name, error) &&
	       (store->groups.items[group].name ||
		sv_heading_rename(&store->groups.items[group], name, error));
}

/* NULL on failure. A kernel's events may tell which thread it is only after its first callbacks. */
static struct sv_ros2_thread *find_thread(struct sv_ros2 *ros2, const struct sv_ctf_event *event,
					  const struct sv_ctf_value *values, struct sv_error *error)
{
	const uint32_t index =
		add_key(&ros2->thread_keys, values[PID].number,
			values[TID].number != SV_UNKNOWN ? values[TID].number : event->tid);

	if (index == SV_NONE || !SV_EXTEND(ros2->threads, (size_t)index + 1)) {
		sv_fail_memory(error);
		return NULL;
	}

	struct sv_ros2_thread *thread = &ros2->threads.items[index];

	if (!thread->track && !add_track(ros2, thread, event, values, error))
		return NULL;

	struct sv_track *track = &ros2->tracker->track_store->tracks.items[thread->track - 1];

	if (track->owner == SV_NONE && event->tid != SV_UNKNOWN) {
		thread->tid = event->tid;
		track->owner = sv_idmap_find(&ros2->tracker->registry->task_ids, event->tid);
	}
	return thread;
}

static bool warn_of_moves(const struct sv_ros2 *ros2, const struct sv_ros2_callback *callback,
			  struct sv_error *error)
{
	const struct sv_ros2_timer *timer = &callback->timer;
	struct sv_task_params params;

	if (!timer->moves)
		return true;

	const char *name = sv_names_text(&ros2->tracker->track_store->names, callback->name);

	if (!sv_find_task_params(ros2->settings, -1, name, timer->period_ns, &params, error))
		return false;

	const bool is_judged = params.deadline_ns != SV_UNKNOWN;

	sv_warn(ros2->settings->warnings, is_judged ? SV_WARN_INCONCLUSIVE : SV_WARN_NOTE,
		"%s%s left its grid at %s, as after a reset or in simulated time, so its releases from then on are estimates",
		is_judged ? "misses may go unseen: " : "", name,
		sv_duration(timer->first_move_ns).text);
	return true;
}

static bool end_timer(struct sv_ros2 *ros2, struct sv_ros2_callback *callback,
		      struct sv_error *error)
{
	const bool ok = (sv_ros2_timer_flush(&callback->timer, ros2->tracker->track_store) ||
			 sv_fail_memory(error)) &&
			warn_of_moves(ros2, callback, error);

	free(callback->timer.held.items);
	callback->timer = (struct sv_ros2_timer){ 0 };
	return ok;
}

/* Looks the callback up if it is new, or if another may have been made at its address. */
static bool identify(struct sv_ros2 *ros2, struct sv_ros2_callback *callback, uint32_t group,
		     const struct sv_ctf_value *values, struct sv_error *error)
{
	struct sv_track_store *store = ros2->tracker->track_store;
	struct sv_ros2_identity identity;
	char address[64];

	if (callback->is_known && callback->checked_version == ros2->names.version)
		return true;
	if (!sv_ros2_identify(&ros2->names, values[PID].number, values[CALLBACK].number, &identity))
		return sv_fail_memory(error);
	callback->checked_version = ros2->names.version;
	if (callback->is_known && callback->version == identity.version)
		return true;
	if (!end_timer(ros2, callback, error))
		return false;
	snprintf(address, sizeof(address), "%.24s%s0x%" PRIx64, values[PROCNAME].text,
		 values[PROCNAME].length ? " " : "", (uint64_t)values[CALLBACK].number);

	const char *name = identity.name ? identity.name : address;

	ros2->unnamed += !identity.name;
	callback->is_known = true;
	callback->version = identity.version;
	callback->name = sv_names_add(&store->names, name, strlen(name));
	if (callback->name == SV_NONE)
		return sv_fail_memory(error);
	if (identity.period_ns == SV_UNKNOWN)
		return true;
	callback->timer =
		(struct sv_ros2_timer){ identity.period_ns, identity.made_ns + identity.period_ns,
					.track = sv_add_job_track(store, group, name,
								  identity.period_ns, error) };
	return callback->timer.track != SV_NONE;
}

/* Drops the open calls from that depth on, whose ends are not in the trace. */
static void drop_calls(struct sv_ros2 *ros2, struct sv_ros2_thread *thread, uint32_t depth)
{
	while (thread->depth > depth) {
		const struct open_call *open = &thread->open[--thread->depth];

		sv_track_store_cancel(ros2->tracker->track_store, open->handle);
		ros2->callbacks.items[open->callback].losses = open->losses - 1;
	}
}

static uint32_t find_open(const struct sv_ros2_thread *thread, uint32_t callback)
{
	uint32_t depth = 0;

	while (depth < thread->depth && thread->open[depth].callback != callback)
		depth++;
	return depth;
}

static bool start_call(struct sv_ros2 *ros2, struct sv_ros2_thread *thread, uint32_t index,
		       const struct sv_ctf_event *event, int64_t time_ns)
{
	struct sv_track_store *store = ros2->tracker->track_store;
	struct sv_ros2_callback *callback = &ros2->callbacks.items[index];
	const int64_t busy_until_ns =
		ros2->busy_until_ns.items[store->tracks.items[thread->track - 1].group];
	const bool is_stale = thread->depth && thread->open->losses != event->other_losses;

	drop_calls(ros2, thread,
		   is_stale ? 0 : (uint32_t)sv_min(find_open(thread, index), DEEPEST - 1));

	struct open_call *open = &thread->open[thread->depth];

	*open = (struct open_call){
		{ time_ns, SV_UNKNOWN, event->position,
		  thread->tid > 0 && thread->tid < SV_NONE ? (uint32_t)thread->tid : SV_NONE,
		  callback->losses != event->other_losses,
		  busy_until_ns ? busy_until_ns : SV_UNKNOWN,
		  event->woken_ns == SV_UNKNOWN ? SV_UNKNOWN
						: event->woken_ns - (event->time_ns - time_ns) },
		index,
		sv_track_store_begin(store, thread->track - 1,
				     (struct sv_span){ .start_ns = time_ns,
						       .position = event->position,
						       .name = callback->name }),
		event->other_losses,
	};
	callback->losses = event->other_losses;
	thread->depth += open->handle != SV_NONE;
	return open->handle != SV_NONE;
}

/* Ends the innermost call. The time is SV_UNKNOWN at the end of the trace. */
static bool end_call(struct sv_ros2 *ros2, struct sv_ros2_thread *thread, int64_t time_ns)
{
	struct sv_track_store *store = ros2->tracker->track_store;
	struct open_call *open = &thread->open[--thread->depth];
	struct sv_ros2_timer *timer = &ros2->callbacks.items[open->callback].timer;

	sv_track_store_end(store, open->handle, time_ns);
	open->call.stop_ns = time_ns;
	ros2->busy_until_ns.items[store->tracks.items[thread->track - 1].group] = time_ns;
	return !timer->period_ns || sv_ros2_timer_add(timer, &open->call, store);
}

bool sv_ros2_take(struct sv_ros2 *ros2, const struct sv_ctf_event *event, int64_t time_ns,
		  struct sv_error *error)
{
	const struct sv_ctf_binding *binding = &ros2->bindings[event->type];
	struct sv_ctf_value values[SV_CTF_MOST_BOUND];

	if (!binding->role)
		return sv_ros2_names_take(&ros2->names, event, time_ns) || sv_fail_memory(error);
	sv_ctf_get_values(&ros2->types->list.items[event->type], binding, event, values);
	ros2->tracker->registry->info.has_spans = true;

	struct sv_ros2_thread *thread = find_thread(ros2, event, values, error);
	const uint32_t index =
		add_key(&ros2->callback_keys, values[PID].number, values[CALLBACK].number);

	if (!thread)
		return false;
	if (index == SV_NONE || !SV_EXTEND(ros2->callbacks, (size_t)index + 1))
		return sv_fail_memory(error);
	if (binding->role == STARTS)
		return identify(ros2, &ros2->callbacks.items[index],
				ros2->tracker->track_store->tracks.items[thread->track - 1].group,
				values, error) &&
		       (start_call(ros2, thread, index, event, time_ns) || sv_fail_memory(error));

	const uint32_t depth = find_open(thread, index);
	const bool is_sure =
		depth < thread->depth && thread->open[depth].losses == event->other_losses;

	drop_calls(ros2, thread, depth + is_sure);
	return !is_sure || end_call(ros2, thread, time_ns) || sv_fail_memory(error);
}

bool sv_ros2_finish(struct sv_ros2 *ros2, uint32_t losses, struct sv_error *error)
{
	bool ok = true;

	for (size_t i = 0; i < ros2->threads.count; i++) {
		struct sv_ros2_thread *thread = &ros2->threads.items[i];

		if (thread->depth && thread->open->losses != losses)
			drop_calls(ros2, thread, 0);
		while (ok && thread->depth)
			ok = end_call(ros2, thread, SV_UNKNOWN) || sv_fail_memory(error);
	}
	for (size_t i = 0; ok && i < ros2->callbacks.count; i++)
		ok = end_timer(ros2, &ros2->callbacks.items[i], error);
	if (ros2->unnamed)
		sv_warn(ros2->settings->warnings, SV_WARN_NOTE,
			"%s %s only by %s, and no timer among them has jobs; start tracing before the nodes",
			sv_count(ros2->unnamed).text,
			sv_plural(ros2->unnamed, "callback is known", "callbacks are known"),
			sv_plural(ros2->unnamed, "its address", "their addresses"));
	return ok;
}
