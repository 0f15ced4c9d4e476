/* Whole recordings, held to the simulation that made them and to a plain G-EDF check. */
#include "analysis/metrics/metrics.h"
#include "export/schedsim/export.h"
#include "formats/litmus/merge.h"
#include "tests/support/recording.h"
#include "tests/support/unit.h"

#include <stdlib.h>

static struct gedf_plan plan_for(uint64_t seed)
{
	return (struct gedf_plan){ .seed = seed,
				   .processors = 1 + (int)(seed % 4),
				   .tasks = 6 + (int)(seed % 7),
				   .load = seed % 3 ? 0.8 : 1.3,
				   .overruns = 0.1,
				   .blocking = 0.02,
				   .oversights = 0.05,
				   .records = 5000 };
}

static struct sv_trace *load(const struct recording *recording)
{
	remove_tree(scratch_path("run").text);
	return load_file(recording_save(recording, "run", "x").text, NULL);
}

static void check_job(const struct sv_run *run, const struct gedf_job *expected)
{
	const struct sv_job *job =
		sv_run_job(run, sv_idmap_find(&run->registry.task_ids, expected->pid),
			   expected->number, SV_LOCAL(sv_job));

	REQUIRE(job);
	assert_equal(job->release_ns, expected->release_ns);
	assert_equal(job->deadline_ns, expected->deadline_ns);
	assert_equal(job->end_ns, expected->finish_ns);
	assert_equal(job->running_ns, expected->running_ns);
}

TEST(jobs_and_totals_are_the_simulation_s)
{
	for (uint64_t seed = 1; seed <= 24; seed++) {
		struct recording recording = { .big_endian = seed % 5 == 0 };
		struct gedf_plan plan = plan_for(seed);
		struct gedf_truth truth = { 0 };
		int64_t misses = 0, preemptions = 0;

		plan.runs_on = seed > 12;
		recording_simulate(&recording, &plan, &truth);

		struct sv_trace *trace = load(&recording);
		const struct sv_metrics *metrics = trace->run.metrics;

		for (const struct gedf_job *job = truth.jobs.items;
		     job < truth.jobs.items + truth.jobs.count; job++) {
			check_job(&trace->run, job);
			misses += job->finish_ns > job->deadline_ns;
			preemptions += job->preemptions;
		}
		assert_equal(metrics->totals.total_jobs, truth.jobs.count);
		assert_equal(metrics->totals.deadline_misses, misses);
		assert_equal(metrics->totals.preemptions, preemptions);
		assert_equal(metrics->totals.context_switches, truth.dispatches);
		for (size_t cpu = 0; cpu < (size_t)plan.processors; cpu++)
			assert_equal(sv_metrics_processor(metrics, cpu)->busy_ns,
				     truth.busy_ns[cpu]);
		assert_null(sv_metrics_warning(metrics, 0));
		sv_trace_free(trace);
		free(truth.jobs.items);
		recording_free(&recording);
	}
}

struct entries {
	SV_ARRAY(struct sv_litmus_entry) list;
};

static int compare_entries(const void *left, const void *right)
{
	const struct sv_litmus_entry *a = left, *b = right;

	return a->time_ns != b->time_ns ? sv_compare(a->time_ns, b->time_ns)
					: sv_compare(a->position, b->position);
}

static struct entries sort_plainly(const struct recording *recording)
{
	struct entries entries = { 0 };

	for (size_t file = 0; file < recording->file_count; file++) {
		for (size_t i = 0; i < recording->files[file].bytes.count / SV_LITMUS_RECORD_SIZE;
		     i++) {
			struct sv_litmus_entry entry = {
				.position = (int64_t)(file << SV_LITMUS_INDEX_BITS | i)
			};

			REQUIRE(sv_litmus_decode(recording->files[file].bytes.items +
							 i * SV_LITMUS_RECORD_SIZE,
						 false, &entry));
			REQUIRE(!sv_litmus_is_timed(&entry) || SV_APPEND(entries.list, entry));
		}
	}
	SV_SORT(entries.list, compare_entries);
	return entries;
}

