#include "tests/support/large.h"

#include "tests/support/loops.h"
#include "tests/support/simulator.h"
#include "tests/support/unit.h"

struct path large_trace(void)
{
	static struct path path;

	if (!*path.text)
		path = simulate_file(&(struct simulation){ .seed = 3,
							   .processors = 4,
							   .clusters = 2,
							   .tasks = 10,
							   .load = 0.6,
							   .overruns = 0.1,
							   .bytes = 12000000 },
				     "large.json", NULL);
	return path;
}

/* Some spans overlap those of the next step, and one name comes only in the last. */
struct path many_spans(void)
{
	struct sv_text text = { 0 };

	sv_text_add(&text, "[");
	for (int i = 0; i < 150000; i++)
		sv_text_format(&text,
			       "{\"ph\":\"X\",\"name\":\"%s\",\"tid\":%d,\"ts\":%d,\"dur\":%d},\n",
			       i > 149000 && i % 2 ? "layout" : "paint", i % 4, 10 * i,
			       i % 1000 ? 2 + i % 30 : 38);

	const struct path path = scratch_file("spans.json", sv_text_string(&text));

	sv_text_free(&text);
	return path;
}

struct path large_kernel_trace(void)
{
	struct random random = { 1 };
	struct loop loop = { 0 };

	loop_simulate(&loop,
		      &(struct loop_plan){ LOOP_ABSOLUTE, 5000, 5000, 25000, .fault_chance = 0.02 },
		      &random);

	const struct path path = scratch_file("kernel.txt", sv_text_string(&loop.kernel.text));

	loop_free(&loop);
	return path;
}

static void check_same_times(const struct sv_times *a, const struct sv_times *b)
{
	assert_equal(a->list.count, b->list.count);
	assert_memory_equal(a->list.items, b->list.items, a->list.count * sizeof(int64_t));
}

static void check_same_misses(const struct sv_miss *a, const struct sv_miss *b, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		assert_true(sv_same_job_missed(&a[i], &b[i]));
		assert_equal(a[i].time_ns, b[i].time_ns);
		assert_equal(a[i].cpu, b[i].cpu);
	}
}

void check_against_fresh_misses(const struct sv_viewer *viewer)
{
	struct sv_misses *fresh = sv_find_misses(viewer->doc->run, SV_ALL_TIME);
	const struct sv_misses *shown = viewer->doc->misses;

	assert_true(fresh->list.count > 100);
	assert_equal(viewer->doc->run->metrics->totals.deadline_misses, fresh->list.count);
	assert_equal(shown->list.count, fresh->list.count);
	check_same_misses(shown->list.items, fresh->list.items, fresh->list.count);
	assert_equal(shown->nearest.count, SV_NEAREST_MISSES);
	check_same_misses(shown->nearest.list, fresh->nearest.list, SV_NEAREST_MISSES);
	for (size_t task = 0; task < fresh->tasks.count; task++) {
		check_same_times(&shown->tasks.items[task].misses,
				 &fresh->tasks.items[task].misses);
		assert_equal(shown->tasks.items[task].late.points.count,
			     fresh->tasks.items[task].late.points.count);
	}
	for (size_t cpu = 0; cpu < fresh->cpus.count; cpu++)
		check_same_times(&shown->cpus.items[cpu], &fresh->cpus.items[cpu]);
	sv_misses_free(fresh);
}

void check_same_tasks(const struct sv_metrics *a, const struct sv_metrics *b)
{
	assert_memory_equal(&a->taskset, &b->taskset, sizeof(a->taskset));
	assert_equal(a->tasks.count, b->tasks.count);
	for (size_t i = 0; i < a->tasks.count; i++) {
		struct sv_task_metrics figures = a->tasks.items[i].figures;

		figures.name = b->tasks.items[i].figures.name;
		assert_memory_equal(&figures, &b->tasks.items[i].figures, sizeof(figures));
	}
}

void check_against_plain_load(struct sv_viewer *viewer, struct path path)
{
	struct sv_trace *plain = load_file(path.text, viewer->options);
	const struct sv_findings *findings = sv_run_findings(&plain->run, SV_LEADING_FINDINGS);

	assert_true(sv_viewer_refresh(viewer));
	check_same_tasks(viewer->doc->run->metrics, plain->run.metrics);
	check_against_fresh_misses(viewer);
	assert_equal(viewer->doc->run->metrics->warnings.count, plain->run.metrics->warnings.count);
	assert_equal(viewer->doc->findings->list.count, findings->list.count);
	assert_string_equal(viewer->doc->findings->list.items[0].info.summary,
			    findings->list.items[0].info.summary);
	sv_trace_free(plain);
}
