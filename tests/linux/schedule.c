/* What the kernel's events become: slices, latencies, priorities, power, gaps and spans. */
#include "analysis/metrics/metrics.h"
#include "tests/support/kernel.h"
#include "tests/support/shell.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"

static const struct thread hi = { "hi", 10, 19 }, lo = { "lo", 11, 120 };

static struct kernel kernel;

static int forget(void **state)
{
	(void)state;
	kernel_free(&kernel);
	return 0;
}

static const struct sv_totals *load(void)
{
	return &kernel_load(&kernel, NULL)->run.metrics->totals;
}

static uint32_t task_of(const struct thread *thread)
{
	return sv_idmap_find(&kernel.trace->run.registry.task_ids, thread->tid);
}

static double counter(const struct thread *thread, enum sv_counter_kind kind, int64_t us)
{
	return sv_series_at_or(&sv_run_task(&kernel.trace->run, task_of(thread))->counters[kind],
			       US(us), -9);
}

static uint32_t last_waker(const struct thread *thread)
{
	const struct sv_point_events *points =
		&sv_run_task(&kernel.trace->run, task_of(thread))->points;

	for (size_t i = points->list.count; i-- > 0;)
		if (sv_stored_point(points, i).kind == SV_POINT_WOKEN)
			return sv_stored_point(points, i).where;
	FAIL("%s was never woken", thread->name);
}

static const struct sv_track *track_of(enum sv_track_kind kind)
{
	const struct sv_track_store *track_store = &kernel.trace->run.track_store;

	for (size_t i = 0; i < track_store->tracks.count; i++)
		if (track_store->tracks.items[i].kind == kind)
			return &track_store->tracks.items[i];
	FAIL("there is no track of kind %d", (int)kind);
}

static const char *name_of(uint32_t name)
{
	return sv_names_text(&kernel.trace->run.track_store.names, name);
}

TEST(switches)
{
	kernel.running[0] = &lo;
	kernel_switch(&kernel, 100, 0, "R+", &hi);
	kernel_switch(&kernel, 130, 0, "S", NULL);
	kernel_switch(&kernel, 150, 0, "R", &lo);
	kernel_event(&kernel, 200, 0,
		     "task_rename: pid=11 oldcomm=lo newcomm=new name oom_score_adj=0");

	const struct sv_totals *totals = load();

	assert_equal(totals->context_switches, 3);
	assert_equal(totals->preemptions, 1);
	assert_equal(totals->total_jobs, 0);
	assert_equal(totals->deadline_misses, SV_UNKNOWN);
	assert_equal(totals->transitions, SV_UNKNOWN);
	assert_equal(totals->core_state_requests, SV_UNKNOWN);
	assert_false(kernel.trace->run.registry.info.has_spans);
	assert_equal(sv_metrics_processor(kernel.trace->run.metrics, 0)->busy_ns, US(80));
	assert_string_equal(thread_metrics(kernel.trace, lo.tid)->name, "new name");
	assert_equal(kernel.trace->run.registry.tasks.count, 2);
}

TEST(latency_runs_from_sched_wakeup_and_the_waker_is_sched_wakings)
{
	kernel_switch(&kernel, 1, 1, "R", &lo);
	kernel_event(&kernel, 10, 1, "sched_waking: comm=hi pid=10 prio=19 target_cpu=000");
	kernel_event(&kernel, 18, 0, "sched_wakeup: comm=hi pid=10 prio=19 target_cpu=000");
	kernel_switch(&kernel, 30, 0, "R", &hi);
	load();
	assert_equal(thread_metrics(kernel.trace, hi.tid)->max_wakeup_latency_ns, US(12));
	assert_equal(last_waker(&hi), task_of(&lo));
}

