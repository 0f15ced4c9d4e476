#include "tests/support/simulator.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	TOP_MHZ = 2000,
	US = 1000,
};

struct task {
	uint32_t id, cluster, cpu;
	struct true_task *truth;
	size_t oldest; /* the index of its first job that has not ended */
	int64_t next_release_ns, server_deadline_ns;
	/* Of its oldest job. A cycle here is a nanosecond at 1 MHz. */
	int64_t cycles_left, budget_cycles;
	uint32_t last_cpu;
	bool missed_running;
};

struct processor {
	struct task *task;
	uint32_t cluster;
	bool asleep;
};

struct world {
	const struct simulation *plan;
	struct random random;
	struct truth truth;
	SV_ARRAY(struct task) tasks;
	SV_ARRAY(struct task *) waiting;
	SV_ARRAY(struct processor) cpus;
	SV_ARRAY(int64_t) mhz; /* of each cluster */
	int64_t now_ns, bytes;
	struct sv_figure now;
	FILE *trace;
};

#define SECONDS(time_ns) sv_exactly_in_unit(time_ns, SV_UNIT_S).text
#define WRITE(world, type, fields, ...)                                                            \
	((world)->bytes +=                                                                         \
	 fprintf((world)->trace, "%s\n  {\"time\": %s, \"type\": \"" type "\", " fields "}",       \
		 (world)->truth.records++ ? "," : "[", (world)->now.text, __VA_ARGS__))
#define WRITE_TASK(world, type, task) WRITE(world, type, "\"tid\": %u", (task)->id)
#define WRITE_CPU(world, type, cpu)                                                                \
	WRITE(world, type, "\"cpu\": %u, \"cluster_id\": %u", cpu, (world)->cpus.items[cpu].cluster)
/* As in schedsim, job_id is the task's newest job, whichever is meant. */
#define WRITE_JOB(world, type, task)                                                               \
	WRITE(world, type, "\"tid\": %u, \"job_id\": %zu", (task)->id, (task)->truth->jobs.count)
#define WRITE_JOB_ON_CPU(world, type, task)                                                        \
	WRITE(world, type, "\"tid\": %u, \"job_id\": %zu, \"cpu\": %u", (task)->id,                \
	      (task)->truth->jobs.count, (task)->cpu)

static bool has_job(const struct task *task)
{
	return task->oldest < task->truth->jobs.count;
}

static struct true_job *oldest_job(const struct task *task)
{
	return &task->truth->jobs.items[task->oldest];
}

static void write_virtual_time(struct world *world, const struct task *task)
{
	WRITE(world, "virtual_time_update", "\"tid\": %u, \"virtual_time\": %s", task->id,
	      SECONDS(task->server_deadline_ns - task->budget_cycles / TOP_MHZ));
}

static void write_budget(struct world *world, const struct task *task)
{
	WRITE(world, "virtual_time_update",
	      "\"tid\": %u, \"virtual_time\": %s, \"bandwidth\": 0.%08u", task->id,
	      SECONDS(task->server_deadline_ns - task->budget_cycles / TOP_MHZ),
	      random_below(&world->random, 100000000));
	WRITE(world, "serv_budget_replenished", "\"tid\": %u, \"budget\": %s", task->id,
	      SECONDS(task->budget_cycles / world->mhz.items[task->cluster]));
}

static void begin_oldest(struct world *world, struct task *task)
{
	const int64_t wcet_ns = task->truth->wcet_ns;
	const int64_t work_ns = random_chance(&world->random, world->plan->overruns)
					? random_between(&world->random, wcet_ns, 3 * wcet_ns)
					: random_between(&world->random, wcet_ns * 6 / 10, wcet_ns);

	/* Whole microseconds make events coincide, as they do in real runs. */
	task->cycles_left = sv_max(work_ns / US, 1) * US * TOP_MHZ;
	task->budget_cycles = wcet_ns * TOP_MHZ;
	task->server_deadline_ns = oldest_job(task)->deadline_ns;
	task->last_cpu = SV_NONE;
	task->missed_running = false;
}

