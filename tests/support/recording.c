#include "tests/support/recording.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
	JUNK = 0xa6,
	MOST_TASKS = 64,
	FIRST_PID = 1000,
	FIRST_JOB = 3,
};

#define MS INT64_C(1000000)

static void store(const struct recording *recording, char *at, uint64_t value, int size)
{
	for (int i = 0; i < size; i++)
		at[recording->big_endian ? size - 1 - i : i] = (char)(value >> 8 * i);
}

static void begin(const struct recording *recording, char *bytes,
		  const struct sv_litmus_entry *entry)
{
	memset(bytes, JUNK, SV_LITMUS_RECORD_SIZE);
	bytes[0] = (char)entry->type;
	bytes[1] = (char)entry->cpu;
	store(recording, bytes + 2, entry->pid, 2);
	store(recording, bytes + 4, entry->job, 4);
}

static void append(struct recording *recording, const char *bytes)
{
	const size_t cpu = (uint8_t)bytes[1];

	REQUIRE(cpu < RECORDING_FILES);
	sv_text_add_bytes(&recording->files[cpu], bytes, SV_LITMUS_RECORD_SIZE);
	REQUIRE(!recording->files[cpu].failed);
	if (recording->file_count <= cpu)
		recording->file_count = cpu + 1;
	recording->records++;
}

void recording_put(struct recording *recording, struct sv_litmus_entry entry)
{
	char bytes[SV_LITMUS_RECORD_SIZE];

	begin(recording, bytes, &entry);
	store(recording, bytes + 8, (uint64_t)entry.time_ns, 8);
	if (entry.type == SV_LITMUS_SWITCH_TO)
		store(recording, bytes + 16, entry.word, 4);
	else if (entry.type == SV_LITMUS_ACTION && entry.pid)
		bytes[16] = (char)entry.word;
	else if (entry.type == SV_LITMUS_COMPLETION && recording->big_endian)
		store(recording, bytes + 16, entry.word << 63 | entry.word >> 1, 8);
	else if (entry.type != SV_LITMUS_BLOCK && entry.type != SV_LITMUS_RESUME)
		store(recording, bytes + 16, entry.word, 8);
	append(recording, bytes);
}

static void put_name(struct recording *recording, uint8_t cpu, uint16_t pid, const char *name)
{
	char bytes[SV_LITMUS_RECORD_SIZE];

	begin(recording, bytes,
	      &(struct sv_litmus_entry){ .type = SV_LITMUS_NAME, .cpu = cpu, .pid = pid });
	memcpy(bytes + 8, name, (size_t)sv_min((int64_t)strlen(name) + 1, SV_LITMUS_NAME_SIZE));
	append(recording, bytes);
}

static void put_params(struct recording *recording, uint8_t cpu, uint16_t pid, int64_t wcet_ns,
		       int64_t period_ns, uint8_t partition)
{
	char bytes[SV_LITMUS_RECORD_SIZE];

	begin(recording, bytes,
	      &(struct sv_litmus_entry){ .type = SV_LITMUS_PARAMS, .cpu = cpu, .pid = pid });
	store(recording, bytes + 8, (uint64_t)wcet_ns, 4);
	store(recording, bytes + 12, (uint64_t)period_ns, 4);
	store(recording, bytes + 16, 0, 4);
	bytes[20] = (char)partition;
	bytes[21] = 1;
	append(recording, bytes);
}

static int64_t ns_of(const char *ms)
{
	return llround(strtod(ms, NULL) * 1e6);
}

static long long number_of(const char *text)
{
	return strtoll(text, NULL, 10);
}

static uint8_t type_named(const char *verb)
{
	static const struct {
		const char *verb;
		uint8_t type;
	} verbs[] = {
		{ "release", SV_LITMUS_RELEASE },   { "to", SV_LITMUS_SWITCH_TO },
		{ "away", SV_LITMUS_SWITCH_AWAY },  { "done", SV_LITMUS_COMPLETION },
		{ "forced", SV_LITMUS_COMPLETION }, { "block", SV_LITMUS_BLOCK },
		{ "resume", SV_LITMUS_RESUME },     { "action", SV_LITMUS_ACTION },
		{ "old_sys", SV_LITMUS_ACTION },    { "sys", SV_LITMUS_SYS_RELEASE },
		{ "np_enter", SV_LITMUS_NP_ENTER }, { "np_exit", SV_LITMUS_NP_EXIT },
	};

	for (size_t i = 0; i < SV_COUNT(verbs); i++)
		if (strcmp(verbs[i].verb, verb) == 0)
			return verbs[i].type;
	give_up(verb);
}