TEST(sched_waking_serves_until_there_is_sched_wakeup)
{
	kernel.only_waking = true;
	for (int64_t us = 0; us < 30000; us += 100) {
		kernel_timer(&kernel, us, 0, &hi);
		kernel_switch(&kernel, us + 20, 0, "R", &hi);
		kernel_switch(&kernel, us + 30, 0, "S", NULL);
	}
	assert_equal(thread_metrics(kernel_load(&kernel, NULL), hi.tid)->max_wakeup_latency_ns,
		     US(20));
	kernel_timer(&kernel, 40000, 0, &hi);
	kernel_event(&kernel, 40001, 0, "sched_wakeup: comm=hi pid=10 prio=19 target_cpu=000");
	kernel_switch(&kernel, 40003, 0, "R", &hi);
	kernel_switch(&kernel, 40010, 0, "S", NULL);
	kernel_timer(&kernel, 50000, 0, &hi);
	kernel_event(&kernel, 50008, 0, "sched_wakeup: comm=hi pid=10 prio=19 target_cpu=000");
	kernel_switch(&kernel, 50038, 0, "R", &hi);
	assert_equal(thread_metrics(kernel_load(&kernel, NULL), hi.tid)->max_wakeup_latency_ns,
		     US(30));
}

TEST(birth_and_preemption_are_no_latency)
{
	kernel_event(&kernel, 1, 0, "sched_wakeup_new: comm=hi pid=10 prio=19 target_cpu=000");
	kernel_switch(&kernel, 50, 0, "R", &hi);
	kernel_switch(&kernel, 60, 0, "R+", &lo);
	kernel_wake(&kernel, 70, 0, &hi);
	kernel_switch(&kernel, 90, 0, "R", &hi);
	assert_equal(thread_metrics(kernel_load(&kernel, NULL), hi.tid)->max_wakeup_latency_ns,
		     SV_UNKNOWN);
}

TEST(which_flags_are_interrupts)
{
	static const struct {
		const char *flags;
		bool interrupt;
	} cases[] = { { "d.h3", true },  { "d..3", false },   { "dNs3.", true },
		      { "d.H3.", true }, { "dn.h3..", true }, { "dn..3..", false },
		      { "", false } };

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		kernel_free(&kernel);
		sv_text_format(&kernel.text,
			       "lo-11 [000] %s 5.000000: sched_wakeup: hi:10 [19] CPU:000\n",
			       cases[i].flags);
		load();
		assert_equal(last_waker(&hi), cases[i].interrupt ? SV_NONE : task_of(&lo));
	}
}

TEST(priorities_and_boosts)
{
	const struct thread boosted = { "lo", 11, 19 };

	kernel_switch(&kernel, 10, 0, "R", &lo);
	kernel_switch(&kernel, 20, 0, "R", &hi);
	kernel_event(&kernel, 30, 0, "sched_pi_setprio: comm=lo pid=11 oldprio=120 newprio=19");
	kernel_switch(&kernel, 40, 0, "S", &boosted);
	kernel_event(&kernel, 50, 0, "sched_pi_setprio: comm=lo pid=11 oldprio=19 newprio=120");
	load();

	const struct sv_registry *registry = &kernel.trace->run.registry;

	assert_equal(counter(&lo, SV_COUNTER_PRIORITY, 25), 120);
	assert_equal(counter(&lo, SV_COUNTER_PRIORITY, 45), 19);
	assert_equal(counter(&lo, SV_COUNTER_BOOSTED, 45), 1);
	assert_equal(counter(&lo, SV_COUNTER_BOOSTED, 50), 0);
	assert_equal(registry->tasks.items[task_of(&hi)].kind, SV_TASK_REAL_TIME);
	assert_equal(registry->tasks.items[task_of(&lo)].kind, SV_TASK_ORDINARY);
	assert_string_equal(registry->tasks.items[task_of(&hi)].priority_name(19).text, "FIFO 80");
	assert_string_equal(registry->tasks.items[task_of(&hi)].priority_name(-1).text, "deadline");
	assert_string_equal(registry->tasks.items[task_of(&hi)].priority_name(110).text,
			    "nice -10");
}