static void end_job(struct true_job *job, int64_t now_ns, enum sv_job_status status)
{
	job->end_ns = now_ns;
	job->status = status;
	job->missed = job->reported || now_ns > job->deadline_ns;
}

static void end_oldest(struct world *world, struct task *task, enum sv_job_status status)
{
	end_job(oldest_job(task), world->now_ns, status);
	task->oldest++;
	if (has_job(task))
		begin_oldest(world, task);
	else if (status == SV_JOB_FINISHED && random_chance(&world->random, 0.5))
		WRITE_TASK(world, "serv_non_cont", task);
	else
		WRITE_TASK(world, "serv_inactive", task);
}

static void leave_processor(struct world *world, struct task *task)
{
	WRITE_CPU(world, "proc_idled", task->cpu);
	world->cpus.items[task->cpu].task = NULL;
	task->cpu = SV_NONE;
	if (has_job(task))
		REQUIRE(SV_APPEND(world->waiting, task));
}

static void preempt(struct world *world, struct task *task)
{
	WRITE_JOB_ON_CPU(world, "task_preempted", task);
	write_virtual_time(world, task);
	oldest_job(task)->preemptions++;
	world->truth.preemptions++;
	leave_processor(world, task);
}

static void dispatch(struct world *world, struct task *task, uint32_t cpu)
{
	world->cpus.items[cpu].task = task;
	world->cpus.items[cpu].asleep = false;
	world->truth.dispatches++;
	task->cpu = cpu;
	if (oldest_job(task)->start_ns == SV_UNKNOWN)
		oldest_job(task)->start_ns = world->now_ns;
	WRITE_CPU(world, "proc_activated", cpu);
	WRITE_TASK(world, "serv_running", task);
	WRITE_JOB_ON_CPU(world, "task_scheduled", task);
	write_budget(world, task);
}

/* What happens of itself to a running task: it finishes, is late, or runs out of budget. */
static void check_running(struct world *world, struct task *task)
{
	if (task->cycles_left <= 0) {
		write_virtual_time(world, task);
		WRITE_JOB(world, "job_finished", task);
		end_oldest(world, task, SV_JOB_FINISHED);
		leave_processor(world, task);
		return;
	}
	if (!task->missed_running && oldest_job(task)->deadline_ns <= world->now_ns) {
		WRITE_JOB_ON_CPU(world, "deadline_miss", task);
		task->missed_running = oldest_job(task)->reported = true;
		if (world->plan->drop_late) {
			end_oldest(world, task, SV_JOB_ABORTED);
			leave_processor(world, task);
			return;
		}
	}
	if (task->budget_cycles <= 0) {
		WRITE_TASK(world, "serv_budget_exhausted", task);
		write_virtual_time(world, task);
		leave_processor(world, task);
		task->budget_cycles = task->truth->wcet_ns * TOP_MHZ;
		task->server_deadline_ns += task->truth->period_ns;
		WRITE(world, "serv_postpone", "\"tid\": %u, \"deadline\": %s", task->id,
		      SECONDS(task->server_deadline_ns));
	}
}

static void wake_server(struct world *world, struct task *task)
{
	const struct true_task *truth = task->truth;

	if (truth->jobs.count == 1) {
		WRITE(world, "task_placed", "\"tid\": %u, \"cluster_id\": %u", task->id,
		      task->cluster);
	} else if (world->mhz.count > 1 && random_chance(&world->random, 0.01)) {
		const uint32_t next = (task->cluster + 1) % (uint32_t)world->mhz.count;

		WRITE(world, "migration_cluster",
		      "\"tid\": %u, \"old_cluster_id\": %u, \"new_cluster_id\": %u", task->id,
		      task->cluster, next);
		task->cluster = next;
		world->truth.cluster_moves++;
	}
	begin_oldest(world, task);
	WRITE(world, "serv_ready", "\"tid\": %u, \"deadline\": %s, \"utilization\": %s", task->id,
	      SECONDS(task->server_deadline_ns),
	      SECONDS(truth->wcet_ns * 1000000000 / truth->period_ns));
	REQUIRE(SV_APPEND(world->waiting, task));
}

