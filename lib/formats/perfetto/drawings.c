#include "formats/perfetto/drawings.h"

#include "base/decimal.h"

#include <stdlib.h>
#include <string.h>

struct sv_perfetto_drawing {
	uint32_t main_tid, render_tid; /* or SV_NONE */
	/* When it started, was handed to RenderThread, and was done there; or SV_UNKNOWN. */
	int64_t start_ns, handed_ns, rendered_ns;
	bool is_marked; /* RenderThread's markers gave the last two */
};

/* A thread that draws frames. Each drawing may be SV_NONE. */
struct sv_perfetto_drawer {
	uint32_t drawing; /* its latest that has not ended */
	/* Of a main thread. Android 12 starts a frame at its vsync, even if the thread is still at
	 * work on an earlier one. */
	uint32_t earlier;
	int64_t render_tid; /* the RenderThread that it last woke, or 0 */
	bool has_handed_over;
	uint32_t depth;   /* of a RenderThread's open spans, from that of its drawing in */
	int64_t slept_ns; /* when it last did */
	bool asleep;
};

static int64_t key_of(int64_t pid, uint64_t token)
{
	return (int64_t)(token + ((uint64_t)pid << 40));
}

/* These two find or add, and return NULL when memory runs out. */
static struct sv_perfetto_drawing *find_drawing(struct sv_perfetto_drawings *drawings, int64_t key)
{
	const uint32_t index = sv_idmap_find(&drawings->by_token, key),
		       count = (uint32_t)drawings->list.count;

	if (index != SV_NONE)
		return &drawings->list.items[index];
	return SV_APPEND(drawings->list,
			 (struct sv_perfetto_drawing){ SV_NONE, SV_NONE, SV_UNKNOWN, SV_UNKNOWN,
						       SV_UNKNOWN, false }) &&
			       sv_idmap_put(&drawings->by_token, key, count)
		       ? &drawings->list.items[count]
		       : NULL;
}

static struct sv_perfetto_drawer *known_thread(const struct sv_perfetto_drawings *drawings,
					       int64_t tid)
{
	const uint32_t index = sv_idmap_find(&drawings->thread_ids, tid);

	return index == SV_NONE ? NULL : &drawings->threads.items[index];
}

static struct sv_perfetto_drawer *find_thread(struct sv_perfetto_drawings *drawings, int64_t tid)
{
	const size_t count = drawings->threads.count;
	const bool is_new = sv_idmap_find(&drawings->thread_ids, tid) == SV_NONE;

	if (is_new && (!SV_EXTEND(drawings->threads, count + 1) ||
		       !sv_idmap_put(&drawings->thread_ids, tid, (uint32_t)count)))
		return NULL;

	struct sv_perfetto_drawer *thread = known_thread(drawings, tid);

	if (is_new && thread)
		thread->drawing = thread->earlier = SV_NONE;
	return thread;
}

/* Of "B|PID|NAME TOKEN", and perhaps more after a space. */
static bool read_key(struct sv_substring marker, const char *name, int64_t *key)
{
	const char *const end = marker.at + marker.length, *const pid_at = marker.at + strlen("B|"),
			  *const bar = memchr(pid_at, '|', (size_t)(end - pid_at));
	int64_t pid, token;

	if (!bar || (size_t)(end - bar) <= strlen(name) + 1 ||
	    memcmp(bar + 1, name, strlen(name)) != 0)
		return false;

	const char *const token_at = bar + 1 + strlen(name), *const space = memchr(
								     token_at, ' ',
								     (size_t)(end - token_at));

	if (!sv_decimal_to_integer(pid_at, (size_t)(bar - pid_at), &pid) ||
	    !sv_decimal_to_integer(token_at, (size_t)((space ? space : end) - token_at), &token))
		return false;
	*key = key_of(pid, (uint64_t)token);
	return true;
}

static bool take_begin(struct sv_perfetto_drawings *drawings, const struct sv_linux_event *event,
		       int64_t time_ns)
{
	int64_t key;
	const bool renders = read_key(event->marker, "DrawFrames ", &key);

	if (!renders && !read_key(event->marker, "Choreographer#doFrame ", &key))
		return true;

	struct sv_perfetto_drawing *drawing = find_drawing(drawings, key);
	struct sv_perfetto_drawer *thread = drawing ? find_thread(drawings, event->tid) : NULL;

	if (!thread)
		return false;
	*(renders ? &drawing->render_tid : &drawing->main_tid) = (uint32_t)event->tid;
	if (renders) {
		drawing->handed_ns = drawing->is_marked ? drawing->handed_ns : time_ns;
		drawing->is_marked = true;
		thread->drawing = (uint32_t)(drawing - drawings->list.items);
		thread->depth = 1;
	}
	return true;
}