TEST(homes_and_the_background)
{
	const struct thread quiet = { "migration/0", 20, 0 }, busy = { "kworker/0:1", 21, 120 };

	kernel_switch(&kernel, 1, 1, "R", &hi);
	kernel_switch(&kernel, 2, 1, "S", NULL);
	kernel_burst(&kernel, 10, 11, &quiet);
	kernel_burst(&kernel, 20, 500, &busy);
	kernel_burst(&kernel, 600, 610, &hi);
	kernel_switch(&kernel, 700, 1, "R", &busy);
	kernel_switch(&kernel, 710, 1, "S", NULL);
	kernel_burst(&kernel, 800, 810, &busy);
	load();
	assert_equal(counter(&hi, SV_COUNTER_PINNED_CPU, 600), 0);
	assert_equal(counter(&busy, SV_COUNTER_PINNED_CPU, 600), -9);
	assert_equal(kernel.trace->run.registry.tasks.items[task_of(&quiet)].kind,
		     SV_TASK_BACKGROUND);
	assert_equal(kernel.trace->run.registry.tasks.items[task_of(&busy)].kind, SV_TASK_ORDINARY);
}

TEST(idle_states)
{
	kernel_event(&kernel, 10, 0, "cpu_idle: state=0 cpu_id=0");
	kernel_event(&kernel, 20, 0, "cpu_idle: state=2 cpu_id=0");
	kernel_event(&kernel, 30, 0, "cpu_idle: state=4294967295 cpu_id=0");
	assert_equal(load()->core_state_requests, 2);
	assert_equal(sv_gauge_area(&kernel.trace->store.cpus.items[0].asleep,
				   (struct sv_range){ 0, US(30) }),
		     US(20));
}

static void set_clock(int64_t seconds, int cpu, int mhz)
{
	kernel_event(&kernel, seconds * 1000000, 0, "cpu_frequency: state=%d000 cpu_id=%d", mhz,
		     cpu);
}

TEST(frequency_domains)
{
	struct sv_error error;

	set_clock(1, 0, 800);
	set_clock(1, 2, 800);
	set_clock(2, 0, 450);
	set_clock(2, 2, 450);
	set_clock(3, 1, 800);
	set_clock(4, 1, 450);
	kernel.running[3] = &lo;
	kernel_event(&kernel, 5000000, 3, "tracing_mark_write: cpu_frequency: state=1000 cpu_id=0");
	assert_equal(load()->transitions, 4);
	assert_string_equal(sketch_intervals(kernel.trace, SV_INTERVALS_FREQUENCY),
			    "c0 1..2 800MHz; c0 2..5 450MHz; c1 3..4 800MHz; c1 4..5 450MHz");

	/* Figures alone take one pass, and come out the same. */
	struct sv_metrics *streamed = sv_metrics_of_file(
		scratch_file("clocks", sv_text_string(&kernel.text)).text, NULL, &error);
	static const int64_t clusters[] = { 0, 1, 0, 2 };

	assert_non_null(streamed);
	assert_equal(streamed->totals.transitions, 4);
	assert_equal(streamed->totals.frequency_requests, 6);
	for (size_t cpu = 0; cpu < SV_COUNT(clusters); cpu++)
		assert_equal(sv_metrics_processor(streamed, cpu)->cluster, clusters[cpu]);
	sv_metrics_free(streamed);
}

