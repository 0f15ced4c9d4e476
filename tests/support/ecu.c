#include "tests/support/ecu.h"

#include <inttypes.h>

enum {
	TICK_US = 10,
	CORES = 2,
	MOST_RUNNABLES = 3,
	LONG_EVERY = 3, /* of the jobs that have a long runnable */
};

enum need {
	NOTHING,
	LOCK,
	EVENT,
	SETS_EVENT,
};

/* The more urgent come first. */
static const struct plan {
	const char *type, *name;
	int core;
	int64_t period_us, offset_us;
	struct runnable {
		const char *name;
		int64_t us, long_us;
		enum need need;
	} runnables[MOST_RUNNABLES + 1];
} plans[ECU_TASKS] = {
	{ "I", "ISR_Crank", 0, 3300, 700, { { "CaptureAngle", 60, 0, NOTHING } } },
	{ "T",
	  "Task_Inject",
	  0,
	  2000,
	  0,
	  { { "ReadSensors", 200, 0, NOTHING },
	    { "LookUpFuel", 150, 0, LOCK },
	    { "SetInjectors", 250, 0, NOTHING } } },
	{ "T",
	  "Task_Lambda",
	  0,
	  10000,
	  800,
	  { { "FilterProbe", 900, 0, NOTHING }, { "TrimMixture", 1100, 0, SETS_EVENT } } },
	{ "T", "Task_Can", 1, 5000, 3200, { { "PackFrames", 400, 0, NOTHING } } },
	{ "T",
	  "Task_Diag",
	  1,
	  10000,
	  1000,
	  { { "CheckLimits", 500, 0, NOTHING }, { "ReportFaults", 600, 0, EVENT } } },
	{ "T",
	  "Task_Log",
	  1,
	  20000,
	  5000,
	  { { "Sample", 500, 0, NOTHING },
	    { "CopyFuelMap", 200, 1900, LOCK },
	    { "Store", 2500, 0, NOTHING } } },
};

struct task {
	int64_t activated, finished;
	const struct runnable *runnable; /* NULL until its job starts */
	int64_t left_us;                 /* 0 until that runnable does */
	bool waits, polls;
};

struct ecu {
	FILE *out;
	struct random random;
	int64_t now_us, bytes;
	struct task tasks[ECU_TASKS];
	int running[CORES], holder;
	bool event_is_set;
	struct ecu_truth *truth;
};

static void write_line(struct ecu *ecu, const char *source, int64_t source_instance,
		       const char *type, const char *target, int64_t instance, const char *event)
{
	ecu->bytes += fprintf(ecu->out, "%" PRId64 ",%s,%" PRId64 ",%s,%s,%" PRId64 ",%s\n",
			      ecu->now_us, source, source_instance, type, target, instance, event);
}

static void write_state(struct ecu *ecu, int task, const char *event)
{
	write_line(ecu, plans[task].core ? "Core_1" : "Core_0", 0, plans[task].type,
		   plans[task].name, ecu->tasks[task].finished, event);
}

static void write_act(struct ecu *ecu, int task, const char *type, const char *target,
		      const char *event)
{
	write_line(ecu, plans[task].name, ecu->tasks[task].finished, type, target,
		   *type == 'R' ? ecu->tasks[task].finished : 0, event);
}

static void activate(struct ecu *ecu, int index)
{
	const struct plan *plan = &plans[index];
	struct task *task = &ecu->tasks[index];
	char stimulus[32];

	if (ecu->now_us != plan->offset_us + task->activated * plan->period_us)
		return;
	snprintf(stimulus, sizeof(stimulus), "Every_%" PRId64 "us", plan->period_us);
	write_line(ecu, "SIM", -1, "STI", stimulus, task->activated, "trigger");
	write_line(ecu, stimulus, task->activated, plan->type, plan->name, task->activated,
		   "activate");
	task->activated++;
}

/* The holder of the lock is not preempted, and nor is a task that spins for it. */
static void dispatch(struct ecu *ecu, int core)
{
	int *running = &ecu->running[core], next = 0;

	while (next < ECU_TASKS && (plans[next].core != core || ecu->tasks[next].waits ||
				    ecu->tasks[next].activated == ecu->tasks[next].finished))
		next++;
	if (next == ECU_TASKS || next == *running ||
	    (*running >= 0 && (*running == ecu->holder || ecu->tasks[*running].polls)))
		return;
	if (*running >= 0)
		write_state(ecu, *running, "preempt");
	write_state(ecu, *running = next, ecu->tasks[next].runnable ? "resume" : "start");
	if (!ecu->tasks[next].runnable)
		ecu->tasks[next].runnable = plans[next].runnables;
}

