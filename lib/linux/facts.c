#include "linux/facts.h"

#include "base/decimal.h"
#include "linux/cpufreq.h"
#include "linux/jobs.h"

#include <math.h>
#include <string.h>

/* `key` has the space before it and the sign after it. `at` is NULL if the fact lacks it. */
static struct sv_substring field_of(struct sv_substring fact, const char *key)
{
	const char *const found = memmem(fact.at, fact.length, key, strlen(key));

	if (!found)
		return (struct sv_substring){ NULL, 0 };

	const char *const at = found + strlen(key), *const end = fact.at + fact.length;
	const char *const space = memchr(at, ' ', (size_t)(end - at));

	return sv_substring_between(at, space ? space : end);
}

/* SV_UNKNOWN unless it is there, is not negative, and can be multiplied by a thousand. */
static int64_t number_of(struct sv_substring fact, const char *key)
{
	const struct sv_substring value = field_of(fact, key);
	int64_t number;

	return value.length && sv_decimal_to_integer(value.at, value.length, &number) &&
			       number >= 0 && number < SV_TIME_LIMIT_NS / 1000
		       ? number
		       : SV_UNKNOWN;
}

static void take_quota(struct sv_linux_kernel *kernel, const struct sv_linux_thread *thread,
		       struct sv_substring fact)
{
	const int64_t throttled_us = number_of(fact, " throttled_us=");

	sv_tracker_counter(kernel->tracker, SV_COUNTER_QUOTA_WAIT, thread->task,
			   !field_of(fact, " quota_us=").at ? SV_NO_QUOTA
			   : throttled_us == SV_UNKNOWN     ? NAN
							    : (double)throttled_us * 1000);
}

static bool take_thread(struct sv_linux_kernel *kernel, struct sv_substring fact,
			struct sv_error *error)
{
	const int64_t tid = number_of(fact, " tid=");
	const uint32_t index = tid > 0 ? sv_linux_thread(kernel, tid, error) : SV_NONE;

	if (index == SV_NONE)
		return tid <= 0;

	struct sv_linux_thread *thread = &kernel->threads.items[index];
	struct sv_task *task = &kernel->tracker->registry->tasks.items[thread->task];
	const struct sv_linux_reservation reservation = { number_of(fact, " runtime_ns="),
							  number_of(fact, " deadline_ns="),
							  number_of(fact, " period_ns=") };

	if (number_of(fact, " process=") > 0) {
		task->process = number_of(fact, " process=");
		thread->is_recorder = number_of(fact, " recorder=") > 0;
		thread->asked = false;
	}
	if (field_of(fact, " policy=").at)
		task->priority_name = field_of(fact, " policy=rr").at ? sv_linux_round_robin_name
								      : sv_linux_priority_name;
	if (field_of(fact, " cpus=").at) {
		task->is_pinned = number_of(fact, " cpus=") != SV_UNKNOWN;
		thread->may_roam = !task->is_pinned;
	}
	if (number_of(fact, " cgroup=") > 0) {
		thread->cgroup = number_of(fact, " cgroup=");
		take_quota(kernel, thread, fact);
	}
	if (reservation.runtime_ns > 0 && reservation.deadline_ns > 0 &&
	    reservation.period_ns > 0) {
		task->budget_ns = reservation.runtime_ns;
		sv_linux_reserve(kernel, index, &reservation);
	} else {
		sv_linux_reserve(kernel, index, NULL);
	}
	return true;
}

static void take_cgroup(struct sv_linux_kernel *kernel, struct sv_substring fact)
{
	const int64_t id = number_of(fact, " cgroup=");

	for (size_t i = 0; id > 0 && i < kernel->threads.count; i++)
		if (kernel->threads.items[i].cgroup == id && !kernel->threads.items[i].dead)
			take_quota(kernel, &kernel->threads.items[i], fact);
}

/* The stricter of the two limits holds: the sysctl's, and from Linux 6.12 the fair server's. */
static void take_throttling(struct sv_scheduler_traits *scheduler, struct sv_substring fact)
{
	const int64_t runtime_us = number_of(fact, " rt_runtime_us="),
		      period_us = number_of(fact, " rt_period_us="),
		      fair_runtime_ns = number_of(fact, " fair_runtime_ns="),
		      fair_period_ns = number_of(fact, " fair_period_ns=");
	const double by_sysctl =
		runtime_us > 0 && period_us > 0 ? (double)runtime_us / (double)period_us : 1;
	const double by_server = fair_runtime_ns > 0 && fair_period_ns > fair_runtime_ns
					 ? 1 - (double)fair_runtime_ns / (double)fair_period_ns
					 : 1;

	if (fmin(by_sysctl, by_server) >= 1)
		return;
	scheduler->real_time_share = fmin(by_sysctl, by_server);
	scheduler->real_time_period_ns = by_sysctl <= by_server ? period_us * 1000 : fair_period_ns;
}

/* Once there is a record, events give the frequency. */
static bool take_frequency(struct sv_linux_kernel *kernel, struct sv_substring fact,
			   struct sv_error *error)
{
	const int64_t id = number_of(fact, " cpu="), khz = number_of(fact, " khz=");
	const uint32_t index = id >= 0 && khz > 0 ? sv_linux_cpu(kernel, id, error) : SV_NONE;

	if (index == SV_NONE)
		return id < 0 || khz <= 0;
	kernel->cpus.items[index].top_khz = sv_max(0, number_of(fact, " top_khz="));
	if (kernel->types.count || kernel->cpus.items[index].starts_known)
		return true;
	kernel->cpus.items[index].starts_known = true;
	kernel->counts.frequencies++;
	return sv_linux_take_frequency(kernel, index, khz, error);
}

bool sv_linux_take_fact(struct sv_linux_kernel *kernel, struct sv_substring fact,
			struct sv_error *error)
{
	kernel->has_facts = kernel->tracker->registry->info.records_budgets = true;
	if (sv_substring_starts_with(fact, "thread "))
		return take_thread(kernel, fact, error);
	if (sv_substring_starts_with(fact, "frequency "))
		return take_frequency(kernel, fact, error);
	if (sv_substring_starts_with(fact, "quota "))
		take_cgroup(kernel, fact);
	else if (sv_substring_starts_with(fact, "throttling "))
		take_throttling(&kernel->tracker->registry->info.scheduler, fact);
	return true;
}