TEST(a_gap_runs_from_its_processors_last_record_to_its_next)
{
	kernel_switch(&kernel, 10, 0, "R", &lo);
	kernel_wake(&kernel, 20, 0, &hi);
	sv_text_add(&kernel.text, "CPU:0 [LOST 5 EVENTS]\n##### CPU 1 buffer started ####\n");
	kernel_event(&kernel, 50, 1, "other: ");
	kernel.running[0] = NULL;
	kernel_switch(&kernel, 90, 0, "R", &hi);
	load();

	const struct sv_stored_cpu *cpus = kernel.trace->store.cpus.items;

	assert_equal(sv_series_next_change(&cpus[0].lost, 0), US(20));
	assert_equal(sv_series_next_change(&cpus[0].lost, US(20)), US(90));
	assert_equal(sv_series_at(&cpus[1].lost, 0), 1);
	assert_equal(sv_series_next_change(&cpus[1].lost, 0), US(50));
	assert_equal(thread_metrics(kernel.trace, lo.tid)->run_time_ns, US(10));
	assert_equal(thread_metrics(kernel.trace, hi.tid)->max_wakeup_latency_ns, SV_UNKNOWN);
	assert_string_equal(warning_of(kernel.trace, SV_ERROR_NOTE), "");
}

TEST(a_domain_that_splits_keeps_its_past)
{
	for (int seconds = 1; seconds <= 3; seconds++)
		for (int cpu = 1; cpu >= 0; cpu--)
			set_clock(seconds, cpu, seconds == 3 && cpu ? 500 : 100 * seconds);
	kernel_event(&kernel, 4000000, 0, "later: ");
	assert_equal(load()->transitions, 6);
	assert_string_equal(sketch_intervals(kernel.trace, SV_INTERVALS_FREQUENCY),
			    "c0 1..2 100MHz; c0 2..3 200MHz; c0 3..4 300MHz; "
			    "c1 1..2 100MHz; c1 2..3 200MHz; c1 3..4 500MHz");
	assert_equal(
		kernel_load(&kernel, OPTIONS("cpu", "1"))->run.metrics->totals.frequency_requests,
		3);
}

TEST(a_latency_waits_for_the_processor_that_the_thread_was_woken_for)
{
	for (int lost = 0; lost < 2; lost++) {
		kernel_free(&kernel);
		kernel_timer(&kernel, 10, 1, &hi);
		kernel_switch(&kernel, 50, 0, "R", &hi);
		sv_text_add(&kernel.text, lost ? "CPU:1 [LOST 5 EVENTS]\n" : "");
		kernel_event(&kernel, 90, 1, "later: ");
		load();
		assert_equal(thread_metrics(kernel.trace, hi.tid)->max_wakeup_latency_ns,
			     lost ? SV_UNKNOWN : US(40));
	}
}

TEST(async_spans_outlast_many_others)
{
	enum {
		OTHERS = 5000
	};

	kernel_switch(&kernel, 0, 0, "R", &hi);
	kernel_event(&kernel, 0, 0, "tracing_mark_write: S|11|io|first");
	for (int i = 1; i <= OTHERS; i++) {
		kernel_event(&kernel, i, 0, "tracing_mark_write: S|11|io|%d", i);
		kernel_event(&kernel, i, 0, "tracing_mark_write: F|11|io|%d", i - 1);
	}
	kernel_event(&kernel, 9000, 0, "tracing_mark_write: F|11|io|first");
	load();

	const struct sv_track *track = track_of(SV_TRACK_ASYNC);

	assert_equal(sv_track_span(track, 0).stop_ns, US(9000));
	for (int i = 1; i < OTHERS; i++)
		assert_equal(sv_track_span(track, (size_t)i).stop_ns, US(i + 1));
}

TEST(a_switch_from_nowhere_is_noted)
{
	kernel_switch(&kernel, 10, 0, "R", &lo);
	kernel.running[0] = &hi;
	kernel_switch(&kernel, 20, 0, "S", NULL);
	assert_contains(warning_of(kernel_load(&kernel, NULL), SV_ERROR_NOTE),
			"1 switch is away from");
}

