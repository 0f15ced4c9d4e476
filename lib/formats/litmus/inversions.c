#include "formats/litmus/inversions.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum side {
	FIRST, /* its top is the least urgent */
	REST,  /* its top is the most urgent */
	UNRANKED,
};

struct job {
	int64_t deadline_ns;
	int64_t turn;                     /* when it last began to run or to wait */
	int64_t since_ns, since_position; /* of its open inversion; SV_UNKNOWN if it has none */
	uint32_t task, number;
	enum side side;
	size_t heap_index; /* in its side's heap */
	bool running, blocked, changed;
};

struct released {
	int64_t number;
	uint32_t job; /* SV_NONE once it is done */
};

struct task {
	SV_ARRAY(struct released) released;
	size_t done;      /* of those */
	uint32_t running; /* a job's number */
	bool has_track;
	uint32_t track;
};

struct indices {
	SV_ARRAY(uint32_t) list;
};

/* A job in a heap. The lowest key is on top, and `tie` decides between equal keys. */
struct node {
	int64_t key, tie;
	uint32_t job;
};

struct heap {
	SV_ARRAY(struct node) list;
};

struct sv_litmus_check {
	struct sv_tracker *tracker;
	size_t processors;
	int64_t now_ns, position, turns;
	SV_ARRAY(struct task) tasks;
	SV_ARRAY(struct job) jobs;
	/* Each has room for every job, so adding to it cannot fail. */
	struct heap heaps[UNRANKED];
	struct indices changed, unused;
};

static void add_index(struct indices *indices, uint32_t index)
{
	indices->list.items[indices->list.count++] = index;
}

/* Of jobs with one deadline, one that runs is the most urgent, and then the one with the earliest
 * turn. */
static struct node node_of(const struct sv_litmus_check *check, const struct job *job,
			   enum side side)
{
	const int64_t reversed = side == FIRST ? -1 : 0;

	return (struct node){ job->deadline_ns ^ reversed,
			      (job->turn + (job->running ? INT64_MIN : 0)) ^ reversed,
			      (uint32_t)(job - check->jobs.items) };
}

/* It has no branch, since none could be predicted. */
static inline bool goes_above(const struct node *a, const struct node *b)
{
	return (int)(a->key < b->key) | ((int)(a->key == b->key) & (int)(a->tie < b->tie));
}

static struct job *top_of(const struct sv_litmus_check *check, enum side side)
{
	return &check->jobs.items[check->heaps[side].list.items->job];
}

static inline void place(struct job *jobs, struct node *nodes, struct node node, size_t at)
{
	nodes[at] = node;
	jobs[node.job].heap_index = at;
}

/* Places a node in a heap that has a hole at that index. */
static inline void sift(struct job *jobs, struct heap *heap, struct node node, size_t at)
{
	struct node *const nodes = heap->list.items;
	const size_t count = heap->list.count;

	for (; at && goes_above(&node, &nodes[(at - 1) / 2]); at = (at - 1) / 2)
		place(jobs, nodes, nodes[(at - 1) / 2], at);
	for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
		child += goes_above(&nodes[child + (child + 1 < count)], &nodes[child]);
		if (!goes_above(&nodes[child], &node))
			break;
		place(jobs, nodes, nodes[child], at);
	}
	place(jobs, nodes, node, at);
}

static inline void note_change(struct sv_litmus_check *check, struct job *job)
{
	if (!job->changed)
		add_index(&check->changed, (uint32_t)(job - check->jobs.items));
	job->changed = true;
}

/* Puts a job in place of the top of that side's heap. */
static void replace_top(struct sv_litmus_check *check, enum side side, struct job *job)
{
	job->side = side;
	sift(check->jobs.items, &check->heaps[side], node_of(check, job, side), 0);
	note_change(check, job);
}

/* With the job's own side, it is only put where its rank now belongs. */
static void move(struct sv_litmus_check *check, struct job *job, enum side side)
{
	if (job->side != side && job->side != UNRANKED) {
		struct heap *heap = &check->heaps[job->side];

		if (--heap->list.count != job->heap_index)
			sift(check->jobs.items, heap, heap->list.items[heap->list.count],
			     job->heap_index);
	}
	if (job->side != side && side != UNRANKED)
		job->heap_index = check->heaps[side].list.count++;
	job->side = side;
	if (side != UNRANKED)
		sift(check->jobs.items, &check->heaps[side], node_of(check, job, side),
		     job->heap_index);
	note_change(check, job);
}