static bool take_marker(struct sv_perfetto_drawings *drawings, const struct sv_linux_event *event,
			int64_t time_ns)
{
	const struct sv_substring text = event->marker;
	struct sv_perfetto_drawer *thread = known_thread(drawings, event->tid);

	if (!text.length || (text.length > 1 && text.at[1] != '|'))
		return true;
	if (*text.at == 'E' && thread && thread->depth && !--thread->depth)
		drawings->list.items[thread->drawing].rendered_ns = time_ns;
	if (*text.at != 'B' || text.length == 1)
		return true;
	if (thread && thread->depth)
		thread->depth++;
	return take_begin(drawings, event, time_ns);
}

/* With no markers, RenderThread is taken to have finished a drawing when it last went to sleep. */
static void stop_rendering(struct sv_perfetto_drawings *drawings, struct sv_perfetto_drawer *thread,
			   int64_t time_ns)
{
	struct sv_perfetto_drawing *drawing =
		thread->drawing == SV_NONE ? NULL : &drawings->list.items[thread->drawing];

	if (drawing && !drawing->is_marked)
		drawing->rendered_ns =
			thread->slept_ns > drawing->handed_ns ? thread->slept_ns : time_ns;
}

static bool has_slept_through(const struct sv_perfetto_drawer *thread,
			      const struct sv_perfetto_drawing *drawing)
{
	return thread->asleep && thread->slept_ns <= drawing->start_ns;
}

/* RenderThread has woken its main thread. */
static void hand_over(struct sv_perfetto_drawings *drawings, struct sv_perfetto_drawer *owner,
		      struct sv_perfetto_drawer *render, int64_t time_ns)
{
	const uint32_t index = owner->earlier != SV_NONE ? owner->earlier : owner->drawing;
	struct sv_perfetto_drawing *drawing =
		index == SV_NONE ? NULL : &drawings->list.items[index];

	owner->earlier = SV_NONE;
	if (!drawing || has_slept_through(owner, drawing))
		return;
	owner->has_handed_over = true;
	if (drawing->is_marked || render->depth)
		return;
	stop_rendering(drawings, render, time_ns);
	drawing->render_tid = (uint32_t)owner->render_tid;
	drawing->handed_ns = time_ns;
	drawing->rendered_ns = SV_UNKNOWN;
	render->drawing = index;
}

/* A waking with no flags may be an interrupt's, so the process tree has a say. */
static bool take_wakeup(struct sv_perfetto_drawings *drawings, const struct sv_linux_event *event,
			int64_t time_ns)
{
	static const char name[] = "RenderThread";
	const struct sv_linux_task *task = &event->wakeup.task;
	struct sv_perfetto_drawer *waker = known_thread(drawings, event->tid),
				  *woken = known_thread(drawings, task->tid);
	const bool by_thread = waker && event->context < SV_LINUX_IN_SOFTIRQ;

	if (by_thread && woken && woken->render_tid && woken->render_tid == event->tid)
		hand_over(drawings, woken, waker, time_ns);
	if (woken)
		woken->asleep = false;
	if (!by_thread)
		return true;
	if (task->comm.length != strlen(name) || memcmp(task->comm.at, name, strlen(name)) != 0)
		return true;

	const struct sv_perfetto_task *known =
		sv_perfetto_task(&drawings->prescan->threads, task->tid);

	if (known ? known->pid != event->tid : waker->has_handed_over)
		return true;
	waker->render_tid = task->tid;
	return find_thread(drawings, task->tid) != NULL;
}

static void take_switch(struct sv_perfetto_drawings *drawings, const struct sv_linux_switch *change,
			int64_t time_ns)
{
	struct sv_perfetto_drawer *thread = known_thread(drawings, change->prev.tid);

	if (!drawings->has_switches)
		drawings->switched.from_ns = time_ns;
	drawings->has_switches = true;
	drawings->switched.to_ns = time_ns;
	if (thread && change->prev_state == SV_LINUX_INTERRUPTIBLE) {
		thread->slept_ns = time_ns;
		thread->asleep = true;
	}
	if ((thread = known_thread(drawings, change->next.tid)))
		thread->asleep = false;
}

bool sv_perfetto_watch_kernel(struct sv_perfetto_drawings *drawings,
			      const struct sv_linux_event *event, int64_t time_ns)
{
	if (event->kind == SV_LINUX_SWITCH)
		take_switch(drawings, &event->sched_switch, time_ns);
	if (event->kind == SV_LINUX_WAKING || event->kind == SV_LINUX_WAKEUP)
		return take_wakeup(drawings, event, time_ns);
	return event->kind != SV_LINUX_MARKER || take_marker(drawings, event, time_ns);
}