static void put_timed(struct recording *recording, const char *const *words)
{
	struct sv_litmus_entry entry = { .cpu = (uint8_t)number_of(words[0]),
					 .type = type_named(words[1]),
					 .time_ns = RECORDING_ZERO_NS + ns_of(words[2]) };

	if (strstr(words[1], "sys")) {
		entry.word = (uint64_t)(RECORDING_ZERO_NS + ns_of(words[3]));
	} else {
		entry.pid = (uint16_t)number_of(words[3]);
		entry.job = (uint32_t)number_of(words[4]);
		entry.word = (uint64_t)(entry.type == SV_LITMUS_ACTION ? number_of(words[5])
								       : ns_of(words[5]));
	}
	if (entry.type == SV_LITMUS_RELEASE)
		entry.word += RECORDING_ZERO_NS;
	if (entry.type == SV_LITMUS_COMPLETION)
		entry.word = 2 * entry.word + (strcmp(words[1], "forced") == 0);
	recording_put(recording, entry);
}

void recording_script(struct recording *recording, const char *script)
{
	char *copy = strdup(script), *rest = copy;

	REQUIRE(copy);
	for (char *line; (line = strsep(&rest, ";\n"));) {
		const char *words[6] = { "", "", "", "", "", "" };
		size_t count = 0;

		for (char *word; count < SV_COUNT(words) && (word = strsep(&line, " "));)
			if (*word)
				words[count++] = word;

		const uint8_t cpu = (uint8_t)number_of(words[0]);

		if (strcmp(words[1], "name") == 0)
			put_name(recording, cpu, (uint16_t)number_of(words[2]), words[3]);
		else if (strcmp(words[1], "params") == 0)
			put_params(recording, cpu, (uint16_t)number_of(words[2]), ns_of(words[3]),
				   ns_of(words[4]), (uint8_t)number_of(words[5]));
		else if (count)
			put_timed(recording, words);
	}
	free(copy);
}

struct path recording_save(const struct recording *recording, const char *folder, const char *tag)
{
	const struct path path = scratch_path(folder);

	REQUIRE(mkdir(path.text, 0700) == 0 || errno == EEXIST);
	for (size_t i = 0; i < recording->file_count; i++) {
		char name[256];

		snprintf(name, sizeof(name), "%s/st-%s-%zu.bin", folder, tag, i);
		scratch_bytes(name, sv_text_string(&recording->files[i]),
			      recording->files[i].bytes.count);
	}
	return path;
}

void recording_free(struct recording *recording)
{
	for (size_t i = 0; i < RECORDING_FILES; i++)
		sv_text_free(&recording->files[i]);
	*recording = (struct recording){ 0 };
}

struct task {
	struct gedf_job job;
	int64_t period_ns, wcet_ns, needs_ns, wakes_ns;
	int cpu; /* or -1 */
	bool retired, blocked, chosen, just_completed;
};

struct simulator {
	struct recording *recording;
	const struct gedf_plan *plan;
	struct gedf_truth *truth;
	struct random random;
	int64_t now_ns;
	struct task tasks[MOST_TASKS];
	bool busy[RECORDING_FILES];
};

static void emit(struct simulator *simulator, const struct task *task, uint8_t type, int64_t word)
{
	const bool release = type == SV_LITMUS_RELEASE;

	recording_put(simulator->recording,
		      (struct sv_litmus_entry){
			      .type = type,
			      .cpu = (uint8_t)sv_max(task->cpu, 0),
			      .pid = (uint16_t)task->job.pid,
			      .job = (uint32_t)task->job.number,
			      .time_ns = RECORDING_ZERO_NS +
					 (release ? task->job.release_ns : simulator->now_ns),
			      .word = (uint64_t)(release ? RECORDING_ZERO_NS + word : word),
		      });
}

/* As in the kernel, a release is written when the job before it completes, whenever it is due. */
static void prepare_job(struct simulator *simulator, struct task *task, int64_t number)
{
	const int64_t release_ns = (number - FIRST_JOB) * task->period_ns;

	task->job = (struct gedf_job){ .pid = task->job.pid,
				       .number = number,
				       .release_ns = release_ns,
				       .deadline_ns = release_ns + task->period_ns };
	task->needs_ns =
		random_chance(&simulator->random, simulator->plan->overruns)
			? 2 * task->wcet_ns
			: random_between(&simulator->random, task->wcet_ns * 8 / 10, task->wcet_ns);
	task->retired = simulator->recording->records >= simulator->plan->records;
	if (!task->retired)
		emit(simulator, task, SV_LITMUS_RELEASE, task->job.deadline_ns);
}

static void take_off(struct simulator *simulator, struct task *task)
{
	task->job.preemptions += !task->just_completed && !task->blocked;
	emit(simulator, task, SV_LITMUS_SWITCH_AWAY, task->job.running_ns);
	simulator->busy[task->cpu] = false;
	task->cpu = -1;
}