TEST(markers)
{
	static const char *const texts[] = {
		"E",           "B|11|a|b",  "B|11|inner", "C|11|load|2.5",
		"E|11",        "S|11|io|1", "S|11|io|2",  "F|11|io|1",
		"C|11|x|much", "E",         "B|11|open"
	};

	kernel_switch(&kernel, 0, 1, "R", &lo);
	kernel_switch(&kernel, 0, 0, "R", &hi);
	for (size_t i = 0; i < SV_COUNT(texts); i++)
		kernel_event(&kernel, (int64_t)i, 0, "tracing_mark_write: %s", texts[i]);
	kernel_event(&kernel, 20, 1, "print: tracing_mark_write: E");
	load();

	const struct sv_track *thread = track_of(SV_TRACK_THREAD),
			      *async = track_of(SV_TRACK_ASYNC);

	assert_true(kernel.trace->run.registry.info.has_spans);
	assert_equal(thread->owner, task_of(&hi));
	assert_string_equal(thread->heading.name, "hi");
	assert_string_equal(kernel.trace->run.track_store.groups.items[thread->group].name, "lo");
	assert_equal(thread->spans.count, 3);
	assert_string_equal(name_of(sv_track_span(thread, 0).name), "a|b");
	assert_equal(sv_track_span(thread, 0).stop_ns, US(9));
	assert_equal(sv_track_span(thread, 1).stop_ns, US(4));
	assert_equal(sv_track_span(thread, 2).stop_ns, SV_UNKNOWN);
	assert_string_equal(name_of(sv_track_instant(thread, 0).name), "C|11|x|much");
	assert_equal(sv_track_span(async, 0).stop_ns, US(7));
	assert_equal(sv_track_span(async, 1).stop_ns, SV_UNKNOWN);
	assert_true(sv_track_sample(track_of(SV_TRACK_COUNTER), 0).value == 2.5);
}

TEST(interrupts)
{
	kernel_switch(&kernel, 1, 0, "R", &lo);
	kernel_event(&kernel, 5, 0, "softirq_exit: vec=1");
	kernel_event(&kernel, 10, 0, "softirq_entry: vec=7 [action=SCHED]");
	kernel_event(&kernel, 12, 0, "irq_handler_entry: irq=4 name=tty S0");
	kernel_wake(&kernel, 13, 0, &hi);
	kernel_event(&kernel, 14, 0, "irq_handler_exit: irq=4 ret=handled");
	kernel_event(&kernel, 20, 0, "softirq_exit: vec=7 [action=SCHED]");
	load();

	const struct sv_track *track = track_of(SV_TRACK_INTERRUPTS);

	assert_string_equal(name_of(sv_track_span(track, 0).name), "softirq SCHED");
	assert_equal(sv_track_span(track, 0).stop_ns, US(20));
	assert_string_equal(name_of(sv_track_span(track, 1).name), "irq 4 tty S0");
	assert_equal(sv_track_span(track, 1).stop_ns, US(14));
	assert_equal(last_waker(&hi), SV_NONE);
	assert_false(kernel.trace->run.registry.info.has_spans);
}

/* Processor 5 has no events. The thread is sent there for 40 ms of its 10 ms cycle. */
static void visit_an_untraced_processor(bool by_migration)
{
	for (int64_t us = 0; us < 200000; us += 10000)
		kernel_burst(&kernel, us, us + 1000, &hi);
	kernel_event(&kernel, 200000, 0, "sched_wakeup: comm=hi pid=10 prio=19 target_cpu=%d",
		     by_migration ? 0 : 5);
	if (by_migration)
		kernel_event(&kernel, 200010, 0,
			     "sched_migrate_task: comm=hi pid=10 prio=19 orig_cpu=0 dest_cpu=5");
	kernel_switch(&kernel, 240000, 0, "R", &hi);
	kernel_switch(&kernel, 241000, 0, "S", NULL);
	for (int64_t us = 250000; us < 300000; us += 10000)
		kernel_burst(&kernel, us, us + 1000, &hi);
	kernel_load(&kernel, OPTIONS("deadline", "hi=10ms"));
}