/* A drawing that the main thread slept through is one of RenderThread's own animations. Returns
 * whether it is yet to be handed over. */
static bool leave_drawing(struct sv_perfetto_drawer *owner, struct sv_perfetto_drawing *drawing)
{
	owner->drawing = SV_NONE;
	if (drawing->handed_ns == SV_UNKNOWN && drawing->main_tid == SV_NONE &&
	    owner->has_handed_over && has_slept_through(owner, drawing)) {
		drawing->main_tid = drawing->render_tid = (uint32_t)owner->render_tid;
		drawing->handed_ns = drawing->start_ns;
	}
	return drawing->handed_ns == SV_UNKNOWN;
}

bool sv_perfetto_begin_drawing(struct sv_perfetto_drawings *drawings, int32_t pid, uint64_t token,
			       int64_t time_ns)
{
	struct sv_perfetto_drawing *drawing = find_drawing(drawings, key_of(pid, token));
	struct sv_perfetto_drawer *owner = drawing ? find_thread(drawings, pid) : NULL;

	if (!owner || drawing->start_ns != SV_UNKNOWN || owner->depth)
		return owner != NULL;

	const uint32_t before = owner->drawing;

	if (before != SV_NONE && leave_drawing(owner, &drawings->list.items[before]) &&
	    owner->earlier == SV_NONE)
		owner->earlier = before;
	drawing->start_ns = time_ns;
	owner->drawing = (uint32_t)(drawing - drawings->list.items);
	return true;
}

void sv_perfetto_end_drawing(struct sv_perfetto_drawings *drawings, int32_t pid, uint64_t token)
{
	const uint32_t index = sv_idmap_find(&drawings->by_token, key_of(pid, token));
	struct sv_perfetto_drawing *drawing = &drawings->list.items[index];
	struct sv_perfetto_drawer *owner = known_thread(drawings, pid);

	if (owner->earlier == index)
		owner->earlier = SV_NONE;
	if (owner->drawing == index && !owner->depth)
		leave_drawing(owner, drawing);

	struct sv_perfetto_drawer *render = known_thread(drawings, drawing->render_tid);

	if (!render || drawing->is_marked)
		return;
	if (drawing->rendered_ns == SV_UNKNOWN && render->asleep &&
	    render->slept_ns > drawing->handed_ns)
		drawing->rendered_ns = render->slept_ns;
	if (render->drawing == index && !render->depth)
		render->drawing = SV_NONE;
}

bool sv_perfetto_is_inferred(const struct sv_perfetto_drawings *drawings, int32_t pid,
			     uint64_t token)
{
	const struct sv_perfetto_drawing *drawing =
		&drawings->list.items[sv_idmap_find(&drawings->by_token, key_of(pid, token))];

	return drawing->handed_ns != SV_UNKNOWN && !drawing->is_marked;
}

bool sv_perfetto_schedule_covers(const struct sv_perfetto_drawings *drawings, struct sv_range range)
{
	return !drawings->has_switches || (range.from_ns >= drawings->switched.from_ns &&
					   range.to_ns <= drawings->switched.to_ns);
}

/* Some frames are drawn by another thread of their process. So the main thread is named only if it
 * has handed a frame over, or if the trace could not have shown that. */
size_t sv_perfetto_find_stages(const struct sv_perfetto_drawings *drawings, int32_t pid,
			       uint64_t token, int64_t start_ns,
			       struct sv_stage stages[SV_PERFETTO_MOST_STAGES])
{
	const struct sv_perfetto_drawing *drawing =
		&drawings->list.items[sv_idmap_find(&drawings->by_token, key_of(pid, token))];
	const uint32_t main_tid =
		drawing->main_tid != SV_NONE ? drawing->main_tid
		: known_thread(drawings, pid)->has_handed_over || !drawings->has_switches
			? (uint32_t)pid
			: SV_NONE;
	const bool handed = drawing->handed_ns != SV_UNKNOWN;

	stages[0] = (struct sv_stage){ "the wait to start", main_tid, 0 };
	stages[1] = (struct sv_stage){ handed ? "the main thread" : "drawing", main_tid, start_ns };
	stages[2] = (struct sv_stage){ "RenderThread", drawing->render_tid, drawing->handed_ns };
	stages[3] = (struct sv_stage){ "the GPU", SV_NONE, drawing->rendered_ns };
	return !handed ? 2 : drawing->rendered_ns == SV_UNKNOWN ? 3 : 4;
}

void sv_perfetto_drawings_free(struct sv_perfetto_drawings *drawings)
{
	free(drawings->list.items);
	sv_idmap_free(&drawings->by_token);
	free(drawings->threads.items);
	sv_idmap_free(&drawings->thread_ids);
}