static void release(struct world *world, struct task *task)
{
	const int64_t period_ns = task->truth->period_ns;
	const struct true_job job = { .release_ns = world->now_ns,
				      .deadline_ns = world->now_ns + period_ns,
				      .start_ns = SV_UNKNOWN };
	const bool was_idle = !has_job(task);

	REQUIRE(SV_APPEND(task->truth->jobs, job));
	if (was_idle)
		wake_server(world, task);
	WRITE_JOB(world, "job_arrival", task);
	/* Odd tasks are sporadic. */
	task->next_release_ns =
		job.deadline_ns +
		(task->id % 2 ? random_between(&world->random, 0, period_ns / US / 4) * US : 0);
}

static void stop_waiting(struct world *world, size_t index)
{
	world->waiting.items[index] = world->waiting.items[--world->waiting.count];
}

/* schedsim reports a waiting job again at every pass, until it runs or is dropped. */
static void check_waiting(struct world *world)
{
	for (size_t i = world->waiting.count; i-- > 0;) {
		struct task *task = world->waiting.items[i];

		while (has_job(task) && oldest_job(task)->deadline_ns <= world->now_ns) {
			WRITE_JOB(world, "queued_deadline_miss", task);
			oldest_job(task)->reported = true;
			if (!world->plan->drop_late)
				break;
			end_oldest(world, task, SV_JOB_ABORTED);
		}
		if (!has_job(task))
			stop_waiting(world, i);
	}
}

static void change_frequency(struct world *world, uint32_t cluster)
{
	static const int64_t steps_mhz[] = { 1200, 1600, TOP_MHZ, TOP_MHZ, TOP_MHZ };

	for (size_t cpu = 0; cpu < world->cpus.count; cpu++)
		if (world->cpus.items[cpu].task && world->cpus.items[cpu].cluster == cluster)
			preempt(world, world->cpus.items[cpu].task);
	world->mhz.items[cluster] = RANDOM_PICK(&world->random, steps_mhz);
	world->truth.frequency_requests++;
	WRITE(world, "frequency_update", "\"cluster_id\": %u, \"frequency\": %" PRId64, cluster,
	      world->mhz.items[cluster]);
}

/* The governors' doings. A task that they preempt is mostly dispatched again at once. */
static void govern(struct world *world)
{
	const uint32_t index = random_below(&world->random, world->cpus.count);
	struct processor *cpu = &world->cpus.items[index];

	if (random_chance(&world->random, 0.2 / (double)world->cpus.count))
		change_frequency(world, cpu->cluster);
	if (cpu->task && random_chance(&world->random, 0.2)) {
		preempt(world, cpu->task);
	} else if (cpu->task) {
		write_budget(world, cpu->task);
	} else if (!cpu->asleep && random_chance(&world->random, 0.2)) {
		cpu->asleep = true;
		WRITE_CPU(world, "proc_sleep", index);
	}
}

/* An idle processor, or else the one whose task has the latest deadline after this task's. */
static uint32_t choose_processor(const struct world *world, const struct task *task)
{
	int64_t latest_ns = task->server_deadline_ns;
	uint32_t chosen = SV_NONE;

	for (uint32_t i = 0; i < world->cpus.count; i++) {
		const struct processor *cpu = &world->cpus.items[i];
		const int64_t deadline_ns =
			cpu->task ? cpu->task->server_deadline_ns : INT64_MAX - cpu->asleep;

		if (cpu->cluster == task->cluster && deadline_ns > latest_ns) {
			latest_ns = deadline_ns;
			chosen = i;
		}
	}
	return chosen;
}