TEST(time_on_an_untraced_processor_is_unknown)
{
	for (int by_migration = 0; by_migration < 2; by_migration++) {
		visit_an_untraced_processor(by_migration);
		assert_equal(kernel.trace->run.metrics->totals.deadline_misses, 0);
		assert_equal((int64_t)counter(&hi, SV_COUNTER_BLOCKED, 220000), SV_UNRECORDED);
		assert_equal((int64_t)counter(&hi, SV_COUNTER_BLOCKED, 240500), SV_NOT_BLOCKED);
		assert_equal(thread_metrics(kernel.trace, hi.tid)->max_wakeup_latency_ns, 0);
		assert_contains(warning_of(kernel.trace, SV_ERROR_DOUBT), "hi (thread 10)");
		scratch_file("part.txt", sv_text_string(&kernel.text));
		assert_contains(
			shell("cat part.txt | schedview --deadline hi=10ms --format csv -f -").out,
			"\ndeadline_misses,0\n");
		kernel_free(&kernel);
	}
}

TEST(a_processor_that_is_first_heard_at_the_dispatch_was_traced)
{
	kernel_burst(&kernel, 0, 1000, &hi);
	kernel_event(&kernel, 2000, 0, "sched_waking: comm=hi pid=10 prio=19 target_cpu=0");
	kernel_event(&kernel, 2001, 0,
		     "sched_migrate_task: comm=hi pid=10 prio=19 orig_cpu=0 dest_cpu=5");
	kernel_event(&kernel, 2002, 0, "sched_wakeup: comm=hi pid=10 prio=19 target_cpu=5");
	kernel_switch(&kernel, 9002, 5, "R", &hi);
	load();
	assert_equal((int64_t)counter(&hi, SV_COUNTER_BLOCKED, 5000), SV_NOT_BLOCKED);
	assert_equal(thread_metrics(kernel.trace, hi.tid)->max_wakeup_latency_ns, US(7000));
}

/* A thread that logs nothing holds processor 5, which is first heard at the end. */
TEST(a_wait_on_a_processor_that_is_heard_later_is_a_miss)
{
	for (int64_t us = 0; us < 200000; us += 10000)
		kernel_burst(&kernel, us, us + 1000, &hi);
	kernel_event(&kernel, 200000, 0, "sched_wakeup: comm=hi pid=10 prio=19 target_cpu=5");
	kernel_switch(&kernel, 207000, 0, "R", &hi);
	kernel_switch(&kernel, 208000, 0, "S", NULL);
	for (int64_t us = 210000; us < 300000; us += 10000)
		kernel_burst(&kernel, us, us + 1000, &hi);
	kernel.running[5] = &lo;
	kernel_switch(&kernel, 299000, 5, "S", NULL);
	kernel_load(&kernel, OPTIONS("deadline", "hi=5ms"));
	assert_equal(kernel.trace->run.metrics->totals.deadline_misses, 1);
	assert_string_equal(warning_of(kernel.trace, SV_ERROR_DOUBT), "");
}

TEST(a_last_wakeup_for_an_idle_processor_hides_nothing)
{
	for (int64_t us = 0; us < 200000; us += 10000)
		kernel_burst(&kernel, us, us + 1000, &hi);
	kernel_event(&kernel, 200000, 0, "sched_wakeup: comm=hi pid=10 prio=19 target_cpu=5");
	kernel_load(&kernel, OPTIONS("deadline", "hi=5ms"));
	assert_string_equal(warning_of(kernel.trace, SV_ERROR_DOUBT), "");
}

TEST(a_real_time_thread_that_is_never_seen_to_run_keeps_implicit_deadlines_in_doubt)
{
	for (int64_t us = 0; us < 200000; us += 10000) {
		kernel_burst(&kernel, us, us + 1000, &lo);
		kernel_event(&kernel, us + 2000, 0,
			     "sched_wakeup: comm=hi pid=10 prio=19 target_cpu=5");
	}
	kernel_load(&kernel, OPTIONS("implicit-deadlines", ""));
	assert_contains(warning_of(kernel.trace, SV_ERROR_DOUBT), "hi (thread 10)");
}