/* Either heap will do until they are next balanced, so it takes the likelier. */
static void rank_anew(struct sv_litmus_check *check, struct job *job)
{
	const bool has_room = check->heaps[FIRST].list.count < check->processors;

	move(check, job,
	     job->blocked            ? UNRANKED
	     : job->side != UNRANKED ? job->side
	     : has_room              ? FIRST
				     : REST);
}

static void balance(struct sv_litmus_check *check)
{
	while (check->heaps[REST].list.count) {
		struct job *const next = top_of(check, REST);

		if (check->heaps[FIRST].list.count < check->processors) {
			move(check, next, FIRST);
			continue;
		}

		struct job *const last = top_of(check, FIRST);

		if (!goes_above(check->heaps[REST].list.items,
				SV_COPIED(node_of(check, last, REST))))
			break;
		replace_top(check, REST, last);
		replace_top(check, FIRST, next);
	}
}

static struct sv_track *track_of(struct sv_litmus_check *check, uint32_t index)
{
	struct sv_track_store *track_store = check->tracker->track_store;
	struct task *task = &check->tasks.items[index];

	if (!task->has_track) {
		struct sv_error error;
		char id[24];

		snprintf(id, sizeof(id), "%" PRId64,
			 check->tracker->registry->tasks.items[index].id);
		task->track =
			sv_track_store_track(track_store, SV_NONE, SV_TRACK_INVERSIONS, id, &error);
		if (task->track == SV_NONE)
			return NULL;
		task->has_track = true;
		track_store->tracks.items[task->track].owner = index;
	}
	return &track_store->tracks.items[task->track];
}

static void end_inversion(struct sv_litmus_check *check, struct job *job)
{
	static const char name[] = "inversion";
	struct sv_track *track = track_of(check, job->task);
	const struct sv_span span = {
		.start_ns = job->since_ns,
		.stop_ns = check->now_ns,
		.self_ns = check->now_ns - job->since_ns,
		.position = job->since_position,
		.name = sv_names_add(&check->tracker->track_store->names, name, sizeof(name) - 1),
		.number = job->number,
	};

	if (!track || span.name == SV_NONE || !sv_track_add_span(track, span))
		check->tracker->out_of_memory = true;
	job->since_ns = SV_UNKNOWN;
}

static void judge(struct sv_litmus_check *check)
{
	balance(check);
	for (size_t i = 0; i < check->changed.list.count; i++) {
		struct job *job = &check->jobs.items[check->changed.list.items[i]];

		job->changed = false;
		if (job->since_ns == SV_UNKNOWN && job->side == FIRST && !job->running) {
			job->since_ns = check->now_ns;
			job->since_position = check->position;
		} else if (job->since_ns != SV_UNKNOWN &&
			   (job->blocked || job->running == (job->side == FIRST))) {
			end_inversion(check, job);
		}
	}
	check->changed.list.count = 0;
}

void sv_litmus_check_reach(struct sv_litmus_check *check, int64_t time_ns, int64_t position)
{
	if (time_ns != check->now_ns && check->changed.list.count)
		judge(check);
	check->now_ns = time_ns;
	check->position = position;
}

static inline struct released *find_released(const struct sv_litmus_check *check, uint32_t index,
					     uint32_t number)
{
	const struct task *task = &check->tasks.items[index];
	size_t count = task->released.count;

	if (!count || number < task->released.items[0].number)
		return NULL;
	if (task->released.items[count - 1].number > number)
		count = SV_COUNT_UP_TO(task->released, number, number);

	struct released *found = &task->released.items[count - 1];

	return found->number == number && found->job != SV_NONE ? found : NULL;
}

static struct job *find_job(const struct sv_litmus_check *check, uint32_t task, uint32_t number)
{
	const struct released *found = find_released(check, task, number);

	return found ? &check->jobs.items[found->job] : NULL;
}

static bool make_room(struct sv_litmus_check *check, size_t jobs)
{
	return SV_RESERVE(check->heaps[FIRST].list, jobs) &&
	       SV_RESERVE(check->heaps[REST].list, jobs) && SV_RESERVE(check->changed.list, jobs) &&
	       SV_RESERVE(check->unused.list, jobs);
}

static uint32_t allocate_job(struct sv_litmus_check *check)
{
	const size_t count = check->jobs.count + 1;

	if (check->unused.list.count)
		return check->unused.list.items[--check->unused.list.count];
	return count < SV_NONE && make_room(check, count) && SV_EXTEND(check->jobs, count)
		       ? (uint32_t)(count - 1)
		       : SV_NONE;
}

