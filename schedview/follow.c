#include "schedview/follow.h"

#include "base/clock.h"
#include "follow/follower.h"
#include "output/rows.h"
#include "schedview/destination.h"
#include "schedview/report.h"
#include "tables/jobs.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
	/* A look at files may take milliseconds, and their writer does not wait for it. */
	REST_NS = 50000000,
	/* From the first record, for the tasks that options name to turn up. */
	GRACE_MS = 1000,
};

struct following {
	const struct command *command;
	struct sv_follower *follower;
	struct sv_miss_gate gate;
	unsigned reruns_said;
	const char *hold_said;
	bool renumbering_said;
	int64_t check_at_ms; /* when to tell of options under which nothing can miss, or 0 */
	bool options_checked;

	struct sv_row_writer writer;
	bool output_closed;
	bool is_final, was_folded; /* of the trace, before the summary read it again */
};

static const int stopping_signals[] = { SIGINT, SIGTERM };
static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
	(void)number;
	interrupted = 1;
}

/* The first ends the input where it is, and a second the program. */
static void catch_interrupts(void)
{
	const struct sigaction once = { .sa_handler = note_interrupt,
					.sa_flags = (int)(SA_RESETHAND | SA_RESTART) };

	for (size_t i = 0; i < SV_COUNT(stopping_signals); i++)
		if (signal(stopping_signals[i], SIG_IGN) != SIG_IGN)
			sigaction(stopping_signals[i], &once, NULL);
}

static int timeout_of(const struct following *self)
{
	const int timeout_ms = sv_follow_timeout_ms(self->follower, sv_now_ms());
	const int64_t left_ms = self->check_at_ms - sv_now_ms();

	if (self->options_checked || !self->check_at_ms ||
	    self->follower->progress != SV_FOLLOW_CAUGHT_UP)
		return timeout_ms;
	return (int)sv_max(0, timeout_ms < 0 ? left_ms : sv_min(left_ms, timeout_ms));
}