TEST(an_explanation_gives_a_job_the_priority_that_it_ran_with)
{
	struct sv_text text = { 0 };

	for (int period = 0; period < 40; period++) {
		const bool late = period == 20;
		const int priority = late ? 40 : 20;

		if (late)
			sv_text_add(
				&text,
				"<idle>-0 [000] d..2 1.199510: sched_switch: prev_comm=<idle> prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=hog next_pid=11 next_prio=30\n"
				"hog-11 [000] d.h2 1.200030: sched_wakeup: comm=ctl pid=10 prio=40 target_cpu=000\n"
				"hog-11 [000] d..2 1.207000: sched_switch: prev_comm=hog prev_pid=11 prev_prio=30 prev_state=S ==> next_comm=ctl next_pid=10 next_prio=40\n");
		else
			sv_text_format(
				&text,
				"<idle>-0 [000] d.h2 1.%02d0000: sched_wakeup: comm=ctl pid=10 prio=20 target_cpu=000\n"
				"<idle>-0 [000] d..2 1.%02d0005: sched_switch: prev_comm=<idle> prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=ctl next_pid=10 next_prio=20\n",
				period, period);
		sv_text_format(
			&text,
			"ctl-10 [000] d..2 1.%02d%d005: sched_switch: prev_comm=ctl prev_pid=10 prev_prio=%d prev_state=S ==> next_comm=<idle> next_pid=0 next_prio=120\n",
			period, late ? 8 : 1, priority);
	}
	scratch_file("lowered.txt", sv_text_string(&text));
	sv_text_free(&text);
	assert_contains(
		output_of("schedview --explain --deadline ctl=5ms lowered.txt | tr -s ' \\n' ' '"),
		"Its own priority was FIFO 59.");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(switches, forget),
		cmocka_unit_test_teardown(
			latency_runs_from_sched_wakeup_and_the_waker_is_sched_wakings, forget),
		cmocka_unit_test_teardown(sched_waking_serves_until_there_is_sched_wakeup, forget),
		cmocka_unit_test_teardown(birth_and_preemption_are_no_latency, forget),
		cmocka_unit_test_teardown(which_flags_are_interrupts, forget),
		cmocka_unit_test_teardown(priorities_and_boosts, forget),
		cmocka_unit_test_teardown(homes_and_the_background, forget),
		cmocka_unit_test_teardown(idle_states, forget),
		cmocka_unit_test_teardown(frequency_domains, forget),
		cmocka_unit_test_teardown(a_gap_runs_from_its_processors_last_record_to_its_next,
					  forget),
		cmocka_unit_test_teardown(a_switch_from_nowhere_is_noted, forget),
		cmocka_unit_test_teardown(markers, forget),
		cmocka_unit_test_teardown(interrupts, forget),
		cmocka_unit_test_teardown(a_domain_that_splits_keeps_its_past, forget),
		cmocka_unit_test_teardown(
			a_latency_waits_for_the_processor_that_the_thread_was_woken_for, forget),
		cmocka_unit_test_teardown(time_on_an_untraced_processor_is_unknown, forget),
		cmocka_unit_test_teardown(
			a_processor_that_is_first_heard_at_the_dispatch_was_traced, forget),
		cmocka_unit_test_teardown(a_wait_on_a_processor_that_is_heard_later_is_a_miss,
					  forget),
		cmocka_unit_test_teardown(a_last_wakeup_for_an_idle_processor_hides_nothing,
					  forget),
		cmocka_unit_test_teardown(
			a_real_time_thread_that_is_never_seen_to_run_keeps_implicit_deadlines_in_doubt,
			forget),
		cmocka_unit_test_teardown(async_spans_outlast_many_others, forget),
		cmocka_unit_test_teardown(an_explanation_gives_a_job_the_priority_that_it_ran_with,
					  forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