static void drop_done(struct task *task)
{
	size_t kept = 0;

	for (size_t i = 0; i < task->released.count; i++)
		if (task->released.items[i].job != SV_NONE)
			task->released.items[kept++] = task->released.items[i];
	task->released.count = kept;
	task->done = 0;
}

void sv_litmus_check_release(struct sv_litmus_check *check, uint32_t task, uint32_t number,
			     int64_t deadline_ns)
{
	const uint32_t index = allocate_job(check);

	if (index == SV_NONE ||
	    !SV_APPEND(check->tasks.items[task].released, (struct released){ number, index })) {
		check->tracker->out_of_memory = true;
		return;
	}

	struct job *job = &check->jobs.items[index];

	*job = (struct job){
		.deadline_ns = deadline_ns,
		.turn = check->turns++,
		.since_ns = SV_UNKNOWN,
		.task = task,
		.number = number,
		.side = UNRANKED,
		.running = check->tasks.items[task].running == number,
		.changed = job->changed, /* its last owner may have put it on the list */
	};
	rank_anew(check, job);
}

static void set_running(struct sv_litmus_check *check, struct job *job, bool running)
{
	if (!job)
		return;
	job->running = running;
	job->turn = check->turns++;
	rank_anew(check, job);
}

void sv_litmus_check_run(struct sv_litmus_check *check, uint32_t task, uint32_t number)
{
	set_running(check, find_job(check, task, check->tasks.items[task].running), false);
	set_running(check, find_job(check, task, number), true);
	check->tasks.items[task].running = number;
}

void sv_litmus_check_block(struct sv_litmus_check *check, uint32_t task, uint32_t number,
			   bool blocked)
{
	struct job *job = find_job(check, task, number);

	if (job) {
		job->blocked = blocked;
		rank_anew(check, job);
	}
}

void sv_litmus_check_complete(struct sv_litmus_check *check, uint32_t task, uint32_t number)
{
	struct released *found = find_released(check, task, number);

	if (!found)
		return;

	struct job *job = &check->jobs.items[found->job];

	job->since_ns = SV_UNKNOWN;
	move(check, job, UNRANKED);
	add_index(&check->unused, found->job);
	found->job = SV_NONE;
	if (2 * ++check->tasks.items[task].done > check->tasks.items[task].released.count)
		drop_done(&check->tasks.items[task]);
}

struct sv_litmus_check *sv_litmus_check_new(struct sv_tracker *tracker, size_t files)
{
	struct sv_litmus_check *check = calloc(1, sizeof(*check));

	if (check) {
		check->tracker = tracker;
		check->processors = files;
	}
	return check;
}

bool sv_litmus_check_registered(struct sv_litmus_check *check)
{
	const struct sv_registry *registry = check->tracker->registry;

	if (check->processors < registry->processors.count)
		check->processors = registry->processors.count;
	return SV_EXTEND(check->tasks, registry->tasks.count);
}

struct sv_litmus_check *sv_litmus_check_copy(const struct sv_litmus_check *check,
					     struct sv_tracker *tracker)
{
	struct sv_litmus_check *copy = sv_litmus_check_new(tracker, check->processors);
	bool ok = copy && make_room(copy, check->jobs.count) && SV_COPY(copy->jobs, check->jobs) &&
		  SV_COPY(copy->heaps[FIRST].list, check->heaps[FIRST].list) &&
		  SV_COPY(copy->heaps[REST].list, check->heaps[REST].list) &&
		  SV_COPY(copy->changed.list, check->changed.list) &&
		  SV_COPY(copy->unused.list, check->unused.list);

	for (size_t i = 0; ok && i < check->tasks.count; i++) {
		struct task task = check->tasks.items[i];

		task.released = (typeof(task.released)){ 0 };
		ok = SV_APPEND(copy->tasks, task) &&
		     SV_COPY(copy->tasks.items[i].released, check->tasks.items[i].released);
	}
	if (!ok) {
		sv_litmus_check_free(copy);
		return NULL;
	}
	copy->now_ns = check->now_ns;
	copy->position = check->position;
	copy->turns = check->turns;
	return copy;
}

void sv_litmus_check_free(struct sv_litmus_check *check)
{
	if (!check)
		return;
	for (size_t i = 0; i < check->tasks.count; i++)
		free(check->tasks.items[i].released.items);
	free(check->tasks.items);
	free(check->jobs.items);
	free(check->heaps[FIRST].list.items);
	free(check->heaps[REST].list.items);
	free(check->changed.list.items);
	free(check->unused.list.items);
	free(check);
}