/* Returns the most blocks that the merge held at once. */
static size_t check_merge(const struct recording *recording)
{
	struct sv_input inputs[RECORDING_FILES];
	struct sv_litmus_file files[RECORDING_FILES];
	struct sv_litmus_prescan prescan = { .files = files, .file_count = recording->file_count };
	struct entries expected = sort_plainly(recording);
	struct sv_litmus_merge merge;
	struct sv_error error;
	size_t merged = 0, most_held = 0;
	enum sv_step step;

	for (size_t i = 0; i < recording->file_count; i++) {
		REQUIRE(sv_input_open_memory(&inputs[i], "x", recording->files[i].bytes.items,
					     recording->files[i].bytes.count, &error));
		files[i] = (struct sv_litmus_file){ .input = &inputs[i],
						    .name = "x",
						    .first_position = (int64_t)i
								      << SV_LITMUS_INDEX_BITS };
	}
	while ((step = sv_litmus_prescan_on(&prescan, &error)) == SV_STEP_MORE)
		;
	REQUIRE(step == SV_STEP_END);
	sv_litmus_merge_begin(&merge, &prescan);
	for (step = SV_STEP_MORE; step == SV_STEP_MORE;) {
		struct sv_litmus_entry entry;
		size_t count;

		step = sv_litmus_merge_on(&merge, (struct sv_litmus_bound){ 1, INT64_MAX }, &entry,
					  &count, &error);
		if (count) {
			REQUIRE(merged < expected.list.count);
			assert_equal(entry.position, expected.list.items[merged++].position);
		}
		most_held =
			merge.blocks.heads.count > most_held ? merge.blocks.heads.count : most_held;
	}
	assert_equal(merged, expected.list.count);
	sv_litmus_merge_free(&merge);
	sv_litmus_prescan_clear(&prescan);
	for (size_t i = 0; i < recording->file_count; i++)
		sv_input_close(&inputs[i]);
	free(expected.list.items);
	return most_held;
}

TEST(the_merge_is_a_sort_whatever_the_disorder)
{
	struct random random = { 3 };

	for (int64_t spread = 1; spread <= 100000; spread *= 10) {
		struct recording recording = { 0 };

		for (int64_t i = 0; i < 6000; i++)
			recording_put(&recording,
				      (struct sv_litmus_entry){
					      .type = SV_LITMUS_BLOCK,
					      .cpu = (uint8_t)random_below(&random, 3),
					      .pid = 1,
					      .job = 1,
					      .time_ns = RECORDING_ZERO_NS + i / 900 * 900 +
							 random_between(&random, 1, spread) });
		check_merge(&recording);
		recording_free(&recording);
	}
}

TEST(the_merge_holds_a_few_blocks_of_a_long_recording)
{
	struct recording recording = { 0 };

	recording_simulate(
		&recording,
		&(struct gedf_plan){ .processors = 4, .tasks = 12, .load = 0.8, .records = 200000 },
		NULL);
	assert_in_range(check_merge(&recording), 4, 4 * 4);
	recording_free(&recording);
}

struct plain_job {
	int64_t deadline_ns, since_ns, turn;
	uint32_t pid, number;
	bool running, blocked;
};

/* The check as unit-trace describes it: every job is ranked at every instant. */
struct plain_check {
	SV_ARRAY(struct plain_job) jobs;
	const struct sv_run *run;
	size_t processors, found;
};

static int compare_ranks(const void *left, const void *right)
{
	const struct plain_job *a = left, *b = right;

	if (a->blocked != b->blocked)
		return a->blocked - b->blocked;
	if (a->deadline_ns != b->deadline_ns)
		return sv_compare(a->deadline_ns, b->deadline_ns);
	return a->running != b->running ? b->running - a->running : sv_compare(a->turn, b->turn);
}