/* False if the task has left its core to wait. */
static bool start_runnable(struct ecu *ecu, int index)
{
	struct task *task = &ecu->tasks[index];
	const struct runnable *runnable = task->runnable;

	task->left_us = runnable->long_us && task->finished % LONG_EVERY == LONG_EVERY - 1
				? runnable->long_us
				: runnable->us + TICK_US * random_between(&ecu->random, 0,
									  runnable->us / 100);
	write_act(ecu, index, "R", runnable->name, "start");
	if (runnable->need == LOCK) {
		write_act(ecu, index, "SEM", "FuelMap", "requestsemaphore");
		task->polls = ecu->holder >= 0;
		write_act(ecu, index, "SEM", "FuelMap", task->polls ? "waiting" : "assigned");
		if (task->polls)
			write_state(ecu, index, "poll");
		else
			ecu->holder = index;
	} else if (runnable->need == EVENT) {
		write_act(ecu, index, "EVENT", "MixtureReady", "wait_event");
		task->waits = !ecu->event_is_set;
		if (task->waits)
			write_state(ecu, index, "wait");
		ecu->event_is_set = false;
	}
	return !task->waits;
}

static void hand_over(struct ecu *ecu, int giver, enum need need)
{
	write_act(ecu, giver, need == LOCK ? "SEM" : "EVENT",
		  need == LOCK ? "FuelMap" : "MixtureReady",
		  need == LOCK ? "released" : "set_event");
	if (need == LOCK)
		ecu->holder = -1;
	else
		ecu->event_is_set = true;
	for (int i = 0; i < ECU_TASKS; i++) {
		if (need == LOCK && ecu->tasks[i].polls) {
			write_act(ecu, ecu->holder = i, "SEM", "FuelMap", "assigned");
			write_state(ecu, i, "run");
			ecu->tasks[i].polls = false;
		} else if (need != LOCK && ecu->tasks[i].waits) {
			write_state(ecu, i, "release");
			ecu->tasks[i].waits = ecu->event_is_set = false;
		}
	}
}

static void end_runnable(struct ecu *ecu, int index)
{
	const struct plan *plan = &plans[index];
	struct task *task = &ecu->tasks[index];
	struct ecu_truth *truth = &ecu->truth[index];

	if (task->runnable->need == LOCK || task->runnable->need == SETS_EVENT)
		hand_over(ecu, index, task->runnable->need);
	write_act(ecu, index, "R", task->runnable->name, "terminate");
	if ((++task->runnable)->name)
		return;
	write_state(ecu, index, "terminate");
	truth->longest_us = sv_max(truth->longest_us, ecu->now_us - plan->offset_us -
							      task->finished * plan->period_us);
	truth->jobs = ++task->finished;
	truth->runnables = task->runnable - plan->runnables;
	task->runnable = NULL;
	ecu->running[plan->core] = -1;
}

static void tick(struct ecu *ecu)
{
	int *const running = ecu->running;
	bool worked[CORES];

	for (int i = 0; i < ECU_TASKS; i++)
		activate(ecu, i);
	for (int core = 0; core < CORES; core++) {
		while (dispatch(ecu, core), running[core] >= 0 &&
						    !ecu->tasks[running[core]].left_us &&
						    !start_runnable(ecu, running[core]))
			running[core] = -1;
		worked[core] = running[core] >= 0 && !ecu->tasks[running[core]].polls;
	}
	ecu->now_us += TICK_US;
	for (int core = 0; core < CORES; core++)
		if (worked[core] && !(ecu->tasks[running[core]].left_us -= TICK_US))
			end_runnable(ecu, running[core]);
}

void ecu_simulate(FILE *out, uint64_t seed, int64_t end_us, int64_t most_bytes,
		  struct ecu_truth truth[ECU_TASKS])
{
	struct ecu ecu = { out, { seed }, .running = { -1, -1 }, .holder = -1, .truth = truth };

	for (int i = 0; i < ECU_TASKS; i++)
		truth[i] = (struct ecu_truth){ plans[i].name, .jobs = 0 };
	fputs("#version 2.2.0\n#creator schedview's tests\n#timeScale us\n", out);
	while (ecu.now_us < end_us && ecu.bytes < most_bytes)
		tick(&ecu);
}