/* Returns whether the cluster's most urgent waiting task got a processor. */
static bool schedule_one(struct world *world, uint32_t cluster)
{
	struct task *best = NULL;
	size_t best_at = 0;

	for (size_t i = 0; i < world->waiting.count; i++) {
		struct task *task = world->waiting.items[i];

		if (task->cluster == cluster &&
		    (!best || task->server_deadline_ns < best->server_deadline_ns)) {
			best = task;
			best_at = i;
		}
	}

	const uint32_t cpu = best ? choose_processor(world, best) : SV_NONE;

	if (cpu == SV_NONE)
		return false;
	stop_waiting(world, best_at);
	if (world->cpus.items[cpu].task)
		preempt(world, world->cpus.items[cpu].task);
	dispatch(world, best, cpu);
	return true;
}

/* Writes what happens now, and returns the time of the next event. */
static int64_t step(struct world *world)
{
	int64_t next_ns = INT64_MAX;

	for (size_t cpu = 0; cpu < world->cpus.count; cpu++)
		if (world->cpus.items[cpu].task)
			check_running(world, world->cpus.items[cpu].task);
	for (size_t i = 0; i < world->tasks.count; i++) {
		if (world->tasks.items[i].next_release_ns == world->now_ns)
			release(world, &world->tasks.items[i]);
		next_ns = sv_min(next_ns, world->tasks.items[i].next_release_ns);
	}
	govern(world);
	check_waiting(world);
	for (uint32_t cluster = 0; cluster < world->mhz.count; cluster++)
		while (schedule_one(world, cluster))
			;
	for (size_t cpu = 0; cpu < world->cpus.count; cpu++) {
		const struct task *task = world->cpus.items[cpu].task;

		if (!task)
			continue;

		const int64_t mhz = world->mhz.items[task->cluster];
		const int64_t cycles = sv_min(task->cycles_left, task->budget_cycles);

		next_ns = sv_min(next_ns, world->now_ns + (cycles + mhz - 1) / mhz);
		if (!task->missed_running)
			next_ns = sv_min(next_ns, oldest_job(task)->deadline_ns);
	}
	return sv_max(next_ns, world->now_ns);
}

static void advance(struct world *world, int64_t to_ns)
{
	const int64_t passed_ns = to_ns - world->now_ns;

	for (uint32_t cpu = 0; passed_ns && cpu < world->cpus.count; cpu++) {
		struct task *task = world->cpus.items[cpu].task;

		if (!task)
			continue;
		task->cycles_left -= passed_ns * world->mhz.items[task->cluster];
		task->budget_cycles -= passed_ns * world->mhz.items[task->cluster];
		oldest_job(task)->running_ns += passed_ns;
		oldest_job(task)->migrations += task->last_cpu != SV_NONE && task->last_cpu != cpu;
		task->last_cpu = cpu;
		world->truth.busy_ns.items[cpu] += passed_ns;
	}
	world->now_ns = to_ns;
	world->now = sv_exactly_in_unit(to_ns, SV_UNIT_S);
}

static void add_task(struct world *world, uint32_t id)
{
	static const int64_t periods_us[] = { 5000, 8000, 10000, 16000, 20000, 25000, 40000 };
	const struct simulation *plan = world->plan;
	const int64_t period_us = RANDOM_PICK(&world->random, periods_us);
	const double share = plan->load * plan->processors / plan->tasks *
			     (double)random_between(&world->random, 50, 150) / 100;
	struct true_task *truth = &world->truth.tasks.items[id];

	truth->period_ns = period_us * US;
	truth->wcet_ns = sv_clamp((int64_t)(share * (double)period_us), 2, period_us) * US;
	world->tasks.items[id] = (struct task){
		.id = id,
		.cluster = id % (uint32_t)world->mhz.count,
		.cpu = SV_NONE,
		.truth = truth,
		.next_release_ns = random_between(&world->random, 0, period_us / 100) * 100 * US,
	};
}