static void expect_inversion(struct plain_check *check, const struct plain_job *job,
			     int64_t stop_ns)
{
	const struct sv_track_store *track_store = &check->run->track_store;

	check->found++;
	for (const struct sv_track *track = track_store->tracks.items;
	     track < track_store->tracks.items + track_store->tracks.count; track++)
		for (size_t i = 0; check->run->registry.tasks.items[track->owner].id == job->pid &&
				   i < track->spans.count;
		     i++)
			if (sv_track_span(track, i).start_ns == job->since_ns &&
			    sv_track_span(track, i).stop_ns == stop_ns &&
			    sv_track_span(track, i).number == job->number)
				return;
	FAIL("the inversion of %u:%u at %" PRId64 " is missing", job->pid, job->number,
	     job->since_ns);
}

static void judge_plainly(struct plain_check *check, int64_t now_ns)
{
	SV_SORT(check->jobs, compare_ranks);
	for (size_t i = 0; i < check->jobs.count; i++) {
		struct plain_job *job = &check->jobs.items[i];
		const bool first = i < check->processors && !job->blocked;

		if (job->since_ns == SV_UNKNOWN && first && !job->running) {
			job->since_ns = now_ns;
		} else if (job->since_ns != SV_UNKNOWN &&
			   ((job->running && first) || (!job->running && !first) || job->blocked)) {
			expect_inversion(check, job, now_ns);
			job->since_ns = SV_UNKNOWN;
		}
	}
}

static void apply_plainly(struct plain_check *check, const struct sv_litmus_entry *entry,
			  int64_t turn)
{
	if (entry->type == SV_LITMUS_RELEASE)
		REQUIRE(SV_APPEND(check->jobs,
				  (struct plain_job){ (int64_t)entry->word, SV_UNKNOWN, turn,
						      entry->pid, entry->job, false, false }));
	for (size_t i = 0; i < check->jobs.count; i++) {
		struct plain_job *job = &check->jobs.items[i];

		if (job->pid != entry->pid || job->number != entry->job)
			continue;
		if (entry->type == SV_LITMUS_SWITCH_TO ||
		    (entry->type == SV_LITMUS_SWITCH_AWAY && job->running)) {
			job->running = entry->type == SV_LITMUS_SWITCH_TO;
			job->turn = turn;
		} else if (entry->type == SV_LITMUS_BLOCK || entry->type == SV_LITMUS_RESUME) {
			job->blocked = entry->type == SV_LITMUS_BLOCK;
		} else if (entry->type == SV_LITMUS_COMPLETION) {
			*job = check->jobs.items[--check->jobs.count];
		}
	}
}

/* As in a kernel, a dispatch then takes time, and no job is on two processors in one instant. */
static void delay_dispatches(struct recording *recording)
{
	for (size_t file = 0; file < recording->file_count; file++) {
		for (size_t at = 0; at < recording->files[file].bytes.count;
		     at += SV_LITMUS_RECORD_SIZE) {
			char *bytes = recording->files[file].bytes.items + at;
			const uint64_t delayed = htole64(sv_litmus_u64(bytes + 8, false) + 1);

			if (bytes[0] == SV_LITMUS_SWITCH_TO)
				memcpy(bytes + 8, &delayed, sizeof(delayed));
		}
	}
}