static void sleep_until_news(struct following *self)
{
	const int timeout_ms = timeout_of(self);
	const struct timespec timeout = { timeout_ms / 1000, timeout_ms % 1000 * 1000000L };
	/* A gate's status is wanted even if its output is not. */
	struct pollfd fds[] = { { self->follower->inputs.watch.fd, POLLIN, 0 },
				{ self->command->fail_on_miss ? -1 : STDOUT_FILENO, 0, 0 } };
	sigset_t stopping, before;

	if (!sv_inputs_are_piped(&self->follower->inputs))
		nanosleep(&(struct timespec){ 0, REST_NS }, NULL);
	sigemptyset(&stopping);
	for (size_t i = 0; i < SV_COUNT(stopping_signals); i++)
		sigaddset(&stopping, stopping_signals[i]);
	sigprocmask(SIG_BLOCK, &stopping, &before);
	if (!interrupted)
		ppoll(fds, SV_COUNT(fds), timeout_ms < 0 ? NULL : &timeout, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	self->output_closed |= fds[1].revents != 0;
}

static void say(const struct following *self, const char *format, ...) SV_PRINTF(2, 3);

static void say(const struct following *self, const char *format, ...)
{
	struct sv_text words = { 0 }, line = { 0 };
	va_list arguments;

	sv_text_format(&words, "schedview: %s: ", self->follower->trace->run.name);
	va_start(arguments, format);
	sv_text_vformat(&words, format, arguments);
	va_end(arguments);
	sv_text_add_printable(&line, sv_text_string(&words));
	fprintf(stderr, "%s\n", sv_text_string(&line));
	sv_text_free(&words);
	sv_text_free(&line);
}

static bool has_tripped(const struct following *self)
{
	return self->command->fail_on_miss && self->gate.tripped;
}

static void say_news(struct following *self)
{
	if (self->reruns_said != self->follower->reruns)
		say(self, "it was overwritten or replaced, and is read again from its start");
	self->reruns_said = self->follower->reruns;
	if (self->gate.held_back && self->gate.held_back != self->hold_said && !has_tripped(self)) {
		say(self, "a miss is held back for now, since %s", self->gate.held_back);
		self->hold_said = self->gate.held_back;
	}
	if (self->gate.list.renumbered && !self->renumbering_said)
		say(self,
		    "a span that began earlier has come late, so the job numbers or times of rows above are not final; their durations are");
	self->renumbering_said = self->gate.list.renumbered;
}

static bool has_budgets(const struct sv_registry *registry)
{
	for (size_t i = 0; i < registry->tasks.count; i++)
		if (registry->tasks.items[i].budget_ns)
			return true;
	return false;
}

/* The end of the input would tell of deadlines that are missing or match nothing, but it may never
 * come. */
static bool check_options(struct following *self, struct sv_error *error)
{
	const struct sv_follower *follower = self->follower;
	const struct sv_timing *timing = &self->command->options->timing;
	struct sv_run *run = &self->follower->trace->run;
	struct sv_error unmatched;

	if (self->options_checked ||
	    (follower->progress != SV_FOLLOW_CAUGHT_UP && !follower->retention.cuts) ||
	    !(run->registry.tasks.count || run->track_store.tracks.count ||
	      run->registry.types.list.count))
		return true;
	const bool lacks_deadlines =
		!timing->rules.count && !timing->scenario.path && !timing->implicit &&
		(run->registry.info.scheduler.lacks_job_deadlines || !sv_run_schedules(run));

	if (lacks_deadlines && !run->registry.info.records_budgets) {
		say(self, "nothing can miss: " NO_DEADLINE_ADVICE);
		return self->options_checked = true;
	}
	if (!self->check_at_ms)
		self->check_at_ms = sv_now_ms() + GRACE_MS;
	self->options_checked = sv_now_ms() >= self->check_at_ms;
	if (self->options_checked && lacks_deadlines && !has_budgets(&run->registry))
		say(self, "so far, nothing can miss: " NO_DEADLINE_ADVICE);
	if (self->options_checked && !sv_run_resolve(run, timing, true, &unmatched))
		say(self, "so far, %s", unmatched.text);
	return !self->options_checked || sv_run_resolve(run, timing, false, error);
}

/* Whether the input is files that are as they were when following began. */
static bool is_unchanged(const struct sv_follower *follower)
{
	return !follower->changes_seen && !sv_inputs_are_piped(&follower->inputs);
}

/* Until the input ends, the gate trips, or nobody reads the output. */
static bool follow(struct following *self, struct sv_error *error)
{
	struct sv_follower *follower = self->follower;

	for (;;) {
		if (interrupted && sv_follow_takes_input(follower))
			sv_follow_stop(follower, sv_now_ms());

		const enum sv_step step = sv_follow_advance(follower, sv_now_ms(), error);
		/* Only the rest of what was there at the start shows if that is an earlier run's.
		 */
		const bool reads_on =
			follower->progress == SV_FOLLOW_BEHIND && is_unchanged(follower);

		fflush(stdout);
		say_news(self);
		if (step == SV_STEP_FAILED)
			return has_tripped(self);
		if ((has_tripped(self) && !reads_on) || sv_follow_is_done(follower))
			return true;
		if (follower->plan.gate && !check_options(self, error))
			return false;
		if (step == SV_STEP_WAIT)
			sleep_until_news(self);
		if (self->output_closed && !self->command->fail_on_miss)
			return true;
	}
}

static void put_miss(const struct sv_run *run, const struct sv_miss *miss, void *context)
{
	struct following *self = context;
	const struct sv_job_row row = sv_miss_row(run, miss);
	struct sv_value values[SV_MOST_COLUMNS];

	self->writer.origin_ns = sv_run_origin(run);
	sv_column_values(sv_misses_table.columns, &row, values);
	self->output_closed = self->output_closed || !sv_put_row(&self->writer, values);
}

/* The rows to come cannot be measured, so the columns of text are made to fit this one. */
static void put_roomy_row(struct sv_row_writer *writer)
{
	static const int64_t widest[] = { [SV_VALUE_ID] = 999999,
					  [SV_VALUE_DURATION] = INT64_C(999999999),
					  [SV_VALUE_INSTANT] = INT64_C(999999999999) };
	struct sv_value values[SV_MOST_COLUMNS];

	for (size_t i = 0; writer->names[i]; i++) {
		const enum sv_value_kind kind = sv_misses_table.columns[i].kind;

		values[i] =
			kind != SV_VALUE_STRING
				? (struct sv_value){ kind, .integer = widest[kind] }
				: SV_STRING(strcmp(writer->names[i], "name") == 0 ? "a task's name"
										  : "finished");
	}
	sv_put_row(writer, values);
}

static bool write_misses(struct following *self, struct sv_error *error)
{
	const char *names[SV_MOST_COLUMNS];
	bool ok = true;

	sv_column_names(sv_misses_table.columns, names);
	self->writer = (struct sv_row_writer){ names, self->command->form, stdout, .exact = true,
					       .unit = SV_UNIT_MS };
	self->gate.list.take = put_miss;
	self->gate.list.context = self;
	while (sv_next_pass(&self->writer)) {
		if (self->writer.pass == SV_ROWS_MEASURING)
			put_roomy_row(&self->writer);
		else
			ok = follow(self, error);
	}
	ok = sv_end_rows(&self->writer, ok, error);
	if (ok && self->writer.form == SV_FORM_JSON)
		putchar('\n');
	return ok;
}

static bool write_report(struct following *self, struct sv_error *error)
{
	const struct command *command = self->command;

	if (!(command->action == ACTION_TABLE ? write_misses : follow)(self, error))
		return false;

	struct sv_trace *trace = self->follower->trace;

	if ((!trace->ended && !sv_trace_stop(trace, error)) || !sv_trace_refresh(trace, error))
		return false;
	self->is_final = sv_trace_is_final(trace);
	self->was_folded = trace->accumulator.folded;
	return command->action == ACTION_TABLE || write_summary(command, trace, stdout, error);
}

static void say_first_miss(const struct following *self)
{
	const char *label = sv_run_label(&self->follower->trace->run, self->gate.task);

	if (self->gate.job == SV_NO_JOB)
		say(self, "stopped following: %s missed a deadline", label);
	else
		say(self, "stopped following: job %" PRIu32 " of %s missed its deadline",
		    self->gate.job, label);
}

static enum status conclude(const struct following *self)
{
	const struct sv_metrics *metrics = self->follower->trace->run.metrics;
	const bool gate = self->command->fail_on_miss;

	if (self->was_folded && self->command->action == ACTION_SUMMARY)
		say(self, "its detail has passed --keep, so medians and percentiles are unknown");
	if (self->is_final) {
		if (gate && is_unchanged(self->follower))
			say(self,
			    "it was already complete when following began, so it may be an earlier run's; empty it first to wait for a new one");
		print_warnings(metrics);
		if (gate)
			print_why_inconclusive(metrics, self->follower->trace->run.name);
		return status_of_metrics(metrics, gate);
	}
	if (has_tripped(self)) {
		say_first_miss(self);
		return STATUS_MISSED;
	}
	if (self->output_closed && !gate)
		return STATUS_DONE;
	print_warnings(metrics);
	say(self, "stopped following before its end%s",
	    self->follower->input_state == SV_INPUT_AT_LIMIT ? ": " SV_FOLLOW_AT_LIMIT : "");
	if (self->gate.provisional_rows)
		say(self, "the last misses were not settled: later records could change them");
	return STATUS_PARTIAL;
}

enum status run_following(struct command *command, struct sv_reader *reader)
{
	struct following self = { .command = command };
	const bool needs_gate = command->fail_on_miss || command->action == ACTION_TABLE;
	const struct sv_follow_plan plan = { command->options, SV_KEEP_METRICS,
					     command->ui.keep_bytes,
					     needs_gate ? &self.gate : NULL };
	struct sv_error error;

	catch_interrupts();
	self.follower = sv_follow_begin(reader, &plan, sv_now_ms(), &error);

	const enum status status =
		self.follower && destination_close(stdout, write_report(&self, &error), &error)
			? conclude(&self)
			: status_of_error(&error);

	sv_miss_gate_free(&self.gate);
	sv_follower_free(self.follower);
	return status;
}

enum status run_gate(struct command *command, struct sv_reader *reader)
{
	struct following self = { .command = command };
	const struct sv_follow_plan plan = { command->options, SV_KEEP_METRICS,
					     command->ui.keep_bytes, &self.gate };
	enum status status = STATUS_MISSED;
	struct sv_error error;

	self.follower = sv_follow_begin(reader, &plan, sv_now_ms(), &error);

	const bool ok = self.follower && follow(&self, &error);

	if (!has_tripped(&self) && ok && sv_trace_is_final(self.follower->trace))
		status = sv_trace_refresh(self.follower->trace, &error)
				 ? status_of_metrics(self.follower->trace->run.metrics, true)
				 : STATUS_PARTIAL;
	else if (!has_tripped(&self))
		status = ok ? STATUS_PARTIAL : status_of_error(&error);
	sv_miss_gate_free(&self.gate);
	sv_follower_free(self.follower);
	return status;
}