static void begin(struct world *world)
{
	const struct simulation *plan = world->plan;
	const uint32_t clusters = plan->clusters ? plan->clusters : 1;

	REQUIRE(plan->tasks && plan->processors >= clusters && (plan->duration_ns || plan->bytes));
	REQUIRE(SV_EXTEND(world->tasks, plan->tasks) && SV_EXTEND(world->truth.tasks, plan->tasks));
	REQUIRE(SV_EXTEND(world->cpus, plan->processors) && SV_EXTEND(world->mhz, clusters) &&
		SV_EXTEND(world->truth.busy_ns, plan->processors));
	for (uint32_t cluster = 0; cluster < clusters; cluster++)
		world->mhz.items[cluster] = TOP_MHZ;
	for (uint32_t cpu = 0; cpu < plan->processors; cpu++)
		world->cpus.items[cpu].cluster = cpu * clusters / plan->processors;
	for (uint32_t id = 0; id < plan->tasks; id++)
		add_task(world, id);
}

static void finish(struct world *world)
{
	int64_t total_pj = 0;

	for (size_t i = 0; i < world->tasks.count; i++)
		for (struct task *task = &world->tasks.items[i]; has_job(task); task->oldest++)
			end_job(oldest_job(task), world->now_ns, SV_JOB_PENDING);
	for (size_t cpu = 0; cpu < world->cpus.count; cpu++) {
		/* 20 mW when idle, and 300 mW more when busy. */
		const int64_t energy_pj =
			20 * world->now_ns + 300 * world->truth.busy_ns.items[cpu];

		WRITE(world, "energy", "\"proc\": %zu, \"energy_mj\": %s", cpu, SECONDS(energy_pj));
		total_pj += energy_pj;
	}
	WRITE(world, "sim_finished", "\"total_energy_mj\": %s", SECONDS(total_pj));
	REQUIRE(fputs("\n]\n", world->trace) >= 0);
	world->truth.end_ns = world->now_ns;
}

void simulate(const struct simulation *simulation, FILE *trace, struct truth *truth)
{
	const int64_t stop_ns = simulation->duration_ns ? simulation->duration_ns : INT64_MAX;
	const int64_t most_bytes = simulation->bytes ? simulation->bytes : INT64_MAX;
	struct world world = {
		.plan = simulation, .random = { simulation->seed }, .now = { "0" }, .trace = trace
	};

	begin(&world);
	while (world.now_ns < stop_ns && world.bytes < most_bytes)
		advance(&world, sv_min(step(&world), stop_ns));
	finish(&world);
	if (truth)
		*truth = world.truth;
	else
		truth_free(&world.truth);
	free(world.tasks.items);
	free(world.waiting.items);
	free(world.cpus.items);
	free(world.mhz.items);
}

char *simulate_text(const struct simulation *simulation, struct truth *truth)
{
	char *text;
	size_t length;
	FILE *trace = open_memstream(&text, &length);

	REQUIRE(trace);
	simulate(simulation, trace, truth);
	REQUIRE(fclose(trace) == 0);
	return text;
}

struct path simulate_file(const struct simulation *simulation, const char *name,
			  struct truth *truth)
{
	const struct path path = scratch_path(name);
	FILE *trace = fopen(path.text, "w");

	REQUIRE(trace);
	simulate(simulation, trace, truth);
	REQUIRE(!ferror(trace) && fclose(trace) == 0);
	return path;
}

void truth_free(struct truth *truth)
{
	for (size_t i = 0; i < truth->tasks.count; i++)
		free(truth->tasks.items[i].jobs.items);
	free(truth->tasks.items);
	free(truth->busy_ns.items);
	*truth = (struct truth){ 0 };
}