TEST(inversions_are_those_of_a_plain_check)
{
	for (uint64_t seed = 1; seed <= 12; seed++) {
		const struct gedf_plan plan = plan_for(seed);
		struct recording recording = { 0 };
		size_t spans = 0;

		recording_simulate(&recording, &plan, NULL);
		delay_dispatches(&recording);

		struct sv_trace *trace = load(&recording);
		struct entries entries = sort_plainly(&recording);
		struct plain_check check = { .run = &trace->run,
					     .processors = recording.file_count };

		for (size_t i = 0; i < entries.list.count; i++) {
			const struct sv_litmus_entry *entry = &entries.list.items[i];

			apply_plainly(&check, entry, (int64_t)i);
			if (i + 1 == entries.list.count || entry[1].time_ns != entry->time_ns)
				judge_plainly(&check, entry->time_ns - RECORDING_ZERO_NS);
		}
		for (size_t i = 0; i < trace->run.track_store.tracks.count; i++)
			spans += trace->run.track_store.tracks.items[i].spans.count;
		assert_true(check.found > 100);
		assert_equal(spans, check.found);
		assert_false(trace->run.registry.info.has_spans);
		free(check.jobs.items);
		free(entries.list.items);
		sv_trace_free(trace);
		recording_free(&recording);
	}
}

static void expect_same_task(const struct sv_run *run, uint32_t index, const struct sv_run *copy)
{
	const struct sv_stored_task *task = sv_run_task(run, index),
				    *other = sv_run_task(
					    copy,
					    sv_idmap_find(&copy->registry.task_ids,
							  run->registry.tasks.items[index].id));

	assert_equal(other->jobs.count, task->jobs.count);
	for (size_t i = 0; i < task->jobs.count; i++) {
		assert_equal(sv_stored_job(other, i).release_ns, sv_stored_job(task, i).release_ns);
		assert_equal(sv_stored_job(other, i).deadline_ns,
			     sv_stored_job(task, i).deadline_ns);
		assert_equal(sv_stored_job(other, i).end_ns, sv_stored_job(task, i).end_ns);
		assert_equal(sv_stored_job(other, i).running_ns, sv_stored_job(task, i).running_ns);
	}
	assert_equal(other->lane.slices.count, task->lane.slices.count);
	for (size_t i = 0; i < task->lane.slices.count; i++) {
		assert_equal(sv_lane_slice(&other->lane, i).start_ns,
			     sv_lane_slice(&task->lane, i).start_ns);
		assert_equal(sv_lane_slice(&other->lane, i).stop_ns,
			     sv_lane_slice(&task->lane, i).stop_ns);
		assert_equal(sv_lane_slice(&other->lane, i).who, sv_lane_slice(&task->lane, i).who);
	}
}

TEST(an_export_reads_back_with_the_same_jobs_and_slices)
{
	for (uint64_t seed = 1; seed <= 6; seed++) {
		struct gedf_plan plan = plan_for(seed);
		struct recording recording = { 0 };
		struct sv_error error;
		char *text = NULL;
		size_t length;
		FILE *out = open_memstream(&text, &length);

		plan.runs_on = seed % 2;
		recording_simulate(&recording, &plan, NULL);

		struct sv_trace *trace = load(&recording);

		REQUIRE(out && sv_export_schedsim(trace, out, &error) && fclose(out) == 0);

		struct sv_trace *copy = load_text(text, NULL);
		const struct sv_totals *totals = &trace->run.metrics->totals,
				       *copied = &copy->run.metrics->totals;

		for (uint32_t task = 0; task < trace->run.registry.tasks.count; task++)
			expect_same_task(&trace->run, task, &copy->run);
		assert_equal(copied->deadline_misses, totals->deadline_misses);
		assert_equal(copied->preemptions, totals->preemptions);
		assert_true(copied->average_utilization == totals->average_utilization);
		sv_trace_free(copy);
		sv_trace_free(trace);
		free(text);
		recording_free(&recording);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(jobs_and_totals_are_the_simulation_s),
		cmocka_unit_test(the_merge_is_a_sort_whatever_the_disorder),
		cmocka_unit_test(the_merge_holds_a_few_blocks_of_a_long_recording),
		cmocka_unit_test(inversions_are_those_of_a_plain_check),
		cmocka_unit_test(an_export_reads_back_with_the_same_jobs_and_slices),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
