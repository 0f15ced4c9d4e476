#include "record/facts.h"

#include "base/clock.h"
#include "record/description.h"
#include "record/system_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <zlib.h>

enum {
	POLICY_DEADLINE = 6,
	/* After a change that may be any thread's, each is looked up again, but not this soon. */
	LEAST_REST_NS = 500000000,
};

/* Some kernels have no event for a change. */
#define LONGEST_REST_NS INT64_C(10000000000)

/* As in sched_setattr(2), which older C libraries lack. */
struct scheduling {
	uint32_t size, policy;
	uint64_t flags;
	int32_t nice;
	uint32_t priority;
	uint64_t runtime_ns, deadline_ns, period_ns;
};

static int64_t read_number(struct sv_fact_finder *finder, const char *path)
{
	sv_read_system_file(&finder->file, "%s%s", finder->cgroups.root, path);
	return sv_number_after(&finder->file, "");
}

static void add_field(struct sv_text *fact, const char *key, int64_t value)
{
	if (value != SV_UNKNOWN)
		sv_text_format(fact, " %s=%" PRId64, key, value);
}

static void state_throttling(struct sv_fact_finder *finder)
{
	static const char *const settings[][2] = {
		{ "rt_runtime_us", "/proc/sys/kernel/sched_rt_runtime_us" },
		{ "rt_period_us", "/proc/sys/kernel/sched_rt_period_us" },
		{ "fair_runtime_ns", "/sys/kernel/debug/sched/fair_server/cpu0/runtime" },
		{ "fair_period_ns", "/sys/kernel/debug/sched/fair_server/cpu0/period" },
	};

	sv_text_add(&finder->facts, "throttling");
	for (size_t i = 0; i < SV_COUNT(settings); i++)
		add_field(&finder->facts, settings[i][0], read_number(finder, settings[i][1]));
	sv_text_add(&finder->facts, "\n");
}

void sv_fact_finder_restate(struct sv_fact_finder *finder)
{
	finder->threads.count = 0;
	sv_idmap_free(&finder->thread_ids);
	sv_cgroups_clear(&finder->cgroups);
	state_throttling(finder);
	for (size_t i = 0; i < finder->cpus.count; i++)
		if (finder->cpus.items[i].khz > 0)
			sv_text_format(&finder->facts,
				       "frequency cpu=%zu khz=%" PRId64 " top_khz=%" PRId64 "\n", i,
				       finder->cpus.items[i].khz, finder->cpus.items[i].top_khz);
}

static int64_t read_cpufreq(struct sv_fact_finder *finder, size_t cpu, const char *name)
{
	sv_read_system_file(&finder->file, "%s/sys/devices/system/cpu/cpu%zu/cpufreq/%s",
			    finder->cgroups.root, cpu, name);
	return sv_max(0, sv_number_after(&finder->file, ""));
}

/* Where the processor chooses its own frequency, no event follows it, so one reading would stand
 * for the whole recording. Such drivers offer only these two governors. */
static bool logs_changes(struct sv_fact_finder *finder, size_t cpu)
{
	read_cpufreq(finder, cpu, "scaling_available_governors");
	return finder->file.bytes.count &&
	       strcmp(sv_text_string(&finder->file), "performance powersave\n") != 0;
}

void sv_fact_finder_start(struct sv_fact_finder *finder, const char *root, size_t cpus)
{
	finder->cgroups.root = root;
	finder->own_processes[0] = getpid();
	finder->facts.failed = !SV_EXTEND(finder->cpus, cpus);
	for (size_t i = 0; i < finder->cpus.count; i++) {
		if (!logs_changes(finder, i))
			continue;
		finder->cpus.items[i].khz = read_cpufreq(finder, i, "scaling_cur_freq");
		finder->cpus.items[i].top_khz = read_cpufreq(finder, i, "cpuinfo_max_freq");
	}
	sv_fact_finder_restate(finder);
}

static void add_policy(struct sv_text *fact, const struct scheduling *now)
{
	static const char *const names[] = { "other", "fifo", "rr",       "batch",
					     "iso",   "idle", "deadline", "ext" };

	if (now->policy < SV_COUNT(names))
		sv_text_format(fact, " policy=%s", names[now->policy]);
	if (now->policy != POLICY_DEADLINE)
		return;
	add_field(fact, "runtime_ns", (int64_t)now->runtime_ns);
	add_field(fact, "deadline_ns", (int64_t)now->deadline_ns);
	add_field(fact, "period_ns", (int64_t)now->period_ns);
}

static void add_status(struct sv_fact_finder *finder, int64_t tid, struct sv_text *fact)
{
	if (!sv_read_system_file(&finder->file, "%s/proc/%" PRId64 "/status", finder->cgroups.root,
				 tid))
		return;

	const int64_t process = sv_number_after(&finder->file, "Tgid:");
	const char *const cpus = sv_line_after(&finder->file, "Cpus_allowed_list:\t");

	add_field(fact, "process", process);
	for (size_t i = 0; i < SV_COUNT(finder->own_processes); i++)
		if (process == finder->own_processes[i])
			add_field(fact, "recorder", 1);
	if (cpus)
		sv_text_format(fact, " cpus=%.*s", (int)strcspn(cpus, "\n"), cpus);
	sv_cgroups_describe_thread(&finder->cgroups, tid, fact);
}