static void update(struct simulator *simulator, struct task *task)
{
	task->just_completed = task->cpu >= 0 && task->job.running_ns == task->needs_ns;
	if (task->just_completed) {
		task->job.finish_ns = simulator->now_ns;
		if (simulator->truth)
			REQUIRE(SV_APPEND(simulator->truth->jobs, task->job));
		emit(simulator, task, SV_LITMUS_COMPLETION, 2 * task->job.running_ns);
		prepare_job(simulator, task, task->job.number + 1);
		if (!simulator->plan->runs_on)
			take_off(simulator, task);
	} else if (task->blocked && task->wakes_ns == simulator->now_ns) {
		task->blocked = false;
		emit(simulator, task, SV_LITMUS_RESUME, 0);
	} else if (task->cpu >= 0 && random_chance(&simulator->random, simulator->plan->blocking)) {
		task->blocked = true;
		task->wakes_ns = simulator->now_ns + random_between(&simulator->random, 1, 2 * MS);
		emit(simulator, task, SV_LITMUS_BLOCK, 0);
	}
}

static void choose(struct simulator *simulator)
{
	struct task *ready[MOST_TASKS];
	int count = 0;

	for (struct task *task = simulator->tasks; task < simulator->tasks + simulator->plan->tasks;
	     task++) {
		task->chosen = false;
		if (task->retired || task->blocked || task->job.release_ns > simulator->now_ns ||
		    (task->cpu < 0 &&
		     random_chance(&simulator->random, simulator->plan->oversights)))
			continue;

		int at = count++;

		for (; at && ready[at - 1]->job.deadline_ns > task->job.deadline_ns; at--)
			ready[at] = ready[at - 1];
		ready[at] = task;
	}
	for (int i = 0; i < count && i < simulator->plan->processors; i++)
		ready[i]->chosen = true;
}

static void dispatch(struct simulator *simulator, struct task *task)
{
	const int processors = simulator->plan->processors;

	task->cpu = (int)random_below(&simulator->random, (size_t)processors);
	while (simulator->busy[task->cpu])
		task->cpu = (task->cpu + 1) % processors;
	simulator->busy[task->cpu] = true;
	emit(simulator, task, SV_LITMUS_SWITCH_TO, task->job.running_ns);
	if (simulator->truth)
		simulator->truth->dispatches++;
}

static int64_t time_to_decision(const struct simulator *simulator, const struct task *task)
{
	if (task->retired)
		return INT64_MAX;
	if (task->cpu >= 0)
		return task->needs_ns - task->job.running_ns;
	if (task->blocked)
		return task->wakes_ns - simulator->now_ns;
	return task->job.release_ns > simulator->now_ns ? task->job.release_ns - simulator->now_ns
							: MS;
}

/* False once every task has retired. */
static bool step(struct simulator *simulator)
{
	struct task *const first = simulator->tasks, *const end = first + simulator->plan->tasks;
	int64_t step_ns = INT64_MAX;

	for (struct task *task = first; task < end; task++)
		update(simulator, task);
	choose(simulator);
	for (struct task *task = first; task < end; task++)
		if (task->cpu >= 0 && !task->chosen)
			take_off(simulator, task);
	for (struct task *task = first; task < end; task++) {
		if (task->cpu < 0 && task->chosen)
			dispatch(simulator, task);
		step_ns = sv_min(step_ns, time_to_decision(simulator, task));
	}
	if (step_ns == INT64_MAX)
		return false;
	for (struct task *task = first; task < end; task++) {
		if (task->cpu >= 0)
			task->job.running_ns += step_ns;
		if (task->cpu >= 0 && simulator->truth)
			simulator->truth->busy_ns[task->cpu] += step_ns;
	}
	simulator->now_ns += step_ns;
	return true;
}

void recording_simulate(struct recording *recording, const struct gedf_plan *plan,
			struct gedf_truth *truth)
{
	struct simulator simulator = {
		.recording = recording, .plan = plan, .truth = truth, .random = { plan->seed }
	};

	REQUIRE(plan->tasks <= MOST_TASKS && plan->processors <= RECORDING_FILES);
	recording->file_count = (size_t)plan->processors;
	recording_script(recording, "0 sys -1000 0");
	for (int i = 0; i < plan->tasks; i++) {
		struct task *task = &simulator.tasks[i];
		char name[24];

		task->job.pid = FIRST_PID + i;
		task->cpu = -1;
		task->period_ns = 5 * MS * random_between(&simulator.random, 2, 10);
		task->wcet_ns = 1000 * llround((double)task->period_ns * plan->load *
					       plan->processors / plan->tasks / 1000);
		snprintf(name, sizeof(name), "task%d", i);
		put_name(recording, 0, (uint16_t)task->job.pid, name);
		put_params(recording, 0, (uint16_t)task->job.pid, task->wcet_ns, task->period_ns,
			   0);
		prepare_job(&simulator, task, FIRST_JOB);
	}
	while (step(&simulator))
		;
}