/* The switch is a little older than what the system now says. Where the two disagree on
 * SCHED_DEADLINE, the thread has since changed, gone, or inherits the class. */
static void look_up(struct sv_fact_finder *finder, struct sv_known_thread *thread)
{
	struct sv_text *fact = &finder->line;
	struct scheduling now = { .policy = UINT32_MAX };

	thread->looked_ns = sv_now_ns();
	thread->next_look_ns = thread->looked_ns + LONGEST_REST_NS;
	syscall(SYS_sched_getattr, thread->name.tid, &now, sizeof(now), 0);
	if (thread->is_deadline && now.policy != POLICY_DEADLINE)
		return;
	sv_text_clear(fact);
	sv_text_format(fact, "thread tid=%" PRId32, thread->name.tid);
	if (thread->is_deadline || now.policy != POLICY_DEADLINE)
		add_policy(fact, &now);
	add_status(finder, thread->name.tid, fact);

	const uint32_t digest =
		(uint32_t)crc32(0, (const Bytef *)sv_text_string(fact), (uInt)fact->bytes.count);

	if (digest != thread->digest)
		sv_text_format(&finder->facts, "%s\n", sv_text_string(fact));
	thread->digest = digest;
	finder->facts.failed |= fact->failed || finder->cgroups.out_of_memory;
}

static struct sv_known_thread *find_thread(struct sv_fact_finder *finder, int64_t tid)
{
	const uint32_t index = sv_idmap_find(&finder->thread_ids, tid);

	if (index != SV_NONE)
		return &finder->threads.items[index];
	if (SV_APPEND(finder->threads, (struct sv_known_thread){ .name.tid = (int32_t)tid }) &&
	    sv_idmap_put(&finder->thread_ids, tid, (uint32_t)finder->threads.count - 1))
		return &finder->threads.items[finder->threads.count - 1];
	finder->facts.failed = true;
	return NULL;
}

static void take_task(struct sv_fact_finder *finder, const struct sv_linux_task *task,
		      int64_t time_ns)
{
	struct sv_known_thread *thread = task->tid > 0 ? find_thread(finder, task->tid) : NULL;

	if (!thread)
		return;

	char *const name = thread->name.text;
	const size_t length =
		(size_t)sv_min((int64_t)task->comm.length, sizeof(thread->name.text) - 1);
	const bool is_deadline = task->prio == SV_LINUX_DEADLINE_PRIO;

	if (name[length] || memcmp(name, task->comm.at, length) != 0) {
		memcpy(name, task->comm.at, length);
		name[length] = '\0';
		finder->facts.failed |= !SV_APPEND(finder->names, thread->name);
	}
	if (is_deadline != thread->is_deadline || time_ns >= thread->next_look_ns ||
	    (finder->changed_ns > thread->looked_ns &&
	     time_ns >= thread->looked_ns + LEAST_REST_NS)) {
		thread->is_deadline = is_deadline;
		look_up(finder, thread);
	}
}

/* What was looked up after a change is up to date. */
static void look_again(struct sv_fact_finder *finder, int64_t tid, int64_t changed_ns)
{
	const uint32_t index = sv_idmap_find(&finder->thread_ids, tid);

	if (index != SV_NONE && finder->threads.items[index].looked_ns < changed_ns)
		finder->threads.items[index].next_look_ns = 0;
}

bool sv_fact_finder_wants(const char *event_name)
{
	const enum sv_linux_event_kind kind = sv_linux_kind_of(event_name);

	return kind == SV_LINUX_SWITCH || kind == SV_LINUX_WAKEUP_NEW ||
	       kind == SV_LINUX_CPU_FREQUENCY || sv_changes_facts(event_name);
}

void sv_fact_finder_take(struct sv_fact_finder *finder, const struct sv_linux_event *event)
{
	if (event->kind == SV_LINUX_SWITCH) {
		take_task(finder, &event->sched_switch.prev, event->time_ns);
		take_task(finder, &event->sched_switch.next, event->time_ns);
	} else if (event->kind == SV_LINUX_WAKEUP_NEW) {
		finder->threads_born++;
		look_again(finder, event->wakeup.task.tid, event->time_ns);
	} else if (event->kind != SV_LINUX_CPU_FREQUENCY) {
		/* Most often, a thread changes itself. */
		finder->changed_ns = event->time_ns;
		look_again(finder, event->tid, event->time_ns);
	} else if ((uint64_t)event->power.cpu < finder->cpus.count) {
		finder->cpus.items[event->power.cpu].khz = event->power.state;
	}
}

void sv_fact_finder_free(struct sv_fact_finder *finder)
{
	sv_text_free(&finder->facts);
	free(finder->names.items);
	sv_cgroups_clear(&finder->cgroups);
	free(finder->threads.items);
	sv_idmap_free(&finder->thread_ids);
	free(finder->cpus.items);
	sv_text_free(&finder->file);
	sv_text_free(&finder->line);
}
